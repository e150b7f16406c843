#include <algorithm>

#include <fmt/core.h>

#include <berth/environment/detail/celestial_bodies.hpp>
#include <berth/sim/detail/clock.hpp>
#include <berth/sim/detail/model/actions.hpp>
#include <berth/sim/detail/model/avionics_checks.hpp>

namespace berth::detail {
namespace {

struct ActionWords {
  std::string_view kind;
  std::string summary;
};

ActionWords words_for(const Attach& attach) {
  return {"attach", fmt::format("attach {} to {}", attach.body, attach.to)};
}
ActionWords words_for(const Hold& hold) {
  return {"attach", fmt::format("hold {} in the {} frame", hold.body,
                                hold.frame == WorldFrame::inertial ? "inertial" : "planet's")};
}
ActionWords words_for(const Detach& detach) {
  return {"detach", "detach " + detach.body + (detach.from.empty() ? "" : " from " + detach.from)};
}
ActionWords words_for(const Move& move) { return {"move", "move " + move.body}; }
ActionWords words_for(const SetMass& change) { return {"set_mass", "set the mass of " + change.body}; }
ActionWords words_for(const DeltaV& change) {
  return {"delta_v", fmt::format("change the velocity of {} by {:g} m/s", change.body, change.velocity.norm())};
}
ActionWords words_for(const Stop& /*stop*/) { return {"stop", "stop the run"}; }
ActionWords words_for(const Lock& lock) { return {"lock", "lock the joint of " + lock.body}; }
ActionWords words_for(const Unlock& unlock) { return {"unlock", "unlock the joint of " + unlock.body}; }
ActionWords words_for(const Drive& drive) { return {"drive", "drive the joint of " + drive.body}; }
ActionWords words_for(const Throttle& throttle) {
  return {"throttle", fmt::format("throttle {} to {:g}", throttle.thruster, throttle.value)};
}
ActionWords words_for(const Gimbal& gimbal) {
  return {"gimbal", fmt::format("gimbal {} to [{:g}, {:g}] rad", gimbal.thruster, gimbal.angles[0], gimbal.angles[1])};
}
ActionWords words_for(const DriveWheel& drive) {
  return {"drive_wheel", fmt::format("drive {} with {:g} N*m", drive.wheel, drive.torque)};
}
ActionWords words_for(const HoldAttitude& change) { return {"attitude_hold", "hold the attitude of " + change.body}; }
ActionWords words_for(const Record& /*record*/) { return {"record", "record"}; }
ActionWords words_for(const Cut& cut) { return {"cut", "cut " + cut.connector}; }
ActionWords words_for(const SwitchCenter& change) {
  return {"switch_center", fmt::format("switch the centre of {} to {}", change.body, constants_of(change.to).name)};
}
ActionWords words_for(const SetState& change) { return {"set_state", "set the state of " + change.body}; }
ActionWords words_for(const DriveTorquer& drive) {
  return {"drive_torquer", fmt::format("drive {} with {:g} A*m2", drive.torquer, drive.dipole)};
}
ActionWords words_for(const FireJets& fire) {
  return {"fire_jets",
          fmt::format("ask the jets of {} for {:g} N and {:g} N*m", fire.body, fire.force.norm(), fire.torque.norm())};
}
ActionWords words_for(const SwitchLaw& change) {
  return {"switch_law", fmt::format("switch {} {}", change.law, change.on ? "on" : "off")};
}

}  // namespace

std::string_view kind_of(const Action& action) {
  const auto kind = [](const auto& what) {
    static const std::string_view of_its_type = words_for(what).kind;
    return of_its_type;
  };
  return std::visit(kind, action);
}

std::string summary_of(const Action& action) {
  return std::visit([](const auto& what) { return words_for(what).summary; }, action);
}

std::string place_of_action(const Scenario& scenario, std::size_t event) {
  return fmt::format("/events/{}/{}", event, kind_of(scenario.events[event].action));
}

std::vector<std::size_t> bodies_named(const Action& action, const Assembly& assembly, const std::string& place) {
  std::vector<std::size_t> bodies;
  bodies.reserve(2);
  std::visit(
      [&](const auto& what) {
        if constexpr (requires { what.body; }) bodies.push_back(assembly.find(what.body, place, "/body"));
        if constexpr (requires { what.thruster; }) {
          bodies.push_back(
              assembly.equipment().find(EquipmentTable::Kind::thruster, what.thruster, place + "/thruster").body);
        }
      },
      action);
  if (const auto* attach = std::get_if<Attach>(&action)) {
    bodies.push_back(assembly.find(attach->to, place, "/to"));
    if (!attach->point.empty()) static_cast<void>(assembly.point(bodies[0], attach->point, place, "/point"));
    if (!attach->to_point.empty()) static_cast<void>(assembly.point(bodies[1], attach->to_point, place, "/to_point"));
  }
  if (const auto* detach = std::get_if<Detach>(&action)) {
    if (!detach->from.empty()) bodies.push_back(assembly.find(detach->from, place, "/from"));
    static_cast<void>(assembly.spot(bodies[0], detach->point, place + "/point"));
  }
  if (const auto* drive = std::get_if<DriveWheel>(&action)) {
    bodies.push_back(assembly.equipment().find(EquipmentTable::Kind::wheel, drive->wheel, place + "/wheel").body);
  }
  if (const auto* change = std::get_if<DeltaV>(&action); change != nullptr && !change->tank.empty()) {
    bodies.push_back(assembly.equipment().find(EquipmentTable::Kind::tank, change->tank, place + "/tank").body);
  }
  if (const auto* change = std::get_if<SetState>(&action); change != nullptr && !change->state.relative_to.empty()) {
    bodies.push_back(assembly.find(change->state.relative_to, place, "/relative_to"));
  }
  if (const auto* drive = std::get_if<DriveTorquer>(&action))
    bodies.push_back(find_torquer(assembly.scenario(), drive->torquer, place + "/torquer").body);
  if (const auto* change = std::get_if<SwitchLaw>(&action))
    bodies.push_back(find_law(assembly.scenario(), change->law, place + "/law").body);
  if (const auto* cut = std::get_if<Cut>(&action)) {
    const std::size_t index = assembly.find_connector(cut->connector, place + "/connector");
    const Connector& connector = assembly.scenario().connectors[index];
    bodies = {assembly.find(connector.body, fmt::format("/connectors/{}/body", index)),
              assembly.find(connector.to, fmt::format("/connectors/{}/to", index))};
  }
  return bodies;
}

bool changes_tree(const Action& action) {
  if (const auto* change = std::get_if<DeltaV>(&action)) return !change->tank.empty();
  return std::holds_alternative<Attach>(action) || std::holds_alternative<Detach>(action) ||
         std::holds_alternative<Move>(action) || std::holds_alternative<SetMass>(action);
}

std::vector<std::size_t> timed_events(const Scenario& scenario) {
  const auto time_of = [&](std::size_t event) { return std::get<double>(scenario.events[event].when); };
  std::vector<std::size_t> order;
  for (std::size_t event = 0; event < scenario.events.size(); ++event) {
    if (std::holds_alternative<double>(scenario.events[event].when)) order.push_back(event);
  }
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return time_of(a) < time_of(b); });
  // Times a rounding error apart are one instant, whose events go in file order.
  for (auto first = order.begin(); first != order.end();) {
    const double instant = time_of(*first);
    const auto last =
        std::find_if(first, order.end(), [&](std::size_t event) { return earlier(instant, time_of(event)); });
    std::sort(first, last);
    first = last;
  }
  return order;
}

}  // namespace berth::detail
