#include <algorithm>
#include <utility>

#include <berth/sim/detail/integration/integrator.hpp>

namespace berth::detail {

Integrator::Integrator(const IntegratorSpec& spec, double duration, const Configuration& configuration,
                       Equations& equations)
    : spec_(spec),
      duration_(duration),
      configuration_(configuration),
      equations_(equations),
      method_(configuration, equations),
      adaptive_(spec_, duration, configuration, equations, method_),
      previous_(configuration),
      state_(configuration),
      view_(configuration),
      spare_(configuration),
      audit_(spec, duration, configuration) {}

void Integrator::restart(double time) {
  begin_ = end_ = time;
  view_time_ = never;
  forget();
}

void Integrator::forget() {
  if (is_adaptive()) adaptive_.forget();
}

void Integrator::step(double target, double limit) {
  view_time_ = never;
  if (equations_.is_given()) {
    const double furthest = (begin_ = end_) + equations_.longest_step(state_);
    end_ = earlier(furthest, limit) ? furthest : limit;
    previous_ = state_;
  } else if (is_adaptive()) {
    const double end = adaptive_.step(end_, limit, state_, view_);
    std::swap(previous_, state_);
    std::swap(state_, view_);
    begin_ = std::exchange(end_, end);
  } else {
    fixed_step(target, limit);
    if (!state_.is_finite()) throw not_finite_error(end_);
  }
  longest_ = std::max(longest_, end_ - begin_);
}

bool Offer::go_on() { return integrator->offer_next_step(); }

bool Integrator::offer_next_step() {
  longest_ = std::max(longest_, offer_.leg.h);
  const bool goes_on = adaptive_.offer_next_step(state_, offer_);
  begin_ = end_ = offer_.leg.origin;
  return goes_on;
}

Offer* Integrator::offer_step(double target, double limit) {
  view_time_ = never;
  offer_.configuration = &configuration_;
  offer_.integrator = this;
  const bool offers =
      is_adaptive() ? adaptive_.offer_try(end_, limit, state_, view_, offer_) : offer_fixed_steps(target, limit);
  return offers ? &offer_ : nullptr;
}

void Integrator::retake(double time, SystemState& to) {
  to = previous_;
  if (same_time(time, begin_) || equations_.is_given()) return forget();
  if (is_adaptive()) {
    adaptive_.retake(begin_, time, previous_, to);
  } else {
    retake_fixed_steps(time, to);
  }
}

const SystemState& Integrator::at(double time) {
  if (!earlier(time, end_) || equations_.is_given()) return state_;
  if (!earlier(begin_, time)) return previous_;
  if (time == view_time_) return view_;
  if (is_adaptive()) {
    adaptive_.interpolate(begin_, end_, time, previous_, view_);
  } else {
    retake(time, view_);
  }
  view_time_ = time;
  return view_;
}

void Integrator::cut(double time) {
  if (!earlier(time, end_)) return;
  retake(time, state_);
  end_ = time;
  view_time_ = never;
}

void Integrator::fields(Fields& field) {
  field("last step", previous_, state_, begin_, end_);
  field("path starts", previous_.path_start, state_.path_start);
  adaptive_.fields(field);
  field("audit", audit_);
  if (!field.reading()) return;
  Archive::require(begin_ >= 0 && begin_ <= end_ && !earlier(duration_, end_));
  spare_step_ = -1;
  view_time_ = never;
}

}  // namespace berth::detail
