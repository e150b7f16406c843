// The order of things within an instant.
#include <algorithm>
#include <numbers>

#include <fmt/core.h>

#include <berth/sim/detail/elements/thick_air.hpp>
#include <berth/sim/detail/events/engine.hpp>
#include <berth/sim/detail/events/perform.hpp>
#include <berth/sim/detail/model/actions.hpp>
#include <berth/sim/detail/model/centers.hpp>
#include <berth/sim/detail/model/scenario_checks.hpp>
#include <berth/support/detail/limits.hpp>

namespace berth::detail {
namespace {

/// Holds a flag up for a scope.
class Raised {
 public:
  explicit Raised(bool& flag) : flag_(flag) { flag_ = true; }
  ~Raised() { flag_ = false; }
  Raised(const Raised&) = delete;
  Raised& operator=(const Raised&) = delete;

 private:
  bool& flag_;
};

/// Past this many, the rounding of a sum of steps could hide a time that was meant.
constexpr double most_summed_steps = 1e6;

/// A time that was summed from many steps errs by half an epsilon for each. This covers several million of them.
bool is_sum_of_steps_to(double time, double meant) { return std::abs(time - meant) <= 1e-10 * meant; }

/// Whether a report is of a missed capture by the tree of any of these bodies.
bool is_miss_of(const EventReport& report, const std::vector<std::size_t>& bodies, const Assembly& assembly) {
  const auto share_tree = [&](const EventReport::Tree& tree, std::size_t body) {
    return assembly.root(tree.root) == assembly.root(body);
  };
  return report.kind == "miss" && std::find_first_of(report.trees.begin(), report.trees.end(), bodies.begin(),
                                                     bodies.end(), share_tree) != report.trees.end();
}

}  // namespace

Engine::Engine(Scenario scenario)
    : scenario_(std::move(scenario)),
      world_(scenario_, warnings_),
      conditions_(world_),
      clearances_(world_),
      sampler_(world_),
      commands_(world_),
      sample_interval_(sample_interval(scenario_)) {
  check_controllers();
  for (const std::size_t root : world_.flying()) {
    if (Island& island = world_.island(root); island.trees()[0]->root() == root) advise_on_step(island);
  }
  if (unstable_) throw Error::input("", unstable_->place, unstable_->reason);
  world_.on_new_island = [this](Island& island) { advise_on_step(island); };
  world_.on_coarse_step = [this](Island& island) { report_audit(island); };
  const std::vector<Warning>& of_environment = world_.environment().warnings();
  warnings_.insert(warnings_.end(), of_environment.begin(), of_environment.end());
  for (Warning& warning : warnings_) {
    if (warning.file.empty()) warning.file = scenario_.source;
  }
  for (const std::size_t event : timed_events(scenario_)) {
    event_queue_.add({std::get<double>(scenario_.events[event].when), event});
  }
  for (std::size_t load = 0; load < scenario_.loads.size(); ++load) schedule_edges(load);
}

void Engine::schedule_edges(std::size_t load) {
  const AppliedLoad& applied = world_.elements().of<Loads>()[load];
  for (const double edge : {applied.start, applied.stop}) {
    if (earlier(time(), edge) && edge != never) load_queue_.add({edge, load});
  }
}

void Engine::switch_load(std::size_t load) {
  const AppliedLoad& applied = world_.elements().of<Loads>()[load];
  world_.touch(applied.body);
  world_.island(applied.body)
      .elements()
      .of<Loads>()
      .switch_load(load, !earlier(time(), applied.start) && earlier(time(), applied.stop));
}

/// Nothing is known of when a program's own function changes, so with one the samples keep the adaptive steps short.
bool Engine::samples_end_steps() const {
  return scenario_.integrator.method != IntegratorSpec::Method::adaptive || world_.calls_users_functions();
}

double Engine::step_limit() const {
  double limit = *scenario_.duration;
  const auto consider = [&](double at) { limit = earlier(at, limit) ? at : limit; };
  if (samples_end_steps()) consider(static_cast<double>(samples_taken_) * sample_interval_);
  for (const Ticker& ticker : tickers_) consider(ticker.next());
  if (samples_end_steps()) consider(next_control());
  consider(world_.laws().next());
  // Of times a rounding error apart, one that was typed is kept before one that was counted.
  for (const double typed : {load_queue_.next(), event_queue_.next()}) {
    if (same_time(typed, limit) && limit != *scenario_.duration) limit = typed;
  }
  return limit;
}

double Engine::next_instant() const {
  double next = step_limit();
  const auto consider = [&](double at) { next = earlier(at, next) ? at : next; };
  consider(event_queue_.next());
  consider(load_queue_.next());
  consider(conditions_.next_arming());
  consider(world_.next_review());
  consider(next_control());
  consider(static_cast<double>(samples_taken_) * sample_interval_);
  consider(world_.sensors().next());
  return next;
}

Offer* Engine::advance_to_pause(double target, Simulation& owner, bool offers) {
  const Raised advancing(advancing_);
  if (Offer* offer = move_towards(target, offers)) return offer;
  do_what_is_due(owner);
  return nullptr;
}

void Engine::advance_to_sum(double target, Simulation& owner) {
  const double steps = target > time() ? std::min(target / (target - time()), most_summed_steps) : 0;
  const double slack = steps * std::numeric_limits<double>::epsilon() / 2 * target;
  if (const double step = scenario_.integrator.step; scenario_.integrator.method != IntegratorSpec::Method::adaptive) {
    const double on_grid = std::round(target / step) * step;
    if (std::abs(on_grid - target) <= slack && on_grid > time()) target = on_grid;
  }
  advance(target, slack, owner);
}

void Engine::step(double span, Simulation& owner) {
  if (!(span >= 0 && std::isfinite(span)))
    throw Error::input("", "", fmt::format("a step of {} s must be finite and not negative", span));
  advance_to_sum(std::min(time() + span, *scenario_.duration), owner);
}

void Engine::advance(double target, double slack, Simulation& owner) {
  if (advancing_) throw Error::input("", "", "a simulation cannot be advanced by its own controller or observer");
  if (failure_) throw Error(*failure_);
  require_controllers();
  const double duration = *scenario_.duration;
  if (is_sum_of_steps_to(target, duration)) target = duration;
  if (target < time() && is_sum_of_steps_to(target, time())) target = time();
  if (std::isnan(target) || earlier(target, time()) || earlier(duration, target)) {
    throw Error::input("", "",
                       fmt::format("cannot advance to {} s: the time must be from now, {} s, to the duration, {} s",
                                   target, time(), duration));
  }
  const Raised advancing(advancing_);
  if (pacer_) pacer_->begin(time());
  do_what_is_due(owner);
  while (!finished_ && earlier(time(), target)) {
    if (slack > 0 && std::abs(next_instant() - target) <= slack) target = next_instant();
    move_towards(pacer_ && earlier(time(), time() + pacer_->stride()) ? std::min(target, time() + pacer_->stride())
                                                                      : target);
    if (pacer_) pacer_->wait_for(time(), !earlier(time(), target) || has_call_due());
    do_what_is_due(owner);
    for (Observer* observer : observers_) observer->on_progress(owner);
  }
}

Offer* Engine::move_towards(double target, bool offers) {
  if (!world_.is_under_way()) {
    const double next = next_instant();
    world_.set_out(earlier(target, next) ? target : next, step_limit());
  }
  try {
    return world_.go_on(offers);
  } catch (const std::exception& error) {
    // The islands are no longer at one time, so nothing can follow.
    failure_ = Error::run(error.what()).in_file(scenario_.source);
    if (dynamic_cast<const Error*>(&error) == nullptr) throw;
    throw Error(*failure_);
  }
}

void Engine::do_what_is_due(Simulation& owner) {
  if (finished_) return;
  const Raised in_instant(in_instant_);
  conditions_.arm();
  run_events(owner);
  if (world_.flying().empty()) return finish();
  world_.sensors().sample(world_);
  // NOLINTNEXTLINE(modernize-loop-convert): a controller may add another.
  for (std::size_t i = 0; i < tickers_.size(); ++i) {
    if (earlier(time(), tickers_[i].next())) continue;
    ++tickers_[i].count;
    tickers_[i].controller(owner);
  }
  if (!loops_.empty()) call_controllers(owner);
  for (const Warning& warning : world_.laws().run(world_)) warn_once(warning);
  run_events(owner);

  const bool ending = stopping_ || !earlier(time(), *scenario_.duration);
  const bool sample_due = !earlier(time(), static_cast<double>(samples_taken_) * sample_interval_);
  if (sample_due) ++samples_taken_;
  if (sample_due || ending) sample();
  if (ending) finish();
}

/// An event may make a quantity jump across a level, and so bring another about in the same instant.
void Engine::run_events(const Simulation& owner) {
  do {
    conditions_.take_passages(event_queue_);
    while (const std::optional<EventQueue::Entry> edge = load_queue_.take(time())) switch_load(edge->index);
    world_.review();
    settle(owner);
    if (world_.flying().empty()) return;
    while (const std::optional<EventQueue::Entry> entry = event_queue_.take(time())) run_event(*entry, owner);
    world_.resume_watches();
  } while (world_.has_passage() || !earlier(time(), world_.next_review()));
}

void Engine::run_event(const EventQueue::Entry& entry, const Simulation& owner) {
  const Event& event = scenario_.events[entry.index];
  const std::string place = place_of_action(scenario_, entry.index);
  for (const std::size_t body : bodies_named(event.action, world_.assembly(), place)) {
    if (world_.is_flying(body)) continue;
    return warn(place, fmt::format("left out at t = {} s, because {} has reached the surface", time(),
                                   world_.assembly().quoted_name(body)));
  }
  const auto* condition = std::get_if<Condition>(&event.when);
  if (condition != nullptr && (condition->repeat || is_commanded(event)) && ++repeats_ > limits::repeated_events) {
    fail(place, fmt::format("conditions have repeated more than the limit of {} times", limits::repeated_events));
  }
  if (const auto* attach = std::get_if<Attach>(&event.action);
      attach != nullptr && condition != nullptr && !attach->envelope) {
    // Several times what any docking mechanism takes.
    constexpr double crash = 2;
    if (const double speed = meeting_motion(world_, *attach, place).velocity.norm(); speed > crash) {
      warn_once(
          {"", place,
           fmt::format("at t = {:g} s the bodies meet at {:.3g} m/s, and are joined all the same; an 'envelope' says "
                       "what can be captured",
                       time(), speed)});
    }
  }
  try {
    perform_action(event.action, place, &entry, owner);
  } catch (const Error& error) {
    if (failure_) throw;
    const std::vector<std::size_t> named = bodies_named(event.action, world_.assembly(), place);
    if (std::any_of(events_.begin(), events_.end(),
                    [&](const EventReport& past) { return is_miss_of(past, named, world_.assembly()); })) {
      return warn_once(
          {"", place, fmt::format("left out at t = {} s, after a capture was missed: {}", time(), error.reason())});
    }
    fail(error.place().empty() ? place : error.place(), error.reason());
  }
}

EventReport Engine::perform_action(const Action& action, const std::string& place, const EventQueue::Entry* entry,
                                   const Simulation& owner) {
  // So that observers see the very state that the action starts from, and not the dense output's.
  for (const std::size_t body : bodies_named(action, world_.assembly(), place)) world_.disturb(body);
  announce_events(owner);
  EventReport report = perform(world_, action, place);
  if (report.kind == "miss") {
    warn_once({"", place + "/envelope", fmt::format("at t = {:g} s {}", time(), report.summary)});
  } else if (entry != nullptr) {
    const Event& event = scenario_.events[entry->index];
    report.index = entry->index;
    report.name = event.name;
    report.direction = entry->direction;
    const auto* condition = std::get_if<Condition>(&event.when);
    if (condition != nullptr && std::holds_alternative<Record>(action)) {
      report.summary = passage_in_words(*condition, entry->direction);
    }
  }
  stopping_ = stopping_ || std::holds_alternative<Stop>(action);

  // About what the widest docking mechanisms can capture.
  constexpr double far_gap = 0.25, far_turn = std::numbers::pi / 18;
  if (report.gap > far_gap || report.misalignment > far_turn) {
    warn(place, fmt::format("at t = {} s the child jumps {:.3g} m and turns {:.3g} deg to {}; they were not in contact",
                            time(), *report.gap, *report.misalignment * 180 / std::numbers::pi, report.summary));
  }
  if (const auto* hold = std::get_if<Hold>(&action); hold != nullptr && hold->frame == WorldFrame::planet_fixed) {
    warn_of_distant_frame(report.trees[0].root, place);
  }
  publish(report, owner);
  settle(owner);
  return report;
}

void Engine::announce_events(const Simulation& owner) {
  if (last_events_ == time()) return;
  for (Observer* observer : observers_) observer->before_events(owner);
}

void Engine::publish(EventReport& report, const Simulation& owner) {
  if (!report.trees.empty() && report.kind != "surface") {
    const std::optional<CelestialBody> center =
        world_.tree(report.trees.back().root, report.time).environment().center();
    if (center != scenario_.environment.central_body) report.center = center;
  }
  last_events_ = report.time;
  events_.push_back(report);
  for (Observer* observer : observers_) observer->on_event(report, owner);
}

void Engine::sample(std::optional<Island::Landing> landing) {
  const double at = landing ? landing->time : time();
  if (same_time(at, last_sample_)) return;
  if (!landing) last_sample_ = at;
  if (world_.environment().has_air()) {
    for (const std::size_t root :
         landing ? std::span<const std::size_t>(&landing->root, 1) : std::span(world_.flying())) {
      if (const std::optional<Warning> warning = thick_air_warning(world_, root, at)) warn_once(*warning);
    }
  }
  if (observers_.empty()) return;
  const auto take = [&](std::size_t body) {
    if (!sampler_.has(body)) return;
    const Sample row = sampler_.sample(body, at);
    for (Observer* observer : observers_) observer->on_sample(row);
  };
  if (landing) {
    std::vector<std::size_t> bodies = world_.assembly().below(landing->root);
    std::sort(bodies.begin(), bodies.end());
    std::for_each(bodies.begin(), bodies.end(), take);
    return;
  }
  for (const std::size_t body : sampler_.bodies()) {
    if (world_.is_flying(body)) take(body);
  }
}

void Engine::finish() {
  finished_ = true;
  drift_ = world_.drift();
  clearances_.finish();
  constexpr double visible_drift = 1e-4;
  if (drift_ && std::max(drift_->angular_momentum, drift_->energy) > visible_drift) {
    warn("/integrator",
         fmt::format("with no torque acting, spin energy drifted by {:.2g}% and angular momentum by {:.2g}%; "
                     "take a shorter step or a better method",
                     100 * drift_->energy, 100 * drift_->angular_momentum));
  }
  for (Warning& unmet : conditions_.finish()) warn(std::move(unmet.place), std::move(unmet.reason));
  while (const std::optional<EventQueue::Entry> entry = event_queue_.take(std::numeric_limits<double>::max())) {
    const auto* planned = std::get_if<double>(&scenario_.events[entry->index].when);
    if (planned != nullptr && earlier(*scenario_.duration, *planned)) continue;  // Said before the run.
    warn(fmt::format("/events/{}", entry->index), fmt::format("the run ended at t = {} s, before this event", time()));
  }
}

void Engine::fail(const std::string& place, const std::string& reason) {
  failure_ = Error(Error::Kind::run, scenario_.source, place, fmt::format("at t = {} s: {}", time(), reason));
  throw Error(*failure_);
}

void Engine::warn(std::string place, std::string reason) {
  warnings_.push_back({scenario_.source, std::move(place), std::move(reason)});
}

/// Unless that place already has a warning that starts with the same two words.
void Engine::warn_once(const Warning& warning) {
  const std::string_view reason = warning.reason, opening = reason.substr(0, reason.find(' ', reason.find(' ') + 1));
  const auto is_alike = [&](const Warning& other) {
    return other.place == warning.place && other.reason.starts_with(opening);
  };
  if (std::none_of(warnings_.begin(), warnings_.end(), is_alike)) warn(warning.place, warning.reason);
}

World& Engine::world_to_change() {
  if (failure_) throw Error(*failure_);
  return world_;
}

EventReport Engine::apply(const Action& action, Simulation& owner) {
  if (calling_ != nullptr && calling_->spec().delay > 0) {
    throw Error::input(
        "", "",
        "an action cannot wait for a controller's delay; make it an event whose 'when' is \"commanded\", "
        "and trigger that");
  }
  for (const std::size_t body : bodies_named(action, world_to_change().assembly(), "")) {
    if (!world_.is_flying(body))
      throw Error::input("", "", world_.assembly().quoted_name(body) + " has reached the surface");
  }
  require_center_can_switch(action, scenario_.environment, "");
  EventReport report = perform_action(action, "", nullptr, owner);
  if (stopping_ && !in_instant_) do_what_is_due(owner);
  return report;
}

std::size_t Engine::add_load(const Load& load) {
  Loads::Shared& loads = world_to_change().elements().of<Loads>();
  const std::size_t index = loads.add(load, "");
  if (!world_.is_flying(loads[index].body)) return index;
  loads[index].on = !earlier(time(), load.start) && earlier(time(), load.stop);
  schedule_edges(index);
  world_.regroup(loads[index].body);
  return index;
}

void Engine::set_load(std::size_t load, const Vector3d& force, const Vector3d& torque, Simulation& owner) {
  Loads::Shared& loads = world_to_change().elements().of<Loads>();
  loads.check(load, force, torque);
  if (is_calling()) {
    return command({Command::Kind::load, loads[load].body, load, (JointVector() << force, torque).finished()}, owner);
  }
  world_.touch(loads[load].body);
  loads[load].force = force;
  loads[load].torque = torque;
}

void Engine::add_controller(double period, Controller controller) {
  if (!controller || !(period > 0) || !std::isfinite(period) || *scenario_.duration / period > limits::steps) {
    throw Error::input("", "",
                       fmt::format("a controller needs a function and a period, not {} s, that is finite and gives at "
                                   "most {:g} calls",
                                   period, limits::steps));
  }
  for (const std::size_t root : world_to_change().flying()) world_.disturb(root);
  tickers_.push_back({std::move(controller), time(), period});
}

}  // namespace berth::detail
