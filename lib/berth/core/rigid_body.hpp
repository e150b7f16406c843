// The equations of motion of one rigid body, for estimators and controllers.
#pragma once

#include <berth/core/frame_state.hpp>
#include <berth/core/mass_properties.hpp>
#include <berth/core/steppers.hpp>

namespace berth {
namespace detail {

/// Euler's equation, in body axes about the centre of mass.
template <class Scalar>
[[nodiscard]] inline Vector3<Scalar> angular_acceleration(const Matrix3<Scalar>& inertia,
                                                          const Matrix3<Scalar>& inverse, const Vector3<Scalar>& rate,
                                                          const Vector3<Scalar>& torque) {
  return times(inverse, difference(torque, cross(rate, times(inertia, rate))));
}

}  // namespace detail

/// A state as 13 numbers: position, quaternion w x y z, velocity in world axes, rate in body axes.
template <class Scalar>
using StateVector = Eigen::Matrix<Scalar, 13, 1>;

template <class Scalar>
[[nodiscard]] StateVector<Scalar> pack(const FrameState<Scalar>& state) {
  StateVector<Scalar> x;
  x << state.position, state.attitude.w(), state.attitude.xyz(), state.velocity, state.rate;
  return x;
}

/// The quaternion may have any length but zero.
template <class Scalar>
Result<FrameState<Scalar>> unpack(const StateVector<Scalar>& x) {
  if (!detail::is_finite(x)) return Status::not_finite;
  const auto attitude = Rotation<Scalar>::from_scaled_quaternion(x[3], x[4], x[5], x[6]);
  if (!attitude) return attitude.status();
  return FrameState<Scalar>{x.template head<3>(), x.template segment<3>(7), *attitude, x.template tail<3>()};
}

/// One rigid body in uniform gravity. Once it is made, nothing that it does can fail.
///
/// Its frame is the one that its mass properties are given in, and the origin need not be the centre of mass. States
/// and accelerations are those of that frame. A wrench is in its axes and about its origin, and holds through a step.
template <class Scalar>
class RigidBody {
 public:
  using Vector = Vector3<Scalar>;
  using State = FrameState<Scalar>;

  /// Unit mass and inertia, and no gravity.
  RigidBody() = default;

  /// `gravity` is an acceleration in world axes. Refuses values that are not finite, no mass, and an inertia that is
  /// not positive definite.
  static Result<RigidBody> make(const MassProperties<Scalar>& properties, const Vector& gravity = Vector::Zero()) {
    if (!detail::is_finite(gravity)) return Status::not_finite;
    if (const Status status = properties.check_can_fly(); status != Status::ok) return status;
    RigidBody body;
    body.properties_ = properties;
    body.inverse_ = inverse_inertia(properties.inertia);
    body.gravity_ = gravity;
    if (!detail::is_finite(body.inverse_) || !detail::is_finite(Scalar(Scalar(1) / properties.mass))) {
      return Status::not_finite;
    }
    return body;
  }

  [[nodiscard]] const MassProperties<Scalar>& properties() const { return properties_; }
  [[nodiscard]] const Vector& gravity() const { return gravity_; }

  /// The origin's acceleration in world axes, and the angular acceleration in body axes.
  [[nodiscard]] Acceleration<Scalar> acceleration(const State& state, const Wrench<Scalar>& wrench) const {
    const Vector& c = properties_.center;
    Acceleration<Scalar> a = central_acceleration(state, wrench.about(c));
    a.linear -= state.attitude * Vector(a.angular.cross(c) + state.rate.cross(state.rate.cross(c)));
    return a;
  }

  /// The rate of change of a packed state. It is zero where unpack() refuses the state.
  [[nodiscard]] StateVector<Scalar> derivative(const StateVector<Scalar>& x, const Wrench<Scalar>& wrench) const {
    const Result<State> state = unpack(x);
    if (!state) return StateVector<Scalar>::Zero();
    const Acceleration<Scalar> a = acceleration(*state, wrench);
    const Vector half_rate = state->rate / Scalar(2), xyz = x.template segment<3>(4);
    StateVector<Scalar> slope;
    slope << state->velocity, -xyz.dot(half_rate), x[3] * half_rate + xyz.cross(half_rate), a.linear, a.angular;
    return slope;
  }

  /// The state after `h` seconds, to second order.
  [[nodiscard]] State step_midpoint(const State& state, const Wrench<Scalar>& wrench, const Scalar& h) const {
    return step_center(
        state, wrench, [&](auto&&... args) { midpoint_step(args...); }, h);
  }

  /// The state after `h` seconds, to fourth order.
  [[nodiscard]] State step_rk4(const State& state, const Wrench<Scalar>& wrench, const Scalar& h) const {
    return step_center(
        state, wrench, [&](auto&&... args) { rk4_step(args...); }, h);
  }

 private:
  [[nodiscard]] Acceleration<Scalar> central_acceleration(const State& state, const Wrench<Scalar>& central) const {
    return {gravity_ + state.attitude * central.force / properties_.mass,
            detail::angular_acceleration(properties_.inertia, inverse_, state.rate, central.torque)};
  }

  /// It is the centre of mass that is stepped, so the motion does not depend on where the origin is.
  template <class Stepper>
  [[nodiscard]] State step_center(const State& state, const Wrench<Scalar>& wrench, Stepper stepper,
                                  const Scalar& h) const {
    const Wrench<Scalar> central = wrench.about(properties_.center);
    State center = state.at(properties_.center);
    RoundingCarry<Scalar> carry;
    stepper(center, carry, h, [&](const Scalar&, const State& s) { return central_acceleration(s, central); });
    return center.at(Vector(-properties_.center));
  }

  MassProperties<Scalar> properties_{Scalar(1), Vector::Zero(), Matrix3<Scalar>::Identity()};
  Matrix3<Scalar> inverse_ = Matrix3<Scalar>::Identity();
  Vector gravity_ = Vector::Zero();
};

}  // namespace berth
