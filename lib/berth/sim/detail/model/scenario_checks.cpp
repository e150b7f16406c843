#include <algorithm>
#include <unordered_map>

#include <fmt/core.h>

#include <berth/mechanism/detail/spec_checks.hpp>
#include <berth/sim/detail/clock.hpp>
#include <berth/sim/detail/events/capture.hpp>
#include <berth/sim/detail/inertia_checks.hpp>
#include <berth/sim/detail/model/actions.hpp>
#include <berth/sim/detail/model/avionics_checks.hpp>
#include <berth/sim/detail/model/centers.hpp>
#include <berth/sim/detail/model/scenario_checks.hpp>
#include <berth/support/detail/limits.hpp>
#include <berth/support/detail/words.hpp>

namespace berth::detail {
namespace {

template <class... Terms>
void require_value(bool holds, double value, std::string_view place, fmt::format_string<Terms...> rule,
                   Terms&&... terms) {
  if (holds) return;
  throw Error::input("", std::string(place),
                     fmt::format("{} {}", value, fmt::format(rule, std::forward<Terms>(terms)...)));
}

void require_frame(WorldFrame frame, const std::string& place, Environment& environment) {
  if (frame != WorldFrame::planet_fixed) return;
  require_planet_for(place, environment);
  environment.require_planet_frame();
}

void require_frames(const StartState& state, const std::string& place, Environment& environment) {
  if (state.center) environment.require_body(*state.center, place + "/center");
  if (state.geodetic) require_frame(WorldFrame::planet_fixed, place + "/geodetic", environment);
  if (state.orbit) require_planet_for(place + "/orbit", environment);
  require_frame(state.frame, place + "/frame", environment);
  require_frame(state.attitude_frame, place + "/attitude_frame", environment);
  require_frame(state.rate_frame, place + "/rate_frame", environment);
  if (state.orbit || state.geodetic) return;
  if (state.relative_to.empty() && state.frame == WorldFrame::lvlh) {
    throw Error::input("", place + "/frame", "'lvlh' needs 'relative_to', the body whose LVLH frame it is");
  }
  if (!state.relative_to.empty() && state.frame == WorldFrame::planet_fixed) {
    throw Error::input("", place + "/frame", "beside 'relative_to' this must be 'lvlh' or 'inertial'");
  }
}

void check_stepping(const Scenario& scenario, std::vector<Warning>& warnings) {
  const IntegratorSpec& integrator = scenario.integrator;
  const double duration = *scenario.duration, every = sample_interval(scenario);
  const auto require_few = [&](double interval, double most, const char* place, const char* what) {
    require_value(interval > 0, interval, place, "must be greater than zero");
    require_value(duration / interval <= most, interval, place, "s makes {:.3g} {} in {} s, and the limit is {:g}",
                  duration / interval, what, duration, most);
  };
  if (integrator.method == IntegratorSpec::Method::adaptive) {
    // Rounding in the error estimate itself is a few epsilon.
    require_value(integrator.tolerance >= 1e-15 && integrator.tolerance < 1, integrator.tolerance,
                  "/integrator/tolerance", "must be at least 1e-15 and less than 1");
    require_few(integrator.max_step, limits::steps, "/integrator/max_step", "steps");
  } else {
    require_value(std::isfinite(integrator.step), integrator.step, "/integrator/step", "must be finite");
    require_few(integrator.step, limits::steps, "/integrator/step", "steps");
    if (earlier(every, integrator.step) && every < duration) {
      warnings.push_back({"", "/integrator/step",
                          fmt::format("{} s is longer than the {} s between samples, and a step ends on every sample",
                                      integrator.step, every)});
    }
  }
  require_value(std::isfinite(every), every, "/output/every", "must be finite");
  require_few(every, limits::samples, "/output/every", "samples");
}

void check_names(const Assembly& assembly) {
  std::unordered_map<std::string, std::size_t> by_lower_case;
  for (std::size_t body = 0; body < assembly.size(); ++body) {
    const std::string& name = assembly.spec(body).name;
    const auto refuse = [&](const std::string& rule) {
      throw Error::input("", assembly.place_of(body) + "/name", in_quotes(name) + " " + rule);
    };
    if (name.empty() || name.size() > limits::name_bytes)
      refuse(fmt::format("must have 1 to {} bytes", limits::name_bytes));
    if (!is_printable(name)) refuse("must have no tabs, line ends or other control characters");
    const auto [other, is_new] = by_lower_case.emplace(folded_case(name), body);
    if (!is_new) {
      refuse(fmt::format("differs from {} only in case, so on many disks the two would share one results file",
                         assembly.quoted_name(other->second)));
    }
  }
}

void check_surface(const std::optional<Surface>& surface, const std::string& place) {
  if (!surface) return;
  const double product = surface->coefficient * surface->area;
  if (surface->coefficient >= 0 && surface->area >= 0 && std::isfinite(product)) return;
  throw Error::input("", place, "the coefficient and the area must be finite and not negative");
}

void check_body(const Assembly& assembly, std::size_t index, Environment& environment, std::vector<Warning>& warnings) {
  const BodySpec& body = assembly.spec(index);
  const std::string place = assembly.place_of(index);
  if (const std::optional<std::string> unreal = triangle_inequality_warning(body.properties.inertia)) {
    warnings.push_back({"", place + "/inertia", in_quotes(body.name) + ": " + *unreal});
  }
  if (!body.attach) assembly.require_can_fly(index, place);
  if (body.attach && (body.attach->keep_pose || body.attach->envelope)) {
    throw Error::input("", place + "/attach", "only the 'attach' of an event can have 'keep_pose' or an 'envelope'");
  }
  check_surface(body.drag, place + "/drag");
  check_surface(body.radiation, place + "/radiation");
  if (body.drag && !environment.has_air()) {
    warnings.push_back({"", place + "/drag", "the 'environment' has no 'atmosphere', so there is no drag"});
  }
  if (body.radiation) {
    require_planet_for(place + "/radiation", environment);
    environment.require_sun();
  }
  if (body.held) require_frame(*body.held, place + "/attach/to_frame", environment);
  if (body.equipment.hold && body.equipment.hold->frame == AttitudeHoldSpec::Frame::lvlh) {
    require_planet_for(place + "/attitude_hold/frame", environment);
  }
  check_avionics(assembly, index, environment, warnings);
  if (!body.state) return;
  require_frames(*body.state, place + "/state", environment);
  const double time = body.state->time, duration = *assembly.scenario().duration;
  require_value(time >= 0 && time <= duration, time, place + "/state/time", "must be from 0 to the duration, {} s",
                duration);
}

/// A surface acts only while its body is a root, which one that starts attached becomes only by a detach.
void warn_of_idle_surfaces(const Scenario& scenario, const Assembly& assembly, std::vector<Warning>& warnings) {
  std::vector<bool> may_be_cut(assembly.size()), may_join(assembly.size());
  bool any_cut_unnamed = false;
  for (const Event& event : scenario.events) {
    if (const auto* attach = std::get_if<Attach>(&event.action)) {
      may_join[assembly.root(assembly.find(attach->body, ""))] = true;
    } else if (const auto* detach = std::get_if<Detach>(&event.action)) {
      may_be_cut[assembly.find(detach->body, "")] = true;
      any_cut_unnamed = any_cut_unnamed || !detach->from.empty();
    }
  }
  for (std::size_t body = 0; body < assembly.size(); ++body) {
    const BodySpec& spec = assembly.spec(body);
    const bool always = spec.attach && !may_be_cut[body] && !any_cut_unnamed;
    if (!always && !may_join[body]) continue;
    for (const auto& [key, surface] : {std::pair("drag", &spec.drag), std::pair("radiation", &spec.radiation)}) {
      if (!*surface) continue;
      warnings.push_back(
          {"", fmt::format("{}/{}", assembly.place_of(body), key),
           fmt::format("only the root's '{}' acts for a tree, so that of {} {}; give it 'surfaces', which "
                       "act wherever it is attached",
                       key, in_quotes(spec.name), always ? "never does" : "stops when it is attached")});
    }
  }
}

/// Marks the bodies whose trees a condition may change, since what is possible for them depends on the motion.
std::vector<bool> unpredictable_bodies(const Scenario& scenario, const Assembly& assembly) {
  std::vector<std::size_t> group(assembly.size());
  for (std::size_t body = 0; body < group.size(); ++body) group[body] = assembly.root(body);
  const auto leader = [&](std::size_t body) {
    while (group[body] != body) body = group[body] = group[group[body]];
    return body;
  };
  std::vector<std::size_t> conditional;
  for (std::size_t i = 0; i < scenario.events.size(); ++i) {
    const Event& event = scenario.events[i];
    const std::vector<std::size_t> named = bodies_named(event.action, assembly, place_of_action(scenario, i));
    for (const std::size_t body : named) group[leader(body)] = leader(named[0]);
    const bool restructures = changes_tree(event.action) || std::holds_alternative<Hold>(event.action) ||
                              std::holds_alternative<Lock>(event.action) ||
                              std::holds_alternative<Unlock>(event.action);
    const auto* attach = std::get_if<Attach>(&event.action);
    const bool may_miss = attach != nullptr && attach->envelope;
    if (restructures && (may_miss || std::holds_alternative<Condition>(event.when))) conditional.push_back(named[0]);
  }
  std::vector<bool> marked(assembly.size());
  for (const std::size_t body : conditional) marked[leader(body)] = true;
  for (std::size_t body = 0; body < marked.size(); ++body) marked[body] = marked[leader(body)];
  return marked;
}

/// Does the timed events on a copy of the tree.
void rehearse(const Scenario& scenario, Assembly assembly) {
  const std::vector<bool> unpredictable = unpredictable_bodies(scenario, assembly);
  const bool draws_on_tanks = std::any_of(scenario.bodies.begin(), scenario.bodies.end(), [](const BodySpec& body) {
    const std::vector<ThrusterSpec>& thrusters = body.equipment.thrusters;
    return std::any_of(thrusters.begin(), thrusters.end(), [](const ThrusterSpec& one) { return !one.tank.empty(); });
  });
  for (const std::size_t event : timed_events(scenario)) {
    const Action& action = scenario.events[event].action;
    const std::string place = place_of_action(scenario, event);
    const std::vector<std::size_t> named = bodies_named(action, assembly, place);
    if (named.empty() || unpredictable[named[0]]) continue;
    const auto* change = std::get_if<DeltaV>(&action);
    // What thrusters leave in the tanks is not known until they have fired.
    assembly.apply(change != nullptr && draws_on_tanks ? DeltaV{change->body, change->velocity} : action, place, true);
  }
}

void check_events(const Scenario& scenario, const Assembly& assembly, Environment& environment,
                  std::vector<Warning>& warnings) {
  for (std::size_t i = 0; i < scenario.events.size(); ++i) {
    const Event& event = scenario.events[i];
    const std::string place = fmt::format("/events/{}", i);
    require_environment_for(event.action, place_of_action(scenario, i), environment);
    check_avionics_action(event.action, assembly, environment, place_of_action(scenario, i));
    require_center_can_switch(event.action, scenario.environment, place_of_action(scenario, i));
    if (const auto* attach = std::get_if<Attach>(&event.action)) check_capture(*attach, place_of_action(scenario, i));
    if (std::holds_alternative<Condition>(event.when)) continue;
    const double time = std::get<double>(event.when);
    require_value(time >= 0 && std::isfinite(time), time, place + "/at", "must be finite and not negative");
    check_motion_begins(event.action, time, place_of_action(scenario, i));
    if (earlier(*scenario.duration, time)) {
      warnings.push_back({"", place + "/at",
                          fmt::format("{} s is after the end of the run, {} s, so this event does not happen", time,
                                      *scenario.duration)});
    }
  }
  if (!scenario.events.empty()) rehearse(scenario, assembly);
}

}  // namespace

void require_planet_for(const std::string& place, const Environment& environment) {
  if (!environment.has_planet()) throw Error::input("", place, "this needs a 'central_body' in the 'environment'");
}

double checked_duration(const Scenario& scenario) {
  if (!scenario.duration) throw Error::input("", "/duration", "the key 'duration' is required to run");
  require_value(*scenario.duration >= 0 && *scenario.duration <= limits::duration, *scenario.duration, "/duration",
                "must be from 0 to {:g} s", limits::duration);
  return *scenario.duration;
}

double sample_interval(const Scenario& scenario) {
  if (scenario.output.every) return *scenario.output.every;
  const double interval = *scenario.duration > 0 ? *scenario.duration / 1000 : 1, step = scenario.integrator.step;
  // A whole number of steps, so that sampling does not cut them.
  const bool on_grid = scenario.integrator.method != IntegratorSpec::Method::adaptive && step > 0 && step < interval;
  return on_grid ? std::round(interval / step) * step : interval;
}

void check_motion_begins(const Action& action, double time, const std::string& place) {
  if (const auto* attach = std::get_if<Attach>(&action))
    check_waypoints_follow(attach->joint.motion, time, place + "/joint");
  if (const auto* drive = std::get_if<Drive>(&action)) check_waypoints_follow(drive->motion, time, place);
}

void require_environment_for(const Action& action, const std::string& place, Environment& environment) {
  if (const auto* change = std::get_if<HoldAttitude>(&action);
      change != nullptr && change->hold.frame == AttitudeHoldSpec::Frame::lvlh) {
    require_planet_for(place + "/frame", environment);
  }
  if (const auto* change = std::get_if<SetState>(&action)) require_frames(change->state, place, environment);
  if (const auto* change = std::get_if<SwitchCenter>(&action)) environment.require_body(change->to, place + "/to");
  if (const auto* hold = std::get_if<Hold>(&action)) require_frame(hold->frame, place + "/to_frame", environment);
  if (const auto* change = std::get_if<DeltaV>(&action); change != nullptr && change->axes) {
    require_frame(*change->axes, place + "/axes", environment);
    if (change->axes == WorldFrame::lvlh) require_planet_for(place + "/axes", environment);
  }
}

void check_scenario(const Scenario& scenario, const Assembly& assembly, Environment& environment,
                    std::vector<Warning>& warnings) {
  if (scenario.bodies.empty()) throw Error::input("", "/bodies", "a scenario needs at least one body");
  check_stepping(scenario, warnings);
  check_names(assembly);
  check_avionics_names(assembly);
  for (std::size_t body = 0; body < assembly.size(); ++body) check_body(assembly, body, environment, warnings);
  check_events(scenario, assembly, environment, warnings);
  warn_of_idle_surfaces(scenario, assembly, warnings);
  check_centers(scenario, environment, warnings);
}

}  // namespace berth::detail
