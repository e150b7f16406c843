#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include <berth/sim/detail/integration/adaptive_stepper.hpp>
#include <berth/sim/detail/integration/radau.hpp>
#include <berth/support/detail/limits.hpp>

namespace berth::detail {
namespace {

/// The end of the first of the equal steps, none longer than h, that reach the limit. They leave no sliver at the end.
double end_of_equal_step(double begin, double limit, double h) {
  const double count = std::ceil((limit - begin) / h * (1 - 1e-9));
  return count <= 1 ? limit : begin + (limit - begin) / count;
}

}  // namespace

Error not_finite_error(double time) {
  return Error::run(fmt::format(
      "the state stopped being finite by t = {} s; look for a huge load or rate, or a step too long for the motion",
      time));
}

AdaptiveStepper::AdaptiveStepper(const IntegratorSpec& spec, double duration, const Configuration& configuration,
                                 Equations& equations, RungeKutta& explicit_method)
    : spec_(spec),
      duration_(duration),
      configuration_(configuration),
      equations_(equations),
      dop853_(explicit_method),
      h_(spec.method == IntegratorSpec::Method::adaptive ? duration : spec.step) {}

AdaptiveStepper::~AdaptiveStepper() = default;

void AdaptiveStepper::forget() {
  if (equations_.other_formula() == OtherFormula::implicit && formula_ != Formula::adams) return;
  if (formula_ == Formula::radau) h_ = explicit_h_;
  formula_ = Formula::dop853;
  slopes_ = Slopes::none;
  adams_.reset();
  steps_ = 0;
}

double AdaptiveStepper::step(double begin, double limit, const SystemState& from, SystemState& to) {
  if (!step_) open_step(begin, limit, from);
  if (step_->end == 0) plan_try();
  while (!step_->has_passed) {
    const double h = step_->end - begin;
    if (formula_ == Formula::adams) {
      close_try(adams_->try_step(equations_, configuration_, begin, h, from, to));
    } else {
      if (!std::exchange(step_->has_first_slope, true)) start(begin, from);
      close_try(passes(take(begin, h, from, to)));
    }
  }
  const double end = step_->end;
  step_.reset();
  return end;
}

bool AdaptiveStepper::offer_try(double begin, double limit, SystemState& from, SystemState& to, Offer& offer) {
  const Offer::Answer answer = std::exchange(offer.answer, Offer::Answer::none);
  if (!step_) open_step(begin, limit, from);
  if (step_->end == 0) plan_try();
  if (answer == Offer::Answer::taken && formula_ == Formula::adams) {
    close_try(adams_->judge_step(offer.leg.h, offer.errors));
  } else if (answer == Offer::Answer::taken) {
    slopes_ = offer.polynomial.empty() ? Slopes::none : Slopes::ready_to_interpolate;
    close_try(passes(offer.error));
  }
  if (step_->has_passed || answer == Offer::Answer::declined || formula_ == Formula::radau) return false;
  offer.from = &from;
  offer.to = &to;
  offer.leg = {begin, 0, 1, step_->end - begin};
  if (formula_ == Formula::adams) {
    adams_->describe_step(offer);
  } else {
    offer.formula = Offer::Formula::dop853;
    offer.tolerance = spec_.tolerance;
    offer.polynomial = step_->wants_dense_output ? dop853_.polynomial() : std::span<double>();
  }
  return true;
}

bool AdaptiveStepper::offer_next_step(const SystemState& from, Offer& offer) {
  static_cast<void>(adams_->judge_step(offer.leg.h, offer.errors));
  open_step(offer.leg.origin = step_->end, step_->limit, from);
  if (!plan_adams_try()) return false;
  offer.leg.h = step_->end - step_->begin;
  adams_->describe_step(offer);
  return true;
}

void AdaptiveStepper::open_step(double begin, double limit, const SystemState& from) {
  const double longest = std::min(equations_.longest_step(from), configuration_.longest_step(from.v));
  h_ = std::min({h_, spec_.max_step, longest});
  if (formula_ == Formula::dop853) try_other_formula(begin, limit - begin, longest, from);
  ++steps_;
  step_ = {begin, limit, longest, std::exchange(was_read_, false)};
}

void AdaptiveStepper::plan_try() {
  while (!(formula_ == Formula::adams ? plan_adams_try() : plan_one_step_try())) {
    give_up();
    step_ = {step_->begin, step_->limit, step_->longest, step_->wants_dense_output};
  }
}

void AdaptiveStepper::close_try(bool has_passed) {
  step_->has_passed = has_passed;
  if (has_passed) return;
  ++step_->failures;
  plan_try();
}

/// How many of DOP853's steps cost as much as one of Radau's.
double AdaptiveStepper::radau_price() const {
  return Radau::cost(configuration_.velocities()) / tableau::dop853_stages;
}

void AdaptiveStepper::try_other_formula(double begin, double room, double longest, const SystemState& from) {
  // Starting Adams's formula costs about four of DOP853's steps. A failed trial of Radau's costs 3% of the wait.
  constexpr std::int64_t least_adams_wait = 4;
  constexpr double least_radau_wait = 32;
  if (steps_ < least_adams_wait * patience_) return;
  const OtherFormula other = equations_.other_formula();
  if (other == OtherFormula::multistep && room >= 12 * h_) {
    adams_.emplace(equations_, begin, from, spec_.tolerance, h_);
    formula_ = Formula::adams;
    explicit_h_ = h_;
    steps_ = 0;
  } else if (other == OtherFormula::implicit && configuration_.velocities() <= limits::implicit_velocities &&
             static_cast<double>(steps_) >= least_radau_wait * radau_price() * static_cast<double>(patience_)) {
    const double paying = 1.5 * radau_price() * h_, allowed = std::min({room, longest, spec_.max_step});
    if (paying > allowed) return;
    formula_ = Formula::radau;
    // Later trials start longer: the rounding of a stiff force shakes a short step, and passes a long one by.
    explicit_h_ = std::exchange(h_, std::min(paying * static_cast<double>(patience_ * patience_), allowed));
    steps_ = 0;
  }
}

void AdaptiveStepper::give_up() {
  constexpr std::int64_t long_run = 100, most_patience = 16;
  patience_ = steps_ > long_run ? 1 : std::min(2 * patience_, most_patience);
  h_ = explicit_h_;
  formula_ = Formula::dop853;
  adams_.reset();
  steps_ = 0;
}

/// False if Adams's formula no longer pays.
bool AdaptiveStepper::plan_adams_try() {
  // It is judged once, when it has had time to find its step: one costs about a fifth of one of DOP853's.
  constexpr std::int64_t judged_step = 60;
  constexpr int most_tries = 3;
  const double begin = step_->begin, h = adams_->step_size(std::min(spec_.max_step, step_->longest / 2));
  if (step_->failures == most_tries || (steps_ == judged_step && h < explicit_h_ / 6)) return false;
  if (!earlier(begin, begin + h / 8) || (steps_ > judged_step && h < duration_ / limits::steps)) return false;
  step_->end = step_->limit - begin < 2 * h ? end_of_equal_step(begin, step_->limit, h) : begin + h;
  return true;
}

void AdaptiveStepper::start(double begin, const SystemState& from) {
  if (formula_ != Formula::radau) return dop853_.start(begin, from);
  if (!radau_) radau_ = std::make_unique<Radau>(configuration_, equations_);
  radau_->start(begin, from);
}

/// Gives the step's error, as a multiple of what the tolerance allows.
double AdaptiveStepper::take(double begin, double h, const SystemState& from, SystemState& to) {
  slopes_ = Slopes::of_last_step;
  if (formula_ == Formula::radau) return radau_->step(begin, h, from, to, spec_.tolerance);
  dop853_.step(tableau::dop853, begin, h, from, to);
  return dop853_.error(h, from, to, spec_.tolerance);
}

/// A small error that a shorter step does not lessen is what Radau's last step left in a stiff motion. Any step of its
/// takes that out.
bool AdaptiveStepper::is_inherited(double error, double longer_error) const {
  constexpr double greatest = 20;
  return formula_ == Formula::radau && steps_ > 1 && error < greatest && error > 0.7 * longer_error;
}

/// False if Radau's formula no longer pays.
bool AdaptiveStepper::plan_one_step_try() {
  if (formula_ == Formula::radau && h_ < radau_price() * explicit_h_) return false;
  refuse_collapse(step_->begin, step_->error, step_->limit);
  step_->end = end_of_equal_step(step_->begin, step_->limit, h_);
  return true;
}

/// Judges a try of DOP853 or of Radau's formula, and sets the length of the next.
bool AdaptiveStepper::passes(double error) {
  // The usual controller of an eighth-order method: aim a little under the tolerance, and never change h wildly.
  constexpr double safety = 0.9, least_factor = 0.2, greatest_factor = 6;
  const bool has_failed = step_->failures > 0;
  const double h = step_->end - step_->begin, longer_error = std::exchange(step_->error, error);
  if (has_failed && is_inherited(error, longer_error)) return true;
  const double factor = std::clamp(safety / std::sqrt(std::sqrt(std::sqrt(error))), least_factor, greatest_factor);
  if (error > 1) {
    h_ = h * factor;
    return false;
  }
  // A step that the limit cut short, and that went easily, says nothing against the longer one.
  h_ = has_failed ? h * std::min(factor, 1.0) : std::max(h * factor, factor > 1 ? h_ : 0);
  return true;
}

void AdaptiveStepper::refuse_collapse(double begin, double error, double limit) {
  // Passing a jump in a force takes a few dozen tiny steps. So many more, at a pace that would never finish, do not.
  constexpr std::int64_t most_crawling_steps = 20'000;
  crawling_steps_ = h_ < duration_ / limits::steps ? crawling_steps_ + 1 : 0;
  if (crawling_steps_ < most_crawling_steps && earlier(limit, limit + h_ / 2)) return;
  if (std::isinf(error)) throw not_finite_error(begin);
  throw Error::run(
      fmt::format("the adaptive step collapsed to {:.3g} s at t = {} s; the likely cause is a huge rate or load, a "
                  "very stiff spring, "
                  "a pass through the centre of attraction, or a tolerance ({}) below the rounding of the forces",
                  h_, begin, spec_.tolerance));
}

void AdaptiveStepper::retake(double begin, double end, const SystemState& from, SystemState& to) {
  if (formula_ == Formula::adams) forget();
  start(begin, from);
  if (take(begin, end - begin, from, to) == never && formula_ == Formula::radau) {
    throw Error::run(
        fmt::format("the implicit step from t = {} s to {} s has no solution; give a 'max_step' under {:.1g} s", begin,
                    end, (end - begin) / 2));
  }
}

void AdaptiveStepper::interpolate(double begin, double end, double time, const SystemState& from, SystemState& at) {
  const double fraction = (time - begin) / (end - begin);
  was_read_ = true;
  if (formula_ == Formula::adams) return adams_->interpolate(fraction, from, at);
  if (slopes_ == Slopes::none) retake(begin, end, from, at);
  if (formula_ == Formula::radau) return radau_->interpolate(fraction, from, at);
  if (slopes_ == Slopes::of_last_step) dop853_.prepare_interpolation(begin, end - begin, from);
  slopes_ = Slopes::ready_to_interpolate;
  dop853_.interpolate(fraction, from, at);
}

void AdaptiveStepper::fields(Fields& field) {
  field("next step", h_, crawling_steps_);
  field("formula", formula_, explicit_h_, steps_, patience_, adams_);
  if (!field.reading()) return;
  const bool is_rigid = configuration_.positions() == 7 && configuration_.velocities() == 6;
  Archive::require((spec_.method == IntegratorSpec::Method::adaptive ? h_ >= 0 : h_ == spec_.step) &&
                   formula_ <= Formula::radau && adams_.has_value() == (formula_ == Formula::adams) &&
                   (is_rigid || !adams_) && explicit_h_ >= 0 && steps_ >= 0 && patience_ > 0 && patience_ < 1000);
  slopes_ = Slopes::none;
}

}  // namespace berth::detail
