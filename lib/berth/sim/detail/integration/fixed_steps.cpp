// An Integrator's fixed steps. It takes a quiet leg, which nobody sees, and then a last leg, which can be read.
#include <algorithm>
#include <bit>
#include <utility>

#include <berth/sim/detail/integration/integrator.hpp>

namespace berth::detail {

Leg Integrator::quiet_leg(double target, double limit) const {
  if (!earlier(end_, target) || equations_.needs_watching()) return {};
  const std::int64_t here = count_until(end_, spec_.step);
  Leg leg{0, here, 0, spec_.step, equations_.low_radius_squared()};
  if (!same_time(leg.time(0), end_) || leg.is_low(three_at(state_.q.data()))) return leg;
  const std::int64_t last = std::min(count_until(std::min(target, limit), spec_.step) - 1, audit_.next_step());
  leg.count = std::max<std::int64_t>(last - here, 0);
  return leg;
}

/// Moves the clock over the first steps of a leg, which the state has been taken through.
void Integrator::count_steps(const Leg& leg, const Taken& taken) {
  restart(leg.time(taken.steps));
  if (taken.sudden) audit_.hasten();
}

/// The step to the next count or to the limit, or a span of whole ones.
Leg Integrator::last_leg(double limit) const {
  Leg leg{0, count_until(end_, spec_.step), 1, spec_.step, equations_.low_radius_squared()};
  if (!same_time(end_, leg.time(0)) || earlier(limit, leg.time(1))) {
    return {end_, 0, 1, (earlier(leg.time(1), limit) ? leg.time(1) : limit) - end_};
  }
  // Spans grow by doubling, so that little is lost when changes come often.
  constexpr double most_steps = 32;
  const double allowed = std::min({most_steps, 2.1 * (end_ - begin_) / leg.h, equations_.longest_span(state_) / leg.h});
  if (!(allowed >= 2) || leg.is_low(three_at(state_.q.data()))) return leg;
  // It ends on a multiple of that length, so that those of two islands end together. But it leaves no piece of under
  // half, since a search goes quickest through spans that are alike.
  const auto usual = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(allowed)));
  // The audit looks at the first step of a span.
  const std::int64_t due = audit_.next_step() > leg.first ? audit_.next_step() : leg.first + StepAudit::least_gap;
  const std::int64_t left = std::min(count_until(limit, leg.h), due) - leg.first;
  leg.count = usual - leg.first % usual;
  if (2 * leg.count < usual) leg.count += usual;
  if (2 * (left - leg.count) < usual) leg.count = left;
  return leg;
}

void Integrator::fixed_step(double target, double limit) {
  if (const Leg leg = offered_last_leg_ ? Leg{} : quiet_leg(target, limit); leg.count > 0) {
    count_steps(leg, take(leg, state_));
  }
  const Leg leg = offered_last_leg_ ? *std::exchange(offered_last_leg_, std::nullopt) : last_leg(limit);
  Taken taken = std::exchange(taken_in_lanes_, {});
  if (std::exchange(offer_.answer, Offer::Answer::none) == Offer::Answer::taken) {
    std::swap(previous_, state_);
    std::swap(state_, view_);
  } else {
    previous_ = state_;
    taken = take(leg, state_);
  }
  const std::int64_t first = count_until(end_, spec_.step);
  const double whole_end = static_cast<double>(first + taken.steps) * spec_.step;
  begin_ = std::exchange(end_, earlier(whole_end, limit) ? whole_end : limit);
  spare_step_ = -1;
  if (first >= audit_.next_step() && state_.is_finite()) {
    audit_.judge(begin_, taken.steps > 1 ? leg.h : end_ - begin_, [this](double h) { return halving_error(h); });
  }
  if (taken.sudden) audit_.hasten();
}

/// The lanes may take either leg in several parts. They put the last in the view.
bool Integrator::offer_fixed_steps(double target, double limit) {
  if (spec_.method == IntegratorSpec::Method::semi_implicit_euler || offer_.answer == Offer::Answer::declined) {
    return false;
  }
  Leg& leg = offer_.leg;
  bool was_sudden = false;
  if (offer_.answer == Offer::Answer::taken && offered_last_leg_) {
    view_.path_start = offer_.path;
    taken_in_lanes_ = {taken_in_lanes_.steps + offer_.taken.steps, offer_.taken.sudden};
    leg.first += offer_.taken.steps;
    leg.count -= offer_.taken.steps;
    if (leg.count == 0 || offer_.taken.sudden || leg.is_low(three_at(view_.q.data()))) return false;
    offer_.answer = Offer::Answer::none;
    offer_.from = &view_;
    return true;
  }
  if (std::exchange(offer_.answer, Offer::Answer::none) == Offer::Answer::taken) {
    state_.path_start = offer_.path;
    count_steps(leg, offer_.taken);
    was_sudden = offer_.taken.sudden;
  }
  leg = was_sudden ? Leg{} : quiet_leg(target, limit);
  if (leg.count == 0) offered_last_leg_ = leg = last_leg(limit);
  offer_.formula = spec_.method == IntegratorSpec::Method::rk4 ? Offer::Formula::rk4 : Offer::Formula::midpoint;
  offer_.from = &state_;
  offer_.to = offered_last_leg_ ? &view_ : &state_;
  offer_.peak_velocities = audit_.peak_velocities();
  offer_.path = state_.path_start;
  return true;
}

Taken Integrator::take(const Leg& leg, SystemState& state) {
  if (const std::optional<Taken> taken = equations_.take_own_steps(leg, state)) return *taken;
  return method_.take_leg(spec_.method, leg, audit_.peak_velocities(), state);
}

/// `to` is the state at begin(). A search reads one step of a span again and again, so the start of that is kept.
void Integrator::retake_fixed_steps(double time, SystemState& to) {
  const std::int64_t first = count_until(begin_, spec_.step), last = count_until(time, spec_.step);
  double from = begin_;
  if (last > first) {
    if (spare_step_ < 0 || spare_step_ > last) {
      spare_ = to;
      spare_step_ = first;
    }
    while (spare_step_ < last) spare_step_ += take({0, spare_step_, last - spare_step_, spec_.step}, spare_).steps;
    to = spare_;
    from = static_cast<double>(last) * spec_.step;
  }
  if (earlier(from, time)) take({from, 0, 1, time - from}, to);
}

/// Of a step of h from begin(), by comparing it with two of half the length.
double Integrator::halving_error(double h) {
  const bool is_last_step = h == end_ - begin_;
  view_ = is_last_step ? state_ : previous_;
  if (!is_last_step) take({begin_, 0, 1, h}, view_);
  spare_ = previous_;
  take({begin_, 0, 1, h / 2}, spare_);
  take({begin_ + h / 2, 0, 1, h / 2}, spare_);
  return audit_.error(previous_, view_, spare_);
}

}  // namespace berth::detail
