#include <algorithm>

#include <berth/sim/detail/crossing.hpp>
#include <berth/sweep/detail/gauge.hpp>

namespace berth::detail {

Gauge::Gauge(const Measure& measure, const Engine& engine)
    : measure_(measure),
      engine_(engine),
      sign_(measure.taken == Measure::Taken::most ? -1 : 1),
      start_{measure.start},
      stop_{measure.stop} {
  if (!measure.body.empty()) here_ = place_of(measure.body, measure.point);
  if (!measure.to.empty()) there_ = place_of(measure.to, measure.to_point);
  resolve(start_);
  resolve(stop_);
}

Gauge::Place Gauge::place_of(const std::string& body, const Spot& spot) const {
  const Assembly& assembly = engine_.world().assembly();
  Place place{assembly.find(body, "/measures")};
  if (const auto* name = std::get_if<std::string>(&spot)) place.X_SF = assembly.point(place.body, *name, "/measures");
  if (const auto* position = std::get_if<Vector3d>(&spot)) place.X_SF = Posed{*position};
  return place;
}

void Gauge::resolve(Edge& edge) const {
  const Moment& moment = edge.moment;
  if (!moment.follows_event()) edge.time = moment.delay;
  const std::vector<EventReport>& events = engine_.events();
  for (std::size_t i = events_seen_; i < events.size() && !edge.time; ++i) {
    const bool counts = moment.event ? events[i].index == moment.event : events[i].kind == moment.kind;
    if (counts && ++edge.occurrences == moment.occurrence) edge.time = events[i].time + moment.delay;
  }
}

std::optional<double> Gauge::foreseen(const Edge& edge) const {
  if (edge.time || !edge.moment.event) return edge.time;
  const auto* planned = std::get_if<double>(&engine_.scenario().events[*edge.moment.event].when);
  return planned != nullptr ? std::optional(*planned) : std::nullopt;
}

FrameStated Gauge::state(const Place& place, double time) const {
  const World& world = engine_.world();
  return place.X_SF ? world.flight(place.body).state(place.body, *place.X_SF, time)
                    : world.state(place.body, Frame::body, time);
}

double Gauge::rate(double time) const {
  const Vector3d whole = state(here_, time).rate;
  return measure_.across ? whole.cross(*measure_.across).norm() : whole.norm();
}

Gauge::Look Gauge::look(double time, double begin, double end) const {
  using Quantity = Measure::Quantity;
  if (measure_.quantity == Quantity::time) return {time, *start_.time};
  if (measure_.quantity == Quantity::rate) {
    // The slope is a difference over a small share of the span, and a change within rounding is none.
    const double moment = 1e-4 * (end - begin), rounding = 16 * std::numeric_limits<double>::epsilon();
    const double value = rate(time), later = time < end ? rate(std::min(time + moment, end)) : value;
    const double change = later - (time > begin ? rate(std::max(time - moment, begin)) : value);
    return {time, sign_ * value, std::abs(change) > rounding * value ? sign_ * change : 0};
  }
  const FrameStated here = state(here_, time), there = state(there_, time);
  if (measure_.quantity == Quantity::clearance) {
    const FrameStated seen = here.relative_to(there);
    const Eigen::Vector2d aside = seen.position.tail<2>();
    return {time, measure_.gap - aside.norm(), -aside.dot(seen.velocity.tail<2>()), -seen.position.x()};
  }
  const Vector3d apart = here.position - there.position, velocity = here.velocity - there.velocity;
  if (measure_.quantity == Quantity::speed) return {time, velocity.norm()};
  return {time, sign_ * apart.norm(), sign_ * apart.dot(velocity)};
}

void Gauge::consider(const Look& look) {
  if (look.depth >= 0 && (!best_ || look.value < best_->value)) best_ = look;
}

bool Gauge::is_open() const {
  const double now = engine_.time();
  return measure_.taken != Measure::Taken::at_start && !earlier(now, start_.time.value_or(never)) &&
         earlier(now, stop_.time.value_or(never));
}

void Gauge::visit() {
  if (events_seen_ != engine_.events().size()) {
    resolve(start_);
    resolve(stop_);
    events_seen_ = engine_.events().size();
    carried_.reset();
  }
  const double now = engine_.time();
  const bool due = measure_.taken == Measure::Taken::at_start && !best_ && start_.time &&
                   (start_.time == never ? engine_.finished() : !earlier(now, *start_.time));
  if (due || (is_open() && !carried_)) consider(look(now, now, now));
}

double Gauge::next_edge() const {
  double next = never;
  for (const double time : {foreseen(start_).value_or(never), foreseen(stop_).value_or(never)}) {
    if (earlier(engine_.time(), time)) next = std::min(next, time);
  }
  return next;
}

bool Gauge::needs_each_step() const {
  // An event's time can be looked up afterwards, but the state at that time cannot.
  return is_open() || (!foreseen(start_) && measure_.quantity != Measure::Quantity::time);
}

void Gauge::scan(double end) {
  if (!is_open()) return;
  // An adaptive step turns a body by up to a quarter turn, and a fixed one is short if it is any good.
  const int pieces = engine_.scenario().integrator.method == IntegratorSpec::Method::adaptive ? 8 : 1;
  const double begin = engine_.time();
  Look last = carried_ ? *carried_ : look(begin, begin, end);
  for (int piece = 1; piece <= pieces; ++piece) {
    const Look next = look(piece == pieces ? end : begin + (end - begin) * piece / pieces, begin, end);
    scan_piece(last, next, begin, end);
    last = next;
  }
  carried_ = earlier(end, engine_.next_stop()) ? std::optional(last) : std::nullopt;
}

void Gauge::scan_piece(Look from, Look to, double begin, double end) {
  const auto read = [&](double time) { return look(time, begin, end); };
  if (from.depth < 0 && to.depth < 0) return;
  if (from.depth < 0 || to.depth < 0) {
    Look& outside = from.depth < 0 ? from : to;
    const double side = from.depth < 0 ? -1 : 1;
    outside = read(find_root([&](double t) { return side * read(t).depth; }, from.time, to.time));
    outside.depth = 0;
    consider(from);
  }
  if (from.slope < 0 && to.slope > 0) {
    consider(read(find_root([&](double t) { return -read(t).slope; }, from.time, to.time)));
  }
  consider(to);
}

void Gauge::append_results(std::vector<double>& row) const {
  row.push_back(best_ ? sign_ * best_->value : Statistics::none);
  if (measure_.column_count() > 1) row.push_back(best_ ? best_->time : Statistics::none);
}

}  // namespace berth::detail
