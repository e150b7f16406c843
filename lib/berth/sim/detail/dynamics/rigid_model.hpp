// The equations of a welded tree under the simplest forces, for any scalar.
#pragma once

#include <tuple>

#include <berth/core/rigid_body.hpp>
#include <berth/environment/detail/point_mass.hpp>

namespace berth::detail {

/// The state is that of the centre of mass, with the root's structure axes, and so are these values.
template <class Scalar>
struct RigidModel {
  using Vector = Vector3<Scalar>;

  Matrix3<Scalar> inertia, inverse;
  Vector uniform_gravity;
  Scalar mu;
  Vector specific_force, torque;  ///< Of the loads.
  bool has_planet = false, is_pushed = false, has_point_mass_torque = false;

  auto members() {
    return std::tie(inertia, inverse, uniform_gravity, mu, specific_force, torque, has_planet, is_pushed,
                    has_point_mass_torque);
  }

  /// Whether the acceleration depends on the attitude. If not, a stepper need not work out its stages' attitudes.
  [[nodiscard]] bool is_oriented() const { return is_pushed || has_point_mass_torque; }

  template <bool Oriented>
  [[nodiscard]] Acceleration<Scalar> accelerate(const FrameState<Scalar>& state) const {
    Vector linear = has_planet ? point_mass_gravity(mu, state.position) : uniform_gravity;
    Vector turning = torque;
    if constexpr (Oriented) {
      if (is_pushed) linear = sum(linear, state.attitude * specific_force);
      if (has_point_mass_torque) {
        turning = sum(turning, point_mass_torque(mu, Vector(state.attitude.inverse() * state.position), inertia));
      }
    }
    return {linear, angular_acceleration(inertia, inverse, state.rate, turning)};
  }
};

}  // namespace berth::detail
