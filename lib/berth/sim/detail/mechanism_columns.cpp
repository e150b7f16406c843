#include <algorithm>

#include <fmt/core.h>

#include <berth/sim/detail/actions.hpp>
#include <berth/sim/detail/actuators.hpp>
#include <berth/sim/detail/mechanism_columns.hpp>

namespace berth::detail {

MechanismColumns::MechanismColumns(const Scenario& scenario, const World& world) : world_(world) {
  const auto allow = [&](std::size_t body, JointType type) {
    if (type != JointType::fixed) freedoms_[body] = std::max(freedoms_[body], freedoms(type));
  };
  const Assembly& assembly = world.assembly();
  for (std::size_t body = 0; body < assembly.size(); ++body) {
    if (const JointSpec* joint = assembly.joint(body)) allow(body, joint->type);
  }
  // An attach gives its joint to the root of the body that it names. That is the body itself if an event cuts it off.
  std::vector<bool> may_be_cut(assembly.size());
  for (const Event& event : scenario.events) {
    const auto* detach = std::get_if<Detach>(&event.action);
    if (detach != nullptr) may_be_cut[assembly.find(detach->body, "")] = true;
  }
  for (const Event& event : scenario.events) {
    const auto* attach = std::get_if<Attach>(&event.action);
    if (attach == nullptr || attach->joint.type == JointType::fixed) continue;
    for (std::optional<std::size_t> body = assembly.find(attach->body, ""); body; body = assembly.parent(*body)) {
      if (may_be_cut[*body] || !assembly.parent(*body)) allow(*body, attach->joint.type);
    }
  }
}

void MechanismColumns::add_names(std::size_t body, std::vector<std::string>& names) const {
  if (const auto found = freedoms_.find(body); found != freedoms_.end()) {
    for (const char* what : {"position", "rate", "effort", "drive"}) {
      for (int i = 0; i < found->second; ++i) {
        names.push_back(found->second == 1 ? fmt::format("joint_{}", what) : fmt::format("joint_{}_{}", what, i));
      }
    }
  }
  const Equipment& equipment = world_.assembly().spec(body).equipment;
  for (const TankSpec& tank : equipment.tanks) names.push_back(tank.name + "_propellant");
  for (const ThrusterSpec& thruster : equipment.thrusters) names.push_back(thruster.name + "_thrust");
  for (const WheelSpec& wheel : equipment.wheels)
    names.insert(names.end(), {wheel.name + "_speed", wheel.name + "_torque"});
}

void MechanismColumns::add_values(std::size_t body, double time, std::vector<double>& values) const {
  if (const auto found = freedoms_.find(body); found != freedoms_.end()) {
    const JointReading joint = joint_reading(world_, body, time);
    for (const JointVector* numbers : {&joint.position, &joint.rate, &joint.effort, &joint.drive}) {
      values.insert(values.end(), numbers->data(), numbers->data() + found->second);
    }
  }
  const Equipment& equipment = world_.assembly().spec(body).equipment;
  for (std::size_t i = 0; i < equipment.tanks.size(); ++i) values.push_back(propellant_in(world_, {body, i}, time));
  for (std::size_t i = 0; i < equipment.thrusters.size(); ++i) values.push_back(thrust_of(world_, {body, i}, time));
  for (std::size_t i = 0; i < equipment.wheels.size(); ++i) {
    values.insert(values.end(), {speed_of(world_, {body, i}, time), torque_of(world_, {body, i}, time)});
  }
}

}  // namespace berth::detail
