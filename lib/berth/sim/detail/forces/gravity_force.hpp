// Gravity: the central body's with its gradient torque, the third bodies', or a uniform field.
#pragma once

#include <berth/environment/detail/point_mass.hpp>
#include <berth/sim/detail/dynamics/site.hpp>
#include <berth/support/detail/gradient_torque.hpp>

namespace berth::detail {

/// The load on a link's centre from gravity there, and from its gradient if that makes a torque.
template <class Scalar>
[[nodiscard]] inline Wrench<Scalar> weight_of(const LinkOf<Scalar>& link, const Vector3<Scalar>& gravity,
                                              const Matrix3<Scalar>* gradient) {
  return {scaled(link.mass.mass, gravity),
          gradient != nullptr ? gradient_torque(*gradient, link.inertia) : Vector3<Scalar>::Zero()};
}

/// On a lone tree, in its own axes.
template <class S>
[[nodiscard]] inline typename S::Vector gravity_torque(const S& stage) {
  const auto& environment = stage.environment();
  const auto& center = stage.origin();
  if (environment.gravity_torque_is_point_mass()) {
    return point_mass_torque(environment.mu(), center.attitude.inverse() * center.position, stage.inertia());
  }
  const auto R_NB = center.attitude.matrix();
  const auto gradient = matrix_product(environment.gravity_gradient(stage.time(), center.position), R_NB);
  return gradient_torque(matrix_product(decltype(R_NB)(R_NB.transpose()), gradient), stage.inertia());
}

/// What each link feels beyond the origin's fall, of which the two accelerations are parts.
template <class S, class Scalar>
void pull_links(S& stage, const Vector3<Scalar>& harmonics, const Vector3<Scalar>& third_bodies) {
  using Vector = Vector3<Scalar>;
  const auto& environment = stage.environment();
  const Scalar time = stage.time();
  const Vector& origin = stage.origin().position;
  for (std::size_t slot = 0; slot < stage.tree_count(); ++slot) {
    const auto& links = stage.links(slot);
    for (std::size_t i = 0; i < links.size(); ++i) {
      const Vector offset = sum(stage.anchor(slot), sum(links[i].origin, links[i].arm)), r = sum(origin, offset);
      const bool apart =
          in_any_lane(links[i].mass.mass > 0.0 && !(r.x() == origin.x() && r.y() == origin.y() && r.z() == origin.z()));
      Vector central = point_mass_difference(environment.mu(), origin, offset);
      if (apart && environment.has_harmonics()) {
        central = sum(central, difference(environment.harmonic_gravity(time, r), harmonics));
      }
      Matrix3<Scalar> gradient;
      if (environment.has_gravity_torque()) gradient = environment.gravity_gradient(time, r);
      stage.pull(Source::gravity, slot, i, central, environment.has_gravity_torque() ? &gradient : nullptr);
      if (apart && environment.has_third_bodies()) {
        stage.pull(Source::third_body, slot, i, difference(environment.third_body_gravity(time, r), third_bodies),
                   nullptr);
      }
    }
  }
}

template <class S>
inline void apply_gravity(S& stage) {
  using Vector = typename S::Vector;
  const auto& environment = stage.environment();
  if (!environment.has_planet()) return stage.fall(Source::gravity, environment.uniform_gravity());
  const Vector& r = stage.origin().position;
  Vector third_bodies = Vector::Zero();
  if (environment.has_third_bodies()) stage.fall(Source::third_body, third_bodies = stage.third_body_gravity());
  const Vector harmonics = stage.harmonic_gravity();
  if (environment.has_relativity()) {
    stage.fall(Source::gravity, environment.relativity(stage.time(), r, stage.origin().velocity));
  }
  stage.fall(Source::gravity, sum(harmonics, point_mass_gravity(environment.mu(), r)));
  if constexpr (!S::is_lone) {
    pull_links(stage, harmonics, third_bodies);
  } else if constexpr (S::is_oriented) {
    if (environment.has_gravity_torque()) stage.twist(gravity_torque(stage));
  }
}

}  // namespace berth::detail
