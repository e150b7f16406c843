// The loads of air and light on one body's surfaces, for any scalar.
#pragma once

#include <numbers>
#include <span>
#include <vector>

#include <berth/surfaces/detail/lit_plates.hpp>

namespace berth::detail {

/// What is in shadow of each of a skin's faces. Empty if nothing is, as it always is in lanes.
using Hidden = std::span<const AreaMoment>;

/// A point of a quadrature over a quarter turn, from facing the stream to edge on.
struct QuarterNode {
  double cosine, sine, weight;
};

/// Gauss-Legendre's. Its nodes crowd towards edge on, where a law changes within one over the speed ratio.
[[nodiscard]] const std::array<QuarterNode, 24>& quarter_turn_nodes();

/// Every vector is in the body's structure frame, and wrenches are about its origin. `toward` is the unit vector to
/// where the flow or the light comes from. A Skin fills it in.
template <class Scalar>
class SkinLoads {
 public:
  using Vector = Vector3<Scalar>;

  [[nodiscard]] bool meets_air() const { return meets_air_; }
  [[nodiscard]] bool meets_light() const { return meets_light_; }
  /// The surfaces that have a heat capacity, whose temperatures are state.
  [[nodiscard]] std::size_t temperature_count() const { return temperature_count_; }

  [[nodiscard, gnu::flatten, gnu::noinline]] Wrench<Scalar> air_wrench(const Flow<Scalar>& flow, const Vector& toward,
                                                                       Hidden hidden,
                                                                       std::span<const Scalar> temperatures) const {
    constexpr double default_wall_temperature = 300;
    using Model = AeroMaterial::Model;
    Totals totals;
    for (const Patch& patch : patches_) {
      if (!patch.aero) continue;
      const WallMaterial<Scalar>& material = *patch.aero;
      // JEOD's plates feel nothing from behind, so a lone one needs no law worked out.
      if (material.model != Model::sentman && patch.rounds.empty() && patch.end_face == patch.first_face + 1 &&
          in_every_lane(dot(faces_[patch.first_face].normal, toward) <= 0.0)) {
        continue;
      }
      const Scalar wall = material.temperature.value_or(
          patch.thermal.state ? larger_of(temperatures[*patch.thermal.state], 0.0) : default_wall_temperature);
      if (material.model == Model::sentman) {
        add_loads(patch, sentman_law(material, flow, wall), toward, hidden, flow.speed_ratio, totals);
      } else if (material.model == Model::calculated) {
        add_loads(patch, calculated_law(material, flow, wall), toward, hidden, flow.jeod.speed_ratio, totals);
      } else {
        add_loads(patch, mixed_law(material, flow, wall), toward, hidden, sharp_shadows, totals);
      }
    }
    return totals.wrench(toward);
  }

  /// Also gives the temperatures' rates.
  [[nodiscard, gnu::flatten, gnu::noinline]] Wrench<Scalar> light_wrench(const Scalar& pressure, const Vector& toward,
                                                                         Hidden hidden,
                                                                         std::span<const Scalar> temperatures,
                                                                         std::span<Scalar> rates) const {
    Wrench<Scalar> load = lit_plates_.wrench(pressure, toward, temperatures, rates);
    if (has_lit_patches_) load += light_on_patches(pressure, toward, hidden, temperatures, rates);
    return load;
  }

  auto members() {
    return std::tie(patches_, faces_, lit_plates_, temperature_count_, meets_air_, meets_light_, has_lit_patches_);
  }

 protected:
  /// A force and then a torque, which a lone run sums in vector registers.
  using Load = Eigen::Matrix<Scalar, 6, 1>;

  /// Shadows with no thermal blur at all.
  static constexpr double sharp_shadows = HUGE_VAL;

  /// All of a patch's facets that have one normal.
  struct Face {
    Vector normal;
    AreaMomentOf<Scalar> whole;
    Load under_pressure;  ///< What a unit of pressure on it does.

    auto members() { return std::tie(normal, whole, under_pressure); }
  };

  /// A surface, or a run of them that are alike.
  struct Patch {
    std::optional<WallMaterial<Scalar>> aero;
    Reflection<Scalar> reflection;
    bool is_lit = false;  ///< It meets light, and is not among the plates.
    bool emits = false;
    std::size_t first_face = 0, end_face = 0;
    std::vector<RoundOf<Scalar>> rounds;
    Load recoil = Load::Zero();  ///< What it takes from emitting a unit of power from each unit of area.
    Thermal<Scalar> thermal;

    auto members() { return std::tie(aero, reflection, is_lit, emits, first_face, end_face, rounds, recoil, thermal); }
  };

  /// The sums over faces, with the part along the stream kept apart until the end.
  struct Totals {
    Load load = Load::Zero();
    AreaMomentOf<Scalar> along_stream;
    Scalar projected_area = 0.0;

    void add(const Traction<Scalar>& traction, const Load& pressed, const AreaMomentOf<Scalar>& part) {
      load += traction.along_normal * pressed;
      along_stream.add(traction.along_stream, part);
    }

    [[nodiscard]] Wrench<Scalar> wrench(const Vector& toward) const {
      return {add_scaled(Vector(load[0], load[1], load[2]), -along_stream.area, toward),
              sum(Vector(load[3], load[4], load[5]), cross(toward, along_stream.moment))};
    }
  };

  [[nodiscard]] static Load under_pressure(const Vector& normal, const AreaMomentOf<Scalar>& part) {
    const Vector torque = cross(normal, part.moment);
    return {
        -part.area * normal.x(), -part.area * normal.y(), -part.area * normal.z(), torque.x(), torque.y(), torque.z()};
  }

  template <class Law>
  void add_loads(const Patch& patch, const Law& law, const Vector& toward, Hidden hidden,
                 [[maybe_unused]] const Scalar& sharpness, Totals& totals) const {
    for (std::size_t i = patch.first_face; i < patch.end_face; ++i) {
      const Face& face = faces_[i];
      const Scalar k = dot(face.normal, toward);
      const Traction<Scalar> traction = law(k);
      if (in_every_lane(traction.along_normal == 0.0 && traction.along_stream == 0.0)) continue;
      if constexpr (is_one_lane<Scalar>) {
        if (!hidden.empty() && k > 0 && hidden[i].area != 0) {
          AreaMoment reached = face.whole;
          reached.add(-shadow_strength(sharpness * k), hidden[i]);
          totals.projected_area += k * reached.area;
          totals.add(traction, under_pressure(face.normal, reached), reached);
          continue;
        }
      }
      totals.projected_area += larger_of(k, 0.0) * face.whole.area;
      totals.add(traction, face.under_pressure, face.whole);
    }
    // Summed apart, so that the totals can stay in registers.
    for (const RoundOf<Scalar>& round : patch.rounds) {
      const Totals own = totals_of(law, round, toward);
      totals.add({1.0, 1.0}, own.load, own.along_stream);
      totals.projected_area += own.projected_area;
    }
  }

  std::vector<Patch> patches_;
  std::vector<Face> faces_;
  LitPlates<Scalar> lit_plates_;
  std::size_t temperature_count_ = 0;
  bool meets_air_ = false, meets_light_ = false, has_lit_patches_ = false;

 private:
  /// How much of a shadow counts, by a face's speed ratio along its normal. Thermal motion fills the wake of a face
  /// that is nearly edge on, and the force is then continuous as the face turns away.
  [[nodiscard]] static double shadow_strength(double x) { return x >= 1 ? 1 : x * x * x * (10 + x * (6 * x - 15)); }

  /// Rings of a sphere, or pairs of strips of a cylinder, that meet the stream at one angle.
  template <class Law>
  [[nodiscard, gnu::noinline]] static Totals totals_of(const Law law, const RoundOf<Scalar>& round,
                                                       const Vector& toward) {
    const Vector across = round.axis ? add_scaled(toward, -dot(toward, *round.axis), *round.axis) : toward;
    const Scalar facing = length_of(across);
    Scalar normal = 0.0, stream = 0.0, stream_forward = 0.0;
    for (const QuarterNode& node : quarter_turn_nodes()) {
      const Scalar area = round.area * node.weight * (round.axis ? std::numbers::inv_pi : node.sine / 2);
      const Traction<Scalar> front = law(facing * node.cosine), back = law(-facing * node.cosine);
      normal += area * node.cosine * (front.along_normal - back.along_normal);
      stream += area * (front.along_stream + back.along_stream);
      stream_forward += area * node.cosine * (front.along_stream - back.along_stream);
    }
    const Vector forward = choose(facing > 0.0, scaled(1.0 / facing, across), across);
    return {normal * under_pressure(forward, {1.0, round.center}),
            {stream, add_scaled(scaled(stream, round.center), stream_forward * round.radius, forward)},
            round.area * (round.axis ? facing * std::numbers::inv_pi : 0.25)};
  }

  [[nodiscard, gnu::flatten, gnu::noinline]] Wrench<Scalar> light_on_patches(const Scalar& pressure,
                                                                             const Vector& toward, Hidden hidden,
                                                                             std::span<const Scalar> temperatures,
                                                                             std::span<Scalar> rates) const {
    Totals totals;
    for (const Patch& patch : patches_) {
      if (!patch.is_lit) continue;
      totals.projected_area = 0.0;
      if (in_any_lane(pressure > 0.0)) {
        add_loads(patch, light_law(patch.reflection, pressure), toward, hidden, sharp_shadows, totals);
      }
      if (!patch.emits) continue;
      const Scalar absorbed = patch.thermal.absorption * pressure * larger_of(totals.projected_area, 0.0);
      Scalar emitted = absorbed;
      if (patch.thermal.state) {
        const Scalar& temperature = temperatures[*patch.thermal.state];
        emitted = patch.thermal.emission * ((temperature * temperature) * (temperature * temperature));
        rates[*patch.thermal.state] = (absorbed - emitted) * patch.thermal.warming;
      }
      totals.load += emitted * patch.recoil;
    }
    return totals.wrench(toward);
  }
};

}  // namespace berth::detail
