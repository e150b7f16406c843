// The explicit methods of a lone run.
#pragma once

#include <berth/sim/detail/integration/equations.hpp>
#include <berth/sim/detail/integration/explicit_steps.hpp>
#include <berth/sim/scenario.hpp>

namespace berth::detail {

class RungeKutta : public ExplicitSteps<double, Equations> {
 public:
  using ExplicitSteps::ExplicitSteps;

  /// The state at a fraction of the step that polynomial() is of, to seventh order.
  void interpolate(double fraction, const SystemState& from, SystemState& at);

  /// As ExplicitSteps::take_leg(), by any method of a fixed step.
  Taken take_leg(IntegratorSpec::Method method, const Leg& leg, const double* peaks, SystemState& state);

 private:
  /// Velocity first, then configuration with the new velocity. First order. The gyroscopic terms are implicit.
  void semi_implicit_euler_step(double t, double h, SystemState& state);
  void center_rates(double t, double h, const SystemState& from);
};

}  // namespace berth::detail
