#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include <berth/sim/detail/integration/adams.hpp>

namespace berth::detail {
namespace {

/// With few binary digits a step adds to the time without rounding, so that equal steps are equal to the bit.
double with_few_digits(double step) {
  constexpr std::uint64_t dropped = (std::uint64_t{1} << 45) - 1;
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(step) & ~dropped);
}

}  // namespace

AdamsHistory<double>& KeptHistory::fetch() {
  if (std::exchange(is_behind, false)) keeper->read_history(lane, here);
  return here;
}

Adams::Adams(Equations& equations, double t, const SystemState& from, double tolerance, double long_step) {
  // Its estimate of the error is much closer than DOP853's, so this gives the two about the same true error.
  constexpr double strictness = 0.02, rounding = 2e-16;
  tolerance_ = std::max(strictness * tolerance, rounding);
  history_.here.differences[0] = AdamsHistory<double>::slope_at(equations, t, from);
  next_h_ = with_few_digits(std::max(long_step * std::sqrt(tolerance_) / 2, 64 * time_slack(t)));
}

double Adams::step_size(double longest) const { return next_h_ <= longest ? next_h_ : with_few_digits(longest); }

bool Adams::try_step(Equations& equations, const Configuration& configuration, double t, double h,
                     const SystemState& from, SystemState& to) {
  AdamsHistory<double>& history = history_.fetch();
  history_.keeper = nullptr;
  return judge_step(h, history.try_step(equations, configuration, plan(order_), t, h, from, to));
}

void Adams::describe_step(Offer& offer) {
  offer.formula = Offer::Formula::adams;
  offer.history = &history_;
  offer.plan = plan(order_);
}

bool Adams::judge_step(double h, const AdamsErrors<double>& errors) {
  equal_steps_ = h == std::exchange(last_h_, h) ? equal_steps_ + 1 : 0;
  if (errors.of_step > 1) {
    const double factor = std::pow(16 * errors.of_step, -0.5 / static_cast<double>(order_ + 1));
    next_h_ = with_few_digits(h * std::clamp(factor, 0.25, 0.8));
    climbing_ = false;
    return false;
  }
  known_ = std::min(known_ + 1, order_ + 2);
  last_order_ = order_;
  plan_next_step(h, errors);
  return true;
}

void Adams::plan_next_step(double h, const AdamsErrors<double>& errors) {
  // Squares of errors. It aims at a quarter of the tolerance, and keeps its step within a wide band about that.
  constexpr double aim = 1.0 / 16, too_large = 0.3, too_small = 1e-3;
  const std::size_t order = order_;
  double error = errors.own;
  const double lower = errors.below;
  const auto factor = [&] { return std::pow(aim / error, 0.5 / static_cast<double>(order_ + 1)); };
  if (climbing_) {
    climbing_ = factor() >= 2;
    // Until the step is long, the higher differences are only rounding.
    if (order < highest_adams_order && error < lower) order_ = order + 1;
    next_h_ = with_few_digits(climbing_ ? 2 * h : h);
    return;
  }
  if (lower < error && (order < 3 || errors.two_below < error)) {
    order_ = order - 1;
    error = lower;
  } else if (order < highest_adams_order && known_ > order + 1) {
    if (const double higher = errors.above; higher < error) {
      order_ = order + 1;
      error = higher;
    }
  }
  if (error > too_large) {
    next_h_ = with_few_digits(h * std::max(factor(), 0.5));
  } else if (error < too_small && (equal_steps_ > 1 || error < too_small * too_small)) {
    next_h_ = with_few_digits(h * std::min(factor(), 2.0));
  } else {
    next_h_ = std::max(next_h_, h);
  }
}

void Adams::interpolate(double fraction, const SystemState& from, SystemState& at) {
  history_.fetch().interpolate(fraction, plan(last_order_), from, at);
}

void Adams::fields(Fields& field) {
  AdamsHistory<double>& history = history_.fetch();
  AdamsRow<double> spans = history.grid.spans;
  field("differences", history.differences, history.spans, known_);
  field("last step", history.terms, last_order_, last_h_, spans);
  field("next step", tolerance_, next_h_, order_, equal_steps_, climbing_);
  if (!field.reading()) return;
  Archive::require(std::min(order_, last_order_) >= 1 && std::max(order_, last_order_) <= highest_adams_order &&
                   known_ <= history.differences.size() && next_h_ > 0);
  history_.keeper = nullptr;
  history.grid = {};
  history.grid.set(last_h_, spans);
}

}  // namespace berth::detail
