#include <algorithm>

#include <berth/sim/detail/events/watch.hpp>

namespace berth::detail {

Watch::Watch(Signal signal, std::vector<Level> levels, Seeks seeks)
    : signal_(std::move(signal)), levels_(std::move(levels)), seeks_(seeks), armed_(levels_.size()) {
  std::stable_sort(levels_.begin(), levels_.end(), [](const Level& a, const Level& b) { return a.value < b.value; });
  now_.above = levels_.size();
}

std::size_t Watch::disarm(std::size_t level) {
  if (std::exchange(levels_[level].armed, false)) --armed_;
  return armed_;
}

bool Watch::concerns(double low, double high) const {
  const auto& [least, greatest] = now_.extremes;
  if (seeks_ != Seeks::greatest && (!least || low < least->value)) return true;
  if (seeks_ != Seeks::least && (!greatest || high > greatest->value)) return true;
  const auto next = std::partition_point(levels_.begin(), levels_.end(), [&](const Level& l) { return l.value < low; });
  return next != levels_.end() && next->value <= high;
}

void Watch::forget_sides() {
  now_.below = 0;
  now_.above = levels_.size();
}

void Watch::reach(const Point& point) {
  if (std::isnan(point.value)) return forget_sides();
  auto& [least, greatest] = now_.extremes;
  if (!least || point.value < least->value) least = point;
  if (!greatest || point.value > greatest->value) greatest = point;
  const double clear = point.noise + now_.slack;
  while (now_.below < now_.above && point.value - levels_[now_.below].value > clear) ++now_.below;
  while (now_.below < now_.above && levels_[now_.above - 1].value - point.value > clear) --now_.above;
  if (now_.below == now_.above) now_.slack = 0;
}

bool Watch::visit(const Point& from, const Point& to) {
  for (;;) {
    const bool rises = now_.above < levels_.size() && levels_[now_.above].value <= to.value;
    if (!rises && !(now_.below > 0 && levels_[now_.below - 1].value >= to.value)) break;
    Passage passed{0, rises ? now_.above : now_.below, rises ? now_.above : now_.below, rises ? 1 : -1};
    const double value = levels_[rises ? now_.above : now_.below - 1].value;
    while (rises && now_.above < levels_.size() && levels_[now_.above].value == value) passed.last = ++now_.above;
    while (!rises && now_.below > 0 && levels_[now_.below - 1].value == value) passed.first = --now_.below;
    const auto waits = [&](const Level& level) { return level.armed && level.direction != -passed.direction; };
    if (std::none_of(&levels_[passed.first], levels_.data() + passed.last, waits)) continue;
    const bool jumped = from.time == to.time;
    stop_ = jumped ? to : point_at(time_of(value, from, to));
    // An angle that has come the long way round has not passed its level.
    if (signal_.wraps && std::abs(stop_.value - (jumped ? from.value : 0)) > 3) continue;
    passed.time = stop_.time;
    now_.passage = passed;
    // What was passed stays undecided, so that the event's own effect on the quantity is no second passage.
    const auto [below, above] = std::pair(now_.below, now_.above);
    reach(stop_);
    if (!std::isnan(stop_.value)) {
      now_.below = std::clamp(passed.first, below, now_.below);
      now_.above = std::clamp(passed.last, now_.above, above);
      // A joint overshoots its stop or its rest by a margin's give, and is then set back. That is no passage either.
      constexpr double longest_lever = 64;
      now_.slack = longest_lever * margin_give * std::min(1.0, stop_.noise / reading_noise);
    }
    return true;
  }
  reach(to);
  return false;
}

void Watch::restart(double time) {
  if (std::exchange(restarted_, time) != time) unmoved_ = now_.extremes;
  const Point was{time, now_.trail.points[0].value};
  Point here = point_at(time);
  // A jump onto a level, as when an attach stops a relative motion, reaches it whichever way the rounding falls.
  const auto is_under = [&](const Level& level) { return level.value < here.value - here.noise; };
  const auto nearest = std::partition_point(levels_.begin(), levels_.end(), is_under);
  if (nearest != levels_.end() && nearest->value <= here.value + here.noise) here.value = nearest->value;
  now_.trail.restart(here);
  visit(was, here);
  before_ = now_;
}

/// Between readings that are a travel of s apart, a distance d between shapes can dip by s^2 / 8d at most. So where it
/// could come to a value of concern, the shapes move by a part of d in each piece.
bool Watch::scan_gap(double end, const Pace& pace) {
  constexpr double share_of_gap = 0.5, short_share = 0.1, most_pieces = 1e5;
  const Passing first = signal_.passing(until()), last = signal_.passing(end);
  const double speed = std::max(first.speed, last.speed), whole = end - until();
  const double shortest = std::max({pace.fixed_step, whole / most_pieces, 4 * time_slack(end)});
  while (earlier(until(), end)) {
    const double gap = now_.trail.points[0].value, size = std::max(gap, first.grain), left = end - until();
    const auto could_hide = [&](double span, double share) {
      return speed * span > share * size && span > 1.5 * shortest && concerns(gap - speed * span, gap + speed * span);
    };
    double span = left;
    while (could_hide(span, share_of_gap)) span /= 2;
    const Pace part{static_cast<int>(std::ceil(pace.pieces * std::min(1.0, span / whole))),
                    pace.is_short && !could_hide(span, short_share)};
    if (scan(now_.trail, span == left ? end : until() + span, part)) return true;
  }
  return false;
}

void Watch::follow(double end, const Pace& pace) {
  before_ = now_;
  const bool may_dip = signal_.passing && end - until() > 1.5 * pace.fixed_step;
  if (may_dip ? scan_gap(end, pace) : scan(now_.trail, end, pace)) now_.trail.restart(stop_);
}

void Watch::rewind(double time, const Pace& pace) {
  now_ = before_;
  if (earlier(until(), time)) follow(time, pace);
}

void Watch::allow_for_cut() {
  if (now_.trail.count == 0) return;  // It has been opened in this instant, and has read nothing yet.
  const double moved = std::abs(read(until()).value - now_.trail.points[0].value);
  if (now_.below < now_.above && moved > 0 && !(signal_.wraps && moved > 3)) now_.slack += 2 * moved;
}

void Watch::fields(Fields& field) {
  field("progress", now_, before_, restarted_, unmoved_);
  field.each("armed", levels_, [](Archive& archive, Level& level) { archive(level.armed); });
  armed_ =
      static_cast<std::size_t>(std::count_if(levels_.begin(), levels_.end(), [](const Level& l) { return l.armed; }));
  for (const Progress* progress : {&now_, &before_}) {
    const std::optional<Passage>& passed = progress->passage;
    Archive::require(progress->below <= progress->above && progress->above <= levels_.size() &&
                     (!passed || (passed->first < passed->last && passed->last <= levels_.size())));
  }
}

}  // namespace berth::detail
