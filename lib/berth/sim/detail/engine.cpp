#include <algorithm>
#include <numbers>

#include <fmt/core.h>

#include <berth/sim/detail/actions.hpp>
#include <berth/sim/detail/engine.hpp>
#include <berth/sim/detail/scenario_checks.hpp>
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

}  // namespace

Engine::Engine(Scenario scenario)
    : scenario_(std::move(scenario)),
      world_(scenario_, warnings_),
      conditions_(scenario_, world_),
      sampler_(scenario_, world_),
      sample_interval_(sample_interval(scenario_)) {
  for (Warning& warning : warnings_) {
    if (warning.file.empty()) warning.file = scenario_.source;
  }
  for (const std::size_t event : timed_events(scenario_))
    event_agenda_.add(std::get<double>(scenario_.events[event].when), event);
  for (std::size_t load = 0; load < scenario_.loads.size(); ++load) schedule_edges(load);
  world_.take_up_loads();
}

void Engine::schedule_edges(std::size_t load) {
  const AppliedLoad& applied = world_.surroundings().loads[load];
  for (const double edge : {applied.start, applied.stop}) {
    if (earlier(now_, edge) && edge != never) load_agenda_.add(edge, load);
  }
  if (!earlier(now_, applied.start)) world_.switch_load(load, now_);
}

double Engine::next_stop() const {
  // Of times a rounding error apart, one that was typed is kept before one that was counted.
  double stop = *scenario_.duration;
  const auto consider = [&](double time) { stop = earlier(time, stop) ? time : stop; };
  consider(event_agenda_.next());
  consider(load_agenda_.next());
  consider(world_.next_edge());
  consider(conditions_.next_arming(now_));
  consider(static_cast<double>(samples_taken_) * sample_interval_);
  for (const Ticker& ticker : tickers_) consider(ticker.next());
  return stop;
}

void Engine::advance_to(double time, Simulation& owner) {
  if (advancing_) throw Error::input("", "", "a simulation cannot be advanced by its own controller or observer");
  if (failure_) throw Error(*failure_);
  if (std::isnan(time) || earlier(time, now_) || earlier(*scenario_.duration, time)) {
    throw Error::input("", "",
                       fmt::format("cannot advance to {} s: the time must be from now, {} s, to the duration, {} s",
                                   time, now_, *scenario_.duration));
  }
  const Raised advancing(advancing_);
  do_what_is_due(owner);
  while (!finished_ && earlier(now_, time)) {
    move_towards(time);
    do_what_is_due(owner);
    for (Observer* observer : observers_) observer->on_progress(owner);
  }
}

double Engine::next_pause(double limit, int spare_steps) {
  double reach = conditions_.quiet_until();
  if (!is_watching()) {
    reach = world_.step_laggards(now_, limit, spare_steps);
  } else if (!earlier(now_, reach)) {
    conditions_.scan(now_, world_.step_laggards(now_, limit, 0));
    reach = conditions_.quiet_until();
  }
  return earlier(reach, limit) ? reach : limit;
}

void Engine::move_towards(double time) {
  // Enough that pausing costs nothing, and few enough that observers hear of progress many times a second.
  constexpr int steps_between_pauses = 2048;
  const double limit = next_stop();
  try {
    double reach = next_pause(limit, steps_between_pauses);
    if (earlier(time, reach)) reach = time;
    world_.run(reach, limit);
    now_ = reach;
  } catch (const std::exception& error) {
    // The trees are no longer at one time, so nothing can follow.
    failure_ = Error::run(error.what()).in_file(scenario_.source);
    if (dynamic_cast<const Error*>(&error) == nullptr) throw;
    throw Error(*failure_);
  }
}

void Engine::do_what_is_due(Simulation& owner) {
  if (finished_) return;
  const Raised in_instant(in_instant_);
  report_landings(owner);
  if (world_.flying().empty()) return finish();

  passages_.clear();
  conditions_.take_passages(now_, passages_);
  if (!passages_.empty()) world_.cut(now_);
  for (const std::size_t event : passages_) {
    event_agenda_.add(now_ + std::get<Condition>(scenario_.events[event].when).delay, event);
  }
  while (const std::optional<std::size_t> load = load_agenda_.take(now_)) world_.switch_load(*load, now_);
  world_.take_up_loads();
  resume_mechanisms(owner);
  while (const std::optional<std::size_t> event = event_agenda_.take(now_)) run_event(*event, owner);
  // NOLINTNEXTLINE(modernize-loop-convert): a controller may add another.
  for (std::size_t i = 0; i < tickers_.size(); ++i) {
    if (earlier(now_, tickers_[i].next())) continue;
    ++tickers_[i].count;
    tickers_[i].controller(owner);
  }
  resume_mechanisms(owner);

  const bool ending = stopping_ || !earlier(now_, *scenario_.duration);
  const bool sample_due = !earlier(now_, static_cast<double>(samples_taken_) * sample_interval_);
  if (sample_due) ++samples_taken_;
  if (sample_due || ending) sample();
  if (ending) finish();
}

void Engine::report_landings(const Simulation& owner) {
  while (const std::optional<std::size_t> root = world_.take_landing(now_)) {
    Flight& flight = world_.flight(*root);
    const double time = *flight.landing();
    const Totals totals = flight.totals(time);
    if (world_.flying().empty()) now_ = time;
    publish({.time = time,
             .kind = "surface",
             .summary = world_.assembly().spec(*root).name + " reaches the surface, which ends its flight",
             .trees = {{*root, totals.mass}},
             .before = totals,
             .after = totals},
            owner);
    sample(root);
  }
}

void Engine::run_event(std::size_t event, const Simulation& owner) {
  const Action& action = scenario_.events[event].action;
  const std::string place = place_of_action(scenario_, event);
  for (const std::size_t body : bodies_named(action, world_.assembly(), place)) {
    if (world_.is_flying(body)) continue;
    return warn(place, fmt::format("left out at t = {} s, because {} has reached the surface", now_,
                                   world_.assembly().quoted_name(body)));
  }
  try {
    if (events_.size() >= scenario_.events.size() + limits::repeated_events) {
      throw Error::input(
          "", place, fmt::format("conditions have repeated more than the limit of {} times", limits::repeated_events));
    }
    perform(action, place, event, owner);
  } catch (const Error& error) {
    failure_ = Error(Error::Kind::run, scenario_.source, error.place().empty() ? place : error.place(),
                     fmt::format("at t = {} s: {}", now_, error.reason()));
    throw Error(*failure_);
  }
}

EventReport Engine::perform(const Action& action, const std::string& place, std::optional<std::size_t> event,
                            const Simulation& owner) {
  if (last_events_ != now_) {
    for (Observer* observer : observers_) observer->before_events(owner);
  }
  for (const std::size_t body : bodies_named(action, world_.assembly(), place)) note_drift(body);
  EventReport report = world_.apply(action, place, now_);
  last_events_ = now_;
  report.index = event;
  if (event) report.name = scenario_.events[*event].name;
  stopping_ = stopping_ || std::holds_alternative<Stop>(action);

  // About what the widest docking mechanisms can capture.
  constexpr double far_gap = 0.25, far_turn = std::numbers::pi / 18;
  if (report.gap > far_gap || report.misalignment > far_turn) {
    warn(place, fmt::format("at t = {} s the child jumps {:.3g} m and turns {:.3g} deg to {}; they were not in contact",
                            now_, *report.gap, *report.misalignment * 180 / std::numbers::pi, report.summary));
  }
  publish(report, owner);
  advise_on_step(report);
  resume_mechanisms(owner);
  return report;
}

void Engine::advise_on_step(const EventReport& report) {
  for (const EventReport::Tree& tree : report.trees) {
    const std::optional<World::StepAdvice> advice = world_.step_advice(tree.root, sample_interval_, now_);
    if (!advice) continue;
    if (advice->unstable) {
      failure_ = Error(Error::Kind::run, scenario_.source, "/integrator/step",
                       fmt::format("from t = {} s, {}", now_, advice->text));
      throw Error(*failure_);
    }
    const auto is_of_step = [](const Warning& warning) { return warning.reason.starts_with("a step of"); };
    if (std::none_of(warnings_.begin(), warnings_.end(), is_of_step)) warn("/integrator/step", advice->text);
  }
}

void Engine::resume_mechanisms(const Simulation& owner) {
  std::vector<EventReport> reports;
  try {
    if (world_.has_impact_due(now_) && last_events_ != now_) {
      for (Observer* observer : observers_) observer->before_events(owner);
      last_events_ = now_;
    }
    world_.resume_mechanisms(now_, reports);
    if (!reports.empty() && events_.size() >= scenario_.events.size() + limits::repeated_events) {
      throw Error::run(fmt::format("joints have met their limits more than {} times; lower a 'restitution'",
                                   limits::repeated_events));
    }
  } catch (const Error& error) {
    failure_ = Error::run(fmt::format("at t = {} s: {}", now_, error.reason())).in_file(scenario_.source);
    throw Error(*failure_);
  }
  for (const EventReport& report : reports) publish(report, owner);
}

void Engine::publish(const EventReport& report, const Simulation& owner) {
  events_.push_back(report);
  for (Observer* observer : observers_) observer->on_event(report, owner);
}

void Engine::sample(std::optional<std::size_t> only_root) {
  const double time = only_root ? *world_.flight(*only_root).landing() : now_;
  if (same_time(time, last_sample_)) return;
  if (!only_root) last_sample_ = time;
  if (observers_.empty()) return;
  for (const std::size_t body : sampler_.bodies()) {
    if (only_root ? world_.assembly().root(body) != *only_root : !world_.is_flying(body)) continue;
    const Sample row = sampler_.sample(body, time);
    for (Observer* observer : observers_) observer->on_sample(row);
  }
}

void Engine::note_drift(std::size_t body) {
  const std::optional<Drift> drift = world_.flight(body).drift(now_);
  if (!drift) return;
  const Drift worst = drift_.value_or(Drift{});
  drift_ = {std::max(worst.angular_momentum, drift->angular_momentum), std::max(worst.energy, drift->energy)};
}

void Engine::finish() {
  finished_ = true;
  for (const std::size_t root : world_.flying()) note_drift(root);
  constexpr double visible_drift = 1e-4;
  if (drift_ && std::max(drift_->angular_momentum, drift_->energy) > visible_drift) {
    warn("/integrator",
         fmt::format("with no torque acting, spin energy drifted by {:.2g}% and angular momentum by {:.2g}%; "
                     "take a shorter step or a better method",
                     100 * drift_->energy, 100 * drift_->angular_momentum));
  }
  for (const std::size_t event : conditions_.unmet()) {
    warn(fmt::format("/events/{}/when", event), "the condition was never met, so this event did not happen");
  }
  while (const std::optional<std::size_t> event = event_agenda_.take(std::numeric_limits<double>::max())) {
    const auto* planned = std::get_if<double>(&scenario_.events[*event].when);
    if (planned != nullptr && earlier(*scenario_.duration, *planned)) continue;  // Said before the run.
    warn(fmt::format("/events/{}", *event), fmt::format("the run ended at t = {} s, before this event", now_));
  }
}

void Engine::warn(std::string place, std::string reason) {
  warnings_.push_back({scenario_.source, std::move(place), std::move(reason)});
}

World& Engine::world_to_change() {
  if (failure_) throw Error(*failure_);
  conditions_.rewind(now_);
  world_.cut(now_);
  return world_;
}

EventReport Engine::apply(const Action& action, Simulation& owner) {
  for (const std::size_t body : bodies_named(action, world_.assembly(), "")) {
    if (!world_.is_flying(body))
      throw Error::input("", "", world_.assembly().quoted_name(body) + " has reached the surface");
  }
  world_to_change();
  EventReport report = perform(action, "", std::nullopt, owner);
  if (stopping_ && !in_instant_) do_what_is_due(owner);
  return report;
}

std::size_t Engine::add_load(const Load& load) {
  const std::size_t index = world_to_change().add_load(load, "");
  schedule_edges(index);
  world_.take_up_loads();
  return index;
}

void Engine::add_controller(double period, Controller controller) {
  if (!controller || !(period > 0) || !std::isfinite(period) || *scenario_.duration / period > limits::steps) {
    throw Error::input("", "",
                       fmt::format("a controller needs a function and a period, not {} s, that is finite and gives at "
                                   "most {:g} calls",
                                   period, limits::steps));
  }
  world_to_change();
  tickers_.push_back({std::move(controller), now_, period});
}

}  // namespace berth::detail
