// Carries one system through time, by fixed steps on a grid or by steps of its own choosing.
#pragma once

#include <optional>
#include <utility>

#include <berth/sim/detail/integration/adaptive_stepper.hpp>
#include <berth/sim/detail/integration/step_audit.hpp>
#include <berth/sim/scenario.hpp>

namespace berth::detail {

/// It keeps its last step, from begin() to end(), and gives the state anywhere in it without disturbing the steps to
/// come. Where the equations allow, that last step is a span of several fixed ones.
class Integrator {
 public:
  /// `duration` is that of the whole run, against which a step counts as having collapsed.
  Integrator(const IntegratorSpec& spec, double duration, const Configuration& configuration, Equations& equations);

  /// The state at end(). Change it only just before restart().
  [[nodiscard]] SystemState& state() { return state_; }
  /// Starts from state() at this time. Call it too when the equations have changed.
  void restart(double time);
  /// Says that the equations are not smooth across end(), though the last step can still be cut.
  void forget();

  [[nodiscard]] double begin() const { return begin_; }
  [[nodiscard]] double end() const { return end_; }
  [[nodiscard]] bool is_adaptive() const { return spec_.method == IntegratorSpec::Method::adaptive; }
  /// Whether its last step is so long against the motion that a search must take it in two pieces.
  [[nodiscard]] bool took_long_step() const { return is_adaptive() && !adaptive_.took_short_step(); }

  /// Takes a step that does not pass `limit`. A fixed-step method first takes all but the last of the whole steps
  /// that reach `target`, if they can go by unseen. Throws a run error if the state stops being finite or the step
  /// collapses.
  void step(double target, double limit);

  /// Lets the lanes of a sweep do the work of that step. Call it again once they have answered, and when it gives
  /// nothing call step(), all with the same arguments and with nothing else between.
  [[nodiscard]] Offer* offer_step(double target, double limit);

  /// For Offer::go_on().
  [[nodiscard]] bool offer_next_step();
  /// The longest since this was last called.
  [[nodiscard]] double take_longest_step() { return std::exchange(longest_, 0); }

  /// The state at a time in the last step. The reference is good until the next call.
  [[nodiscard]] const SystemState& at(double time);
  /// Takes the last step again, so that it ends at this time.
  void cut(double time);

  /// About the most that any part turns in the last step, in radians.
  [[nodiscard]] double turn() const {
    return configuration_.turn(previous_.q, previous_.v, state_.q, state_.v, end_ - begin_);
  }
  [[nodiscard]] StepAudit& audit() { return audit_; }

  void fields(Fields& field);

 private:
  // These are in fixed_steps.cpp.
  [[nodiscard]] Leg quiet_leg(double target, double limit) const;
  void count_steps(const Leg& leg, const Taken& taken);
  [[nodiscard]] Leg last_leg(double limit) const;
  void fixed_step(double target, double limit);
  [[nodiscard]] bool offer_fixed_steps(double target, double limit);
  void retake_fixed_steps(double time, SystemState& to);
  Taken take(const Leg& leg, SystemState& state);
  [[nodiscard]] double halving_error(double h);

  void retake(double time, SystemState& to);

  IntegratorSpec spec_;
  double duration_;
  const Configuration& configuration_;
  Equations& equations_;
  RungeKutta method_;
  AdaptiveStepper adaptive_;
  SystemState previous_, state_, view_;  // At begin(), at end(), and at view_time_.
  SystemState spare_;                    // For an audit, or else at `spare_step_` within a span.
  std::int64_t spare_step_ = -1;
  StepAudit audit_;
  double begin_ = 0, end_ = 0, view_time_ = never, longest_ = 0;
  Offer offer_;
  std::optional<Leg> offered_last_leg_;  // Once the lanes have taken all that they will of the quiet leg.
  Taken taken_in_lanes_;                 // Of that last leg, into the view.
};

}  // namespace berth::detail
