#include <berth/sim/detail/integration/runge_kutta.hpp>

namespace berth::detail {

void RungeKutta::interpolate(double fraction, const SystemState& from, SystemState& at) {
  auto moved = VectorXd::Map(column(change), 2 * size_);
  moved.setZero();
  for (Eigen::Index k = dense_terms - 1; k >= 0; --k) {
    moved = (moved + VectorXd::Map(term(k), 2 * size_)) * (k % 2 == 0 ? fraction : 1 - fraction);
  }
  configuration_.advance(from.q, moved.head(size_), 1, at.q);
  at.v = from.v + moved.tail(size_);
}

Taken RungeKutta::take_leg(IntegratorSpec::Method method, const Leg& leg, const double* peaks, SystemState& state) {
  const auto must_stop = [] { return false; };
  if (method == IntegratorSpec::Method::semi_implicit_euler) {
    return repeat(leg, peaks, state, must_stop, [&](double t) { semi_implicit_euler_step(t, leg.h, state); });
  }
  return ExplicitSteps::take_leg(method == IntegratorSpec::Method::rk4 ? tableau::rk4 : tableau::midpoint, leg, peaks,
                                 state, must_stop);
}

/// Takes the first slope again and again, with each rotation's rate at the middle of the step, until that settles.
void RungeKutta::center_rates(double t, double h, const SystemState& from) {
  constexpr int most_rounds = 8;
  constexpr double settled = 1e-8;
  auto acceleration = VectorXd::Map(column(0) + size_, size_);
  trial_.q = from.q;
  trial_.v = from.v;
  for (int round = 0; round < most_rounds; ++round) {
    bool moved = false;
    for (const Configuration::Block& block : configuration_.blocks()) {
      if (!block.is_rotation) continue;
      const Vector3d middle = from.v.segment<3>(block.velocity) + h / 2 * acceleration.segment<3>(block.velocity);
      moved = moved || (middle - trial_.v.segment<3>(block.velocity)).norm() > settled * middle.norm();
      trial_.v.segment<3>(block.velocity) = middle;
    }
    if (!moved) return;
    system_.accelerate(t, trial_, acceleration.data());
  }
}

void RungeKutta::semi_implicit_euler_step(double t, double h, SystemState& state) {
  start(t, state);
  if (!system_.center_gyroscopic_terms(h, state.v, column(0) + size_)) center_rates(t, h, state);
  add_to_velocity(column(0) + size_, h, state);
  configuration_.advance(state.q, state.v, h, state.q, &state.q_lost);
}

}  // namespace berth::detail
