// Fixed steps of one rigid frame, on the exponential map so that the attitude stays a rotation.
//
// `accelerate(dt, state)` gives the Acceleration of `state` at `dt` seconds into the step.
#pragma once

#include <berth/core/frame_state.hpp>

namespace berth {

/// What rounding has dropped from a state. Pass the same one to each step and the loss does not pile up.
template <class Scalar>
struct RoundingCarry {
  Vector3<Scalar> position = Vector3<Scalar>::Zero();
  Vector3<Scalar> velocity = Vector3<Scalar>::Zero();
  Vector3<Scalar> rate = Vector3<Scalar>::Zero();
};

namespace detail {

/// `start` moved for `dt` at the velocity of `from` and the given acceleration, and set to `attitude`.
template <class Scalar>
[[nodiscard]] inline FrameState<Scalar> stage(const FrameState<Scalar>& start, const Scalar& dt,
                                              const FrameState<Scalar>& from, const Acceleration<Scalar>& acceleration,
                                              const Rotation<Scalar>& attitude) {
  return {add_scaled(start.position, dt, from.velocity), add_scaled(start.velocity, dt, acceleration.linear), attitude,
          add_scaled(start.rate, dt, acceleration.angular)};
}

template <class Scalar>
inline void finish_step(FrameState<Scalar>& state, RoundingCarry<Scalar>& carry, const Scalar& weight,
                        const Vector3<Scalar>& velocity, const Acceleration<Scalar>& acceleration,
                        const Rotation<Scalar>& turn) {
  add_compensated(state.position, carry.position, scaled(weight, velocity));
  add_compensated(state.velocity, carry.velocity, scaled(weight, acceleration.linear));
  add_compensated(state.rate, carry.rate, scaled(weight, acceleration.angular));
  state.attitude = (state.attitude * turn).renormalized();
}

}  // namespace detail

/// The explicit midpoint rule. Second order, two evaluations.
template <class Scalar, class Accelerate>
inline void midpoint_step(FrameState<Scalar>& state, RoundingCarry<Scalar>& carry, const Scalar& h,
                          Accelerate&& accelerate) {
  using namespace detail;
  using Turn = Rotation<Scalar>;
  const Scalar half = h / Real<Scalar>(2);
  const FrameState<Scalar> middle =
      stage(state, half, state, accelerate(Scalar(0), state), state.attitude * Turn::exp(scaled(half, state.rate)));
  finish_step(state, carry, h, middle.velocity, accelerate(half, middle), Turn::exp(scaled(h, middle.rate)));
}

/// JEOD's RK4: the classical rule for position, velocity and rate, in step with the commutator-free Lie-group rule of
/// Celledoni, Marthinsen and Owren for attitude. Fourth order, four evaluations.
template <class Scalar, class Accelerate>
inline void rk4_step(FrameState<Scalar>& state, RoundingCarry<Scalar>& carry, const Scalar& h,
                     Accelerate&& accelerate) {
  using namespace detail;
  using Real = Real<Scalar>;
  using Turn = Rotation<Scalar>;
  using Vector = Vector3<Scalar>;
  const Scalar half = h / Real(2), sixth = h / Real(6), twelfth = h / Real(12);

  const FrameState<Scalar> s1 = state;
  const Acceleration<Scalar> a1 = accelerate(Scalar(0), s1);
  const Vector first_turn = scaled(half, s1.rate);
  const FrameState<Scalar> s2 = stage(s1, half, s1, a1, s1.attitude * Turn::exp(first_turn));
  const Acceleration<Scalar> a2 = accelerate(half, s2);
  const FrameState<Scalar> s3 = stage(s1, half, s2, a2, s1.attitude * Turn::exp(scaled(half, s2.rate)));
  const Acceleration<Scalar> a3 = accelerate(half, s3);
  const FrameState<Scalar> s4 =
      stage(s1, h, s3, a3, s2.attitude * Turn::exp(difference(scaled(h, s3.rate), first_turn)));
  const Acceleration<Scalar> a4 = accelerate(h, s4);

  const auto classical = [](const Vector& k1, const Vector& k2, const Vector& k3, const Vector& k4) {
    return sum(add_scaled(k1, Real(2), sum(k2, k3)), k4);
  };
  const Vector middle = scaled(Real(2), sum(s2.rate, s3.rate));
  const Turn turn = Turn::exp(scaled(twelfth, difference(add_scaled(middle, Real(3), s1.rate), s4.rate))) *
                    Turn::exp(scaled(twelfth, add_scaled(difference(middle, s1.rate), Real(3), s4.rate)));
  finish_step(state, carry, sixth, classical(s1.velocity, s2.velocity, s3.velocity, s4.velocity),
              {classical(a1.linear, a2.linear, a3.linear, a4.linear),
               classical(a1.angular, a2.angular, a3.angular, a4.angular)},
              turn);
}

}  // namespace berth
