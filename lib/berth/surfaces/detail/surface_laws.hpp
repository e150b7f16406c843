// What air and light do to a unit of flat surface.
#pragma once

#include <array>
#include <cmath>
#include <numbers>

#include <berth/environment/detail/air_state.hpp>
#include <berth/environment/detail/celestial_bodies.hpp>
#include <berth/support/detail/lanewise.hpp>
#include <berth/support/detail/polynomial.hpp>
#include <berth/surfaces/specs.hpp>

namespace berth::detail {

/// The force on a unit of area is -(along_normal n + along_stream u). n is the outward normal, and u the unit vector
/// towards where the stream comes from. Each law is a function of k = n . u alone.
template <class Scalar>
struct Traction {
  Scalar along_normal = 0.0, along_stream = 0.0;
};

/// What crosses a plane in a gas that drifts through it at x times its most probable thermal speed.
class DriftingGas {
 public:
  [[nodiscard]] static const DriftingGas& table();

  /// The flux, exp(-x^2) / sqrt(pi) + x (1 + erf x), and the share, 1 + erf x. They are good to 1e-12, at a quarter of
  /// the cost of erf and exp.
  [[nodiscard]] std::array<double, 2> at(double x) const;
  /// 2 s exp(-s^2) / sqrt(pi)
  [[nodiscard]] static double tail(double s);

  /// exp(-36) is lost in the rounding of 1.
  static constexpr int reach = 6;

 private:
  DriftingGas();

  static constexpr int pieces_per_unit = 8;
  std::array<Polynomial<2>, 2 * reach * pieces_per_unit + 1> pieces_;  ///< The last is for x + reach rounded up.
};

/// The air as a vehicle meets it, with all that its surfaces share worked out once.
template <class Scalar>
struct Flow {
  /// JEOD's models take the temperature and the gas of `free_stream` in place of the air's own.
  Flow(const AirStateOf<Scalar>& air, const AirStateOf<Scalar>& free_stream, const Scalar& airspeed)
      : density(air.density),
        speed(airspeed),
        dynamic_pressure(air.density * airspeed * airspeed / 2.0),
        gas_constant(air.gas_constant) {
    using std::sqrt;
    thermal_speed = sqrt(2.0 * air.gas_constant * air.temperature);
    speed_ratio = airspeed / thermal_speed;
    const Scalar energy = free_stream.gas_constant * free_stream.temperature, s = airspeed / sqrt(2.0 * energy);
    const Scalar tail = in_any_lane(s < DriftingGas::reach) ? lane_by_lane<Scalar>(DriftingGas::tail, s) : 0.0;
    jeod = {1.0 / free_stream.temperature, density * energy, s};
    jeod.impact = 2.0 * dynamic_pressure + jeod.pressure * (1.0 + tail);
  }

  /// As DriftingGas::at().
  [[nodiscard]] std::array<Scalar, 2> crossing(const Scalar& x) const {
    return lane_by_lane<Scalar>([this](double one) { return gas.at(one); }, x);
  }

  Scalar density, speed, dynamic_pressure;
  Scalar gas_constant, thermal_speed, speed_ratio;
  struct {
    Scalar per_temperature, pressure, speed_ratio;
    Scalar impact;  ///< The dynamic pressure times the incident share of the coefficient at normal incidence.
  } jeod;
  const DriftingGas& gas = DriftingGas::table();
};

/// An AeroMaterial, whose members it has.
template <class Scalar>
struct WallMaterial {
  AeroMaterial::Model model = AeroMaterial::Model::sentman;
  Scalar specular_fraction = 0.0;
  std::optional<Scalar> temperature;
  Scalar accommodation = 1.0;
  std::optional<Scalar> cd_specular, cd_diffuse;

  auto members() { return std::tie(model, specular_fraction, temperature, accommodation, cd_specular, cd_diffuse); }
};

/// Sentman's free-molecular flow (1961), with Koppenwallner's speed for the molecules that leave the wall.
template <class Scalar>
[[nodiscard]] inline auto sentman_law(const WallMaterial<Scalar>& material, const Flow<Scalar>& flow,
                                      const Scalar& wall_temperature) {
  using std::sqrt;
  const Scalar specular = material.specular_fraction, diffuse = 1.0 - specular, kept = material.accommodation;
  const Scalar leaving =
      sqrt((1.0 - kept) * flow.speed * flow.speed / 2.0 + 2.0 * kept * flow.gas_constant * wall_temperature);
  const Scalar mass_flux = flow.density * flow.thermal_speed / 2.0;
  const Scalar thermal = (1.0 + specular) * mass_flux * flow.thermal_speed / 2.0;
  const Scalar rebound = diffuse * mass_flux * leaving / (2 * std::numbers::inv_sqrtpi);
  const Scalar carried = mass_flux * flow.speed;
  return [=, &flow](const Scalar& k) {
    const auto [flux, share] = flow.crossing(flow.speed_ratio * k);
    return Traction<Scalar>{thermal * share + (rebound + 2.0 * specular * carried * k) * flux,
                            diffuse * carried * flux};
  };
}

/// JEOD's specular, diffuse and mixed plates, whose coefficients are those of normal incidence at any angle.
template <class Scalar>
[[nodiscard]] inline auto mixed_law(const WallMaterial<Scalar>& material, const Flow<Scalar>& flow,
                                    const Scalar& wall_temperature) {
  using Model = AeroMaterial::Model;
  using std::sqrt;
  const Scalar share = material.model == Model::mixed ? material.specular_fraction
                                                      : Scalar(material.model == Model::specular ? 1.0 : 0.0);
  const Scalar q = flow.dynamic_pressure;
  const Scalar specular = material.cd_specular ? q * *material.cd_specular : 2.0 * flow.jeod.impact;
  Scalar diffuse = 0.0;
  if (material.cd_diffuse) {
    diffuse = q * *material.cd_diffuse;
  } else if (material.model != Model::specular) {
    diffuse = flow.jeod.impact + flow.jeod.pressure * flow.jeod.speed_ratio *
                                     sqrt(std::numbers::pi * wall_temperature * flow.jeod.per_temperature);
  }
  return [normal = share * specular, stream = (1.0 - share) * diffuse](const Scalar& k) {
    const Scalar facing = larger_of(k, 0.0);
    return Traction<Scalar>{normal * facing * facing, stream * facing};
  };
}

/// JEOD's calculated plate: the free-molecular sum over both faces of a sheet, given to the one that meets the flow.
template <class Scalar>
[[nodiscard]] inline auto calculated_law(const WallMaterial<Scalar>& material, const Flow<Scalar>& flow,
                                         const Scalar& wall_temperature) {
  return [&material, &flow, wall_temperature](const Scalar& k) {
    using std::sqrt;
    const Mask<Scalar> is_behind = k <= 0.0;
    if (in_every_lane(is_behind)) return Traction<Scalar>{};
    const Scalar specular = material.specular_fraction, diffuse = 1.0 - specular;
    const Scalar warmth = specular + diffuse * wall_temperature * flow.jeod.per_temperature;
    const Scalar x = flow.jeod.speed_ratio * k;
    const auto [flux, share] = flow.crossing(x);
    const Scalar normal =
        (1.0 + specular) * (2.0 * x * (flux - x) + share - 1.0) + diffuse * x * sqrt(std::numbers::pi * warmth);
    const Scalar shear = 2.0 * diffuse * (flux - x) * flow.jeod.speed_ratio;
    const Scalar pressure = choose(is_behind, Scalar(0), flow.jeod.pressure);
    return Traction<Scalar>{pressure * (normal - shear * k), pressure * shear};
  };
}

/// The shares of all the light that a surface sends back in each way.
template <class Scalar>
struct Reflection {
  Scalar diffuse = 0.0, specular = 0.0;

  auto members() { return std::tie(diffuse, specular); }
};

/// What is absorbed and reflected, along the normal and along the stream. `facing` is k or else 0, and `lit` is
/// that times the light's pressure.
template <class T>
[[nodiscard]] std::array<T, 2> light_traction(const T& diffuse, const T& specular, const T& facing, const T& lit) {
  return {lit * (2.0 / 3 * diffuse + 2.0 * specular * facing), lit * (1.0 - specular)};
}

/// What a surface emits is not in it.
template <class Scalar>
[[nodiscard]] inline auto light_law(const Reflection<Scalar>& reflection, const Scalar& pressure) {
  return [=](const Scalar& k) {
    const Scalar facing = larger_of(k, 0.0);
    const auto [normal, stream] = light_traction(reflection.diffuse, reflection.specular, facing, pressure * facing);
    return Traction<Scalar>{normal, stream};
  };
}

/// The pressure on a surface for each unit of power that a unit of its area emits, by Lambert's law.
inline constexpr double recoil_of_emission = 2 / (3 * speed_of_light);

}  // namespace berth::detail
