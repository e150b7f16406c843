// Air and sunlight on the one constant area that a tree's root shows to each.
#pragma once

#include <optional>
#include <vector>

#include <berth/sim/detail/dynamics/site.hpp>

namespace berth::detail {

template <class Scalar>
struct LumpedSurface {
  SiteOf<Scalar> root;
  Scalar coefficient_area = 0.0;
  std::optional<Vector3<Scalar>> center_of_pressure;

  auto members() { return std::tie(root, coefficient_area, center_of_pressure); }

  template <class S>
  void push(S& stage, Source source, const Vector3<Scalar>& force) const {
    if (!center_of_pressure) return stage.push_center(source, root, force);
    stage.push(source, root, force, stage.point(root, *center_of_pressure), Vector3<Scalar>::Zero());
  }
};

/// That of the centre of mass of the site's tree.
template <class S, class Scalar>
[[nodiscard]] inline Vector3<Scalar> airspeed_of(const S& stage, const SiteOf<Scalar>& site) {
  const FrameState<Scalar>& center = stage.inertial_center(site);
  return difference(center.velocity, stage.environment().air_velocity(stage.time(), center.position));
}

template <class Scalar>
struct DragForce {
  std::vector<LumpedSurface<Scalar>> surfaces;

  auto members() { return std::tie(surfaces); }

  /// The force for each unit of airspeed.
  template <class S>
  [[nodiscard]] static Scalar resistance(S& stage, const LumpedSurface<Scalar>& surface,
                                         const Vector3<Scalar>& airspeed) {
    return 0.5 * surface.coefficient_area * stage.density(surface.root) * length_of(airspeed);
  }

  template <class S>
  void apply(S& stage) const {
    for (const LumpedSurface<Scalar>& surface : surfaces) {
      const Vector3<Scalar> airspeed = airspeed_of(stage, surface.root);
      surface.push(stage, Source::drag, scaled(-resistance(stage, surface, airspeed), airspeed));
    }
  }
};

template <class Scalar>
struct RadiationForce {
  std::vector<LumpedSurface<Scalar>> surfaces;

  auto members() { return std::tie(surfaces); }

  template <class S>
  void apply(S& stage) const {
    for (const LumpedSurface<Scalar>& surface : surfaces) {
      surface.push(stage, Source::radiation, scaled(surface.coefficient_area, stage.light_pressure(surface.root)));
    }
  }
};

}  // namespace berth::detail
