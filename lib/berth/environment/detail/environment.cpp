#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <optional>

#include <berth/environment/detail/body_path.hpp>
#include <berth/environment/detail/celestial_bodies.hpp>
#include <berth/environment/detail/environment.hpp>
#include <berth/environment/detail/harmonics.hpp>
#include <berth/environment/detail/planet_rotation.hpp>
#include <berth/environment/detail/point_mass.hpp>
#include <berth/environment/detail/spec_checks.hpp>
#include <berth/environment/detail/sunlight.hpp>
#include <berth/environment/detail/thermosphere.hpp>

namespace berth::detail {
namespace {

Vertical quick_vertical(const Ellipsoid& figure, const Vector3d& fixed) {
  return vertical_through(figure, std::sqrt(fixed.x() * fixed.x() + fixed.y() * fixed.y()), fixed.z(), 1);
}

}  // namespace

struct Environment::Models {
  struct ThirdBody {
    double mu;
    BodyPath path;
  };

  EnvironmentSpec spec;
  double duration;
  std::vector<Warning> warnings;
  std::optional<PlanetRotation> rotation;
  std::optional<Harmonics> harmonics;
  std::optional<HarmonicGradient> gradient;
  std::vector<ThirdBody> third_bodies;
  std::optional<BodyPath> sun;
  std::optional<Thermosphere> thermosphere;

  void add_planet(double mu) {
    rotation.emplace(spec, duration, warnings);
    if (const auto& [degree, order] = spec.gravity.truncation; degree >= 2) {
      harmonics.emplace(*spec.gravity.field, mu, degree, order.value_or(degree));
    }
    if (const auto [degree, order] = spec.gravity_torque.value_or(Truncation{}); degree >= 2) {
      gradient.emplace(*spec.gravity.field, mu, degree, order.value_or(degree));
    }
    for (const CelestialBody body : spec.third_bodies) {
      third_bodies.push_back({constants_of(body).mu, BodyPath(spec, body, duration)});
    }
    if (std::holds_alternative<MetAtmosphere>(spec.atmosphere)) thermosphere.emplace(spec, duration, warnings);
  }

  [[nodiscard]] Vector3d fixed(double t, const Vector3d& r) const {
    return transposed_times(rotation.value().matrix(t), r);
  }

  [[nodiscard]] Shadow shadow(double t, const Vector3d& r, const Ellipsoid& figure) const {
    return {sun.value().position(t), r, figure.equatorial_radius};
  }
};

Environment::ModelsHolder::ModelsHolder(std::unique_ptr<Models> models) : models_(std::move(models)) {}
Environment::ModelsHolder::ModelsHolder(const ModelsHolder& other)
    : models_(std::make_unique<Models>(*other.models_)) {}
Environment::ModelsHolder::ModelsHolder(ModelsHolder&& other) noexcept = default;
Environment::ModelsHolder::~ModelsHolder() = default;

Environment::ModelsHolder& Environment::ModelsHolder::operator=(ModelsHolder other) noexcept {
  models_.swap(other.models_);
  return *this;
}

Environment::Environment(const EnvironmentSpec& spec, double duration)
    : uniform_gravity_(spec.uniform_gravity),
      has_air_(!std::holds_alternative<std::monostate>(spec.atmosphere)),
      has_gravity_torque_(spec.gravity_torque.has_value()),
      models_(std::make_unique<Models>(Models{spec, duration})) {
  check_environment(spec, duration, models_->warnings);
  if (!spec.central_body) return;
  const BodyConstants& planet = constants_of(*spec.central_body);
  mu_ = spec.gravity.mu.value_or(spec.gravity.field ? spec.gravity.field->mu : planet.mu);
  ellipsoid_ = planet.figure;
  try {
    models_->add_planet(mu_);
  } catch (const Error& error) {
    // What has no place of its own is a date that its scale lacks.
    throw Error::input("", error.place().empty() ? "/epoch" : error.place(), error.reason());
  }
  has_harmonics_ = models_->harmonics.has_value();
  has_third_bodies_ = !spec.third_bodies.empty();
  gravity_torque_is_point_mass_ = !models_->gradient;
  if (has_air_) air_rate_ = models_->rotation->air_rate();
}

void Environment::require_sun() {
  require_planet_and_epoch(models_->spec, "sunlight and shadow");
  if (!models_->sun) models_->sun.emplace(models_->spec, CelestialBody::sun, models_->duration);
}

void Environment::require_planet_frame() { require_planet_and_epoch(models_->spec, "the planet-fixed frame"); }

const std::vector<Warning>& Environment::warnings() const { return models_->warnings; }

Vector3d Environment::harmonic_gravity(double t, const Vector3d& r) const {
  if (!has_harmonics_) return Vector3d::Zero();
  const Matrix3d& R_NP = models_->rotation->matrix(t);
  return times(R_NP, models_->harmonics->gravity(transposed_times(R_NP, r)));
}

Vector3d Environment::third_body_gravity(double t, const Vector3d& r) const {
  Vector3d total = Vector3d::Zero();
  for (const Models::ThirdBody& body : models_->third_bodies)
    total = sum(total, tidal_gravity(body.mu, body.path.position(t), r));
  return total;
}

Vector3d Environment::gravity(double t, const Vector3d& r) const {
  if (!has_planet()) return uniform_gravity_;
  return sum(point_mass_gravity(mu_, r), sum(harmonic_gravity(t, r), third_body_gravity(t, r)));
}

Matrix3d Environment::gravity_gradient(double t, const Vector3d& r) const {
  if (!has_gravity_torque_) return Matrix3d::Zero();
  if (gravity_torque_is_point_mass_) return point_mass_gradient(mu_, r);
  const Matrix3d& R_NP = models_->rotation->matrix(t);
  return point_mass_gradient(mu_, r) + R_NP * models_->gradient->at(transposed_times(R_NP, r)) * R_NP.transpose();
}

double Environment::density(double t, const Vector3d& r) const {
  if (models_->thermosphere) {
    const Vector3d fixed = models_->fixed(t, r);
    return models_->thermosphere->density(t, quick_vertical(ellipsoid_, fixed), std::atan2(fixed.y(), fixed.x()));
  }
  if (const auto* air = std::get_if<ExponentialAtmosphere>(&models_->spec.atmosphere)) {
    return air->density * std::exp((air->height - height(t, r)) / air->scale_height);
  }
  const auto* air = std::get_if<ConstantAtmosphere>(&models_->spec.atmosphere);
  return air != nullptr ? air->density : 0;
}

Vector3d Environment::light_pressure(double t, const Vector3d& r) const {
  return models_->shadow(t, r, ellipsoid_).pressure();
}

double Environment::lit_fraction(double t, const Vector3d& r) const {
  return models_->shadow(t, r, ellipsoid_).lit_fraction();
}

double Environment::shadow_margin(double t, const Vector3d& r) const {
  return models_->shadow(t, r, ellipsoid_).sun_above_limb();
}

FrameStated Environment::planet_frame(double t) const { return models_->rotation.value().frame(t); }

Geodetic Environment::geodetic(double t, const Vector3d& r) const {
  return ellipsoid_.to_geodetic(models_->fixed(t, r));
}

double Environment::height(double t, const Vector3d& r) const {
  return quick_vertical(ellipsoid_, models_->fixed(t, r)).height;
}

double Environment::longest_step(const Vector3d& r, const Vector3d& v) const {
  if (!has_harmonics_) return std::numeric_limits<double>::infinity();
  // A wave of degree n weakens as (R / r)^n. By e^-20 it is lost in the rounding of the central term.
  const double distance = r.norm(), weakening = std::log(distance / models_->harmonics->radius());
  const double degree = std::min<double>(models_->harmonics->degree(), weakening > 0 ? 2 + 20 / weakening : HUGE_VAL);
  const double angular_speed = v.norm() / distance + constants_of(*models_->spec.central_body).spin;
  // Two steps to a wave: with fewer, the error estimate of a method of order 8 is blind to it.
  return std::numbers::pi / (degree * angular_speed);
}

Environment::Switches Environment::switches(double t, const Vector3d& r, bool drag, bool radiation) const {
  Switches values;
  values.fill(1);
  if (radiation) {
    const Shadow shadow = models_->shadow(t, r, ellipsoid_);
    values[0] = shadow.outside_penumbra();
    values[1] = shadow.outside_umbra();
  }
  if (drag && models_->thermosphere) {
    const double here = height(t, r);
    std::transform(Thermosphere::break_heights.begin(), Thermosphere::break_heights.end(), values.begin() + 2,
                   [&](double edge) { return here - edge; });
  }
  return values;
}

double Environment::next_break(double t) const {
  return models_->thermosphere ? models_->thermosphere->next_break(t) : std::numeric_limits<double>::infinity();
}

}  // namespace berth::detail
