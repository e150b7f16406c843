#include <algorithm>

#include <fmt/core.h>

#include <berth/sim/detail/actuators.hpp>
#include <berth/sim/detail/conditions.hpp>

namespace berth::detail {
namespace {

/// What rounding may leave in a quantity, as a share of the vectors that it is made from.
constexpr double reading_noise = 16 * std::numeric_limits<double>::epsilon();

/// A function of place and time, with its rate along the velocity.
template <class Function>
Reading along_path(Function function, double time, const FrameStated& state, double noise) {
  constexpr double moment = 1e-3;
  const double value = function(time, state.position);
  return {value, (function(time, state.position + moment * state.velocity) - value) / moment, noise};
}

}  // namespace

Conditions::Conditions(const Scenario& scenario, const World& world) : world_(world) {
  const Assembly& assembly = world.assembly();
  for (std::size_t event = 0; event < scenario.events.size(); ++event) {
    const auto* condition = std::get_if<Condition>(&scenario.events[event].when);
    if (condition == nullptr) continue;
    const std::string place = fmt::format("/events/{}/when", event);
    Watch watch{event, condition, assembly.find(condition->body, place + "/body")};
    watch.point = assembly.spot(watch.body, condition->point, place + "/point");
    watch.to = watch.body;
    if (condition->quantity == Condition::Quantity::distance) {
      watch.to = assembly.find(condition->to, place + "/to");
      watch.to_point = assembly.spot(watch.to, condition->to_point, place + "/to_point");
    }
    watch.finder = watch.finder_at_begin = CrossingFinder(static_cast<int>(condition->direction));
    watches_.push_back(watch);
  }
}

bool Conditions::is_armed(const Watch& watch, double now) const {
  return (!watch.met || watch.condition->repeat) && !earlier(now, watch.condition->after) &&
         world_.is_flying(watch.body) && world_.is_flying(watch.to);
}

bool Conditions::any_armed(double now) const {
  return std::any_of(watches_.begin(), watches_.end(), [&](const Watch& watch) { return is_armed(watch, now); });
}

double Conditions::next_arming(double now) const {
  double next = never;
  for (const Watch& watch : watches_) {
    if (earlier(now, watch.condition->after)) next = std::min(next, watch.condition->after);
  }
  return next;
}

FrameStated Conditions::spot_state(std::size_t body, const std::optional<Vector3d>& point, double time) const {
  return point ? world_.flight(body).state(body, {*point}, time) : world_.state(body, Frame::body, time);
}

Reading Conditions::read(const Watch& watch, double time) const {
  using Quantity = Condition::Quantity;
  const Environment& environment = world_.environment();
  const Quantity quantity = watch.condition->quantity;
  const bool of_point = quantity == Quantity::altitude || quantity == Quantity::distance;
  const FrameStated state =
      of_point ? spot_state(watch.body, watch.point, time) : world_.flight(watch.body).center(time);
  const double radius = state.position.norm(), speed = state.velocity.norm();
  Reading reading;
  switch (quantity) {
    case Quantity::altitude:
      reading = along_path([&](double t, const Vector3d& r) { return environment.height(t, r); }, time, state,
                           reading_noise * radius);
      break;
    case Quantity::sunlight:
      reading = along_path([&](double t, const Vector3d& r) { return environment.shadow_margin(t, r); }, time, state,
                           reading_noise);
      break;
    case Quantity::northing:
      reading = {state.position.z(), state.velocity.z(), reading_noise * radius};
      break;
    case Quantity::radial_speed: {
      // An orbit that is circular to within the integrator's error has no apsis to speak of.
      constexpr double least_eccentricity = 1e-10;
      const double climb = state.position.dot(state.velocity) / radius;
      reading = {climb, (speed * speed - climb * climb - environment.mu() / radius) / radius,
                 least_eccentricity * speed};
      break;
    }
    case Quantity::propellant:
      for (std::size_t i = 0; i < world_.assembly().spec(watch.body).equipment.tanks.size(); ++i) {
        reading.value += propellant_in(world_, {watch.body, i}, time);
      }
      break;
    case Quantity::joint_angle:
    case Quantity::joint_travel: {
      const JointReading joint = joint_reading(world_, watch.body, time);
      const JointType wanted = quantity == Quantity::joint_angle ? JointType::hinge : JointType::slide;
      reading = {joint.type == wanted ? joint.position[0] : NAN, joint.rate[0],
                 reading_noise * std::abs(joint.position[0])};
      break;
    }
    case Quantity::distance: {
      const FrameStated other = spot_state(watch.to, watch.to_point, time);
      const Vector3d apart = state.position - other.position;
      reading = {apart.norm(), apart.dot(state.velocity - other.velocity), reading_noise * (radius + apart.norm())};
      break;
    }
  }
  reading.value -= watch.condition->value;
  return reading;
}

void Conditions::scan(double begin, double end) {
  // An adaptive step turns a body by up to a quarter turn, and a fixed one is short if it is any good.
  const int pieces = world_.surroundings().integrator.method == IntegratorSpec::Method::adaptive ? 8 : 1;
  begin_ = begin;
  end_ = quiet_until_ = end;
  for (Watch& watch : watches_) {
    watch.finder_at_begin = watch.finder;
    watch.passage.reset();
    if (!is_armed(watch, begin)) continue;
    watch.passage = watch.finder.scan([&](double t) { return read(watch, t); }, begin, end, pieces);
    quiet_until_ = std::min(quiet_until_, watch.passage.value_or(never));
  }
}

void Conditions::rewind(double time) {
  if (!earlier(time, end_)) return;
  for (Watch& watch : watches_) watch.finder = watch.finder_at_begin;
  scan(begin_, time);
  // A passage at the very end of this span is found again at the start of the next.
  for (Watch& watch : watches_) watch.passage.reset();
  quiet_until_ = time;
}

void Conditions::take_passages(double now, std::vector<std::size_t>& events) {
  for (const Watch& watch : watches_) {
    if (watch.passage && !earlier(now, *watch.passage)) events.push_back(watch.event);
  }
  if (events.empty()) return;
  rewind(now);
  for (Watch& watch : watches_) {
    watch.passage.reset();
    if (!std::binary_search(events.begin(), events.end(), watch.event)) continue;
    watch.finder.pass(now);
    watch.met = true;
  }
}

std::vector<std::size_t> Conditions::unmet() const {
  std::vector<std::size_t> events;
  for (const Watch& watch : watches_) {
    if (!watch.met) events.push_back(watch.event);
  }
  return events;
}

void Conditions::archive(Archive& archive) {
  archive(begin_, end_, quiet_until_);
  for (Watch& watch : watches_) archive(watch.finder, watch.finder_at_begin, watch.passage, watch.met);
}

}  // namespace berth::detail
