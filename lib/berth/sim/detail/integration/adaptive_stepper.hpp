// The adaptive method: it chooses each step, and which of three formulas takes it.
#pragma once

#include <memory>
#include <optional>

#include <berth/sim/detail/integration/adams.hpp>
#include <berth/sim/detail/integration/runge_kutta.hpp>
#include <berth/sim/scenario.hpp>
#include <berth/support/error.hpp>

namespace berth::detail {

class Radau;

/// DOP853 starts every stretch, and takes whatever is rough. Once it has gone some way, the other formula that the
/// equations suit is tried, and keeps the work for as long as it is cheaper: Adams's in a smooth orbit, and Radau's
/// where stiffness holds the steps short. Trials that fail grow rarer. Only the first trial of Radau's allocates.
class AdaptiveStepper {
 public:
  /// `duration` is that of the whole run, against which a step counts as having collapsed.
  AdaptiveStepper(const IntegratorSpec& spec, double duration, const Configuration& configuration, Equations& equations,
                  RungeKutta& explicit_method);
  AdaptiveStepper(const AdaptiveStepper&) = delete;
  AdaptiveStepper& operator=(const AdaptiveStepper&) = delete;
  ~AdaptiveStepper();

  /// Call it when the steps so far say nothing of the next.
  void forget();
  /// Gives the step's end, which is not past `limit`. Throws a run error if the state stops being finite or the step
  /// collapses.
  [[nodiscard]] double step(double begin, double limit, const SystemState& from, SystemState& to);
  /// Lets the lanes make the next try of that step, after taking in their answer to the last. False once it is step()
  /// that must be called, with the same arguments.
  [[nodiscard]] bool offer_try(double begin, double limit, SystemState& from, SystemState& to, Offer& offer);
  /// Ends a step of Adams's formula that has passed and led to `from`, and opens the next. It throws nothing of its
  /// own. False if that is for another formula, and the offer then has only its start.
  [[nodiscard]] bool offer_next_step(const SystemState& from, Offer& offer);
  /// Takes the last step again, to another end.
  void retake(double begin, double end, const SystemState& from, SystemState& to);
  /// The state at a time within the last step.
  void interpolate(double begin, double end, double time, const SystemState& from, SystemState& at);
  /// Whether the last step is as short against the motion as a multistep formula's are.
  [[nodiscard]] bool took_short_step() const { return formula_ == Formula::adams; }

  void fields(Fields& field);

 private:
  enum class Formula : std::uint8_t { dop853, adams, radau };

  /// The step in hand, through all of its tries.
  struct Step {
    double begin = 0, limit = 0, longest = 0;
    bool wants_dense_output = false;
    double end = 0;    ///< Of the latest try, once one is planned.
    int failures = 0;  ///< Of this formula, as are the next two.
    double error = 0;
    bool has_first_slope = false;
    bool has_passed = false;
  };

  void open_step(double begin, double limit, const SystemState& from);
  void plan_try();
  [[nodiscard]] bool plan_adams_try();
  [[nodiscard]] bool plan_one_step_try();
  [[nodiscard]] bool passes(double error);
  void close_try(bool has_passed);
  [[nodiscard]] double take(double begin, double h, const SystemState& from, SystemState& to);
  [[nodiscard]] bool is_inherited(double error, double longer_error) const;
  void start(double begin, const SystemState& from);
  void try_other_formula(double begin, double room, double longest, const SystemState& from);
  void give_up();
  [[nodiscard]] double radau_price() const;
  void refuse_collapse(double begin, double error, double limit);

  const IntegratorSpec& spec_;
  double duration_;
  const Configuration& configuration_;
  Equations& equations_;
  RungeKutta& dop853_;
  std::optional<Step> step_;
  std::optional<Adams> adams_;
  std::unique_ptr<Radau> radau_;
  Formula formula_ = Formula::dop853;  // Of the last step.
  double h_;                           // What DOP853 or Radau's formula will try next.
  double explicit_h_ = 0;              // What DOP853 had reached when the trial began.
  std::int64_t steps_ = 0;             // Since the formula changed.
  std::int64_t patience_ = 1;          // How many times the least wait comes before the next trial.
  std::int64_t crawling_steps_ = 0;
  bool was_read_ = false;  // Within the last step, so the next is likely to be too.
  enum class Slopes : std::uint8_t { none, of_last_step, ready_to_interpolate } slopes_ = Slopes::none;
};

[[nodiscard]] Error not_finite_error(double time);

}  // namespace berth::detail
