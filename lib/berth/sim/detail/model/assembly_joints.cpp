// An Assembly's joints and equipment: their edits, and the way to and from a Mechanism.
#include <algorithm>

#include <fmt/core.h>

#include <berth/mechanism/detail/engine_checks.hpp>
#include <berth/mechanism/detail/mechanism.hpp>
#include <berth/mechanism/detail/mode_checks.hpp>
#include <berth/mechanism/detail/profile.hpp>
#include <berth/mechanism/detail/spec_checks.hpp>
#include <berth/mechanism/detail/tank.hpp>
#include <berth/sim/detail/clock.hpp>
#include <berth/sim/detail/model/assembly.hpp>
#include <berth/support/error.hpp>

namespace berth::detail {
namespace {

void require_gimbal_for(const AttitudeHoldSpec& hold, const Scenario& scenario, const std::string& place) {
  if (hold.actuator != AttitudeHoldSpec::Actuator::gimbal) return;
  for (const BodySpec& body : scenario.bodies) {
    for (const ThrusterSpec& thruster : body.equipment.thrusters) {
      if (thruster.gimbal) return;
    }
  }
  throw Error::input("", place + "/actuator", "holding by 'gimbal' needs a thruster with a 'gimbal', and none has one");
}

}  // namespace

void Assembly::add_equipment() {
  for (std::size_t body = 0; body < size(); ++body) {
    if (spec(body).equipment.empty()) continue;
    equipment_.add(body, spec(body), place_of(body));
  }
  for (std::size_t body = 0; body < size(); ++body) {
    if (const auto& hold = spec(body).equipment.hold)
      require_gimbal_for(*hold, *scenario_, place_of(body) + "/attitude_hold");
    const std::vector<ThrusterSpec>& thrusters = spec(body).equipment.thrusters;
    for (std::size_t i = 0; i < thrusters.size(); ++i) {
      if (thrusters[i].tank.empty()) continue;
      static_cast<void>(equipment_.find(EquipmentTable::Kind::tank, thrusters[i].tank,
                                        fmt::format("{}/thrusters/{}/tank", place_of(body), i)));
      if (thrusters[i].oxidizer_tank.empty()) continue;
      static_cast<void>(equipment_.find(EquipmentTable::Kind::tank, thrusters[i].oxidizer_tank,
                                        fmt::format("{}/thrusters/{}/oxidizer_tank", place_of(body), i)));
    }
  }
}

MassPropertiesd Assembly::dry(std::size_t body) const {
  const EquipmentTable::Carried* carried = equipment_.of(body);
  return carried != nullptr ? carried->dry : own(body);
}

void Assembly::set_dry(std::size_t body, const MassPropertiesd& properties, const std::string& place) {
  EquipmentTable::Carried* carried = equipment_.of(body);
  Status status = properties.check();
  if (status == Status::ok && carried != nullptr) check_effective_mass(spec(body).equipment.modes, properties, place);
  if (status == Status::ok) {
    status =
        forest_.set_mass(body, carried != nullptr ? with_propellant(properties, carried->equipment.tanks) : properties);
  }
  if (status != Status::ok) throw Error::input("", place, describe(status));
  if (carried != nullptr) carried->dry = properties;
}

std::span<const Node> Assembly::nodes(std::size_t body) const {
  const EquipmentTable::Carried* carried = equipment_.of(body);
  return carried != nullptr ? carried->nodes : std::span<const Node>();
}

Posed Assembly::bend(std::size_t body, std::size_t node) const {
  return node == no_index ? Posed{} : bend_at(nodes(body)[node], equipment_.of(body)->equipment.modes);
}

Mount Assembly::bent(Mount hung, std::size_t parent) const {
  if (hung.parent_node != no_index) hung.X_PZ = bend(parent, hung.parent_node) * hung.X_PZ;
  if (hung.via_node != no_index) hung.X_VJ = bend(hung.via, hung.via_node) * hung.X_VJ;
  return hung;
}

const JointSpec* Assembly::joint(std::size_t body) const {
  const std::shared_ptr<const Mount>& mount = links_[body].mount;
  return mount && mount->joint.type != JointType::fixed ? &mount->joint : nullptr;
}

bool Assembly::is_mechanism(std::size_t root) const {
  if (!forest_.has_marks(root)) return false;
  const std::vector<std::size_t> bodies = below(root);
  return std::any_of(bodies.begin(), bodies.end(), [&](std::size_t body) {
    return equipment_.of(body) != nullptr || (joint(body) != nullptr && moves(*joint(body)));
  });
}

double Assembly::spring_energy(std::size_t root) const {
  double energy = 0;
  if (!forest_.has_marks(root)) return energy;
  for (const std::size_t body : below(root)) {
    if (const JointSpec* sprung = joint(body)) energy += energy_in_spring(*sprung, sprung->position);
  }
  return energy;
}

Attach Assembly::attach_given(std::size_t body) const {
  constexpr int longest_chain = 64;
  Attach attach = *spec(body).attach;
  if (!attach.joint.mimic) return attach;
  const std::string place = place_of(body) + "/attach/joint";
  check_joint(JointSpec{.type = attach.joint.type, .mimic = attach.joint.mimic}, place);
  const auto top_of = [&](std::size_t i) {
    while (spec(i).attach) i = find(spec(i).attach->to, "");
    return i;
  };
  double ratio = 1, offset = 0;
  const JointSpec* led = &attach.joint;
  for (int steps = 0; led->mimic; ++steps) {
    const std::size_t other = find(led->mimic->body, place, "/mimic/body");
    const auto refuse = [&](const char* why) {
      throw Error::input("", place + "/mimic/body", fmt::format("{} {}", quoted_name(other), why));
    };
    if (!spec(other).attach || freedoms(spec(other).attach->joint.type) != 1) refuse("has no hinge or slide to mimic");
    if (other == body || steps == longest_chain) refuse("closes a loop of joints that mimic one another");
    if (top_of(other) != top_of(body)) refuse("is in another tree, so its joint cannot be mimicked");
    offset += ratio * led->mimic->offset;
    ratio *= led->mimic->multiplier;
    led = &spec(other).attach->joint;
  }
  attach.joint.position[0] = ratio * led->position[0] + offset;
  attach.joint.rate[0] = ratio * led->rate[0];
  return attach;
}

std::pair<std::size_t, double> Assembly::leader(std::size_t body) const {
  double ratio = 1;
  while (joint(body) != nullptr && joint(body)->mimic) {
    const std::size_t other = find(joint(body)->mimic->body, "");
    if (root(other) != root(body) || joint(other) == nullptr || freedoms(joint(other)->type) != 1) break;
    ratio *= joint(body)->mimic->multiplier;
    body = other;
  }
  return {body, ratio};
}

Mount Assembly::mount(std::size_t body) const {
  if (links_[body].mount) return *links_[body].mount;
  const Posed X_CJ = links_[body].mated_point.value_or(Posed{});
  return {body, forest_.pose_in_parent(body) * X_CJ, X_CJ};
}

MultibodyModel Assembly::model(const TreeIndex& tree, double time) const {
  const std::size_t top = tree.body(0);
  MultibodyModel whole{.base = tree.member(base(top)), .held = held_[top].has_value(), .turns = spec(top).rotates};
  for (std::size_t member = 0; member < tree.size(); ++member) {
    const std::size_t body = tree.body(member);
    const EquipmentTable::Carried* carried = equipment_.of(body);
    whole.members.push_back({spec(body).name, dry(body), spec(body).body_axes});
    if (carried != nullptr) {
      whole.members.back().equipment = carried->equipment;
      whole.members.back().nodes = carried->nodes;
    }
    if (member == 0) continue;
    Mount hung = mount(body);
    if (!hung.begun && moves(hung.joint)) begin_motion(hung.joint, time, time_slack(time));
    whole.connections.push_back({tree.member(*parent(body)), tree.member(hung.via), hung.X_PZ, hung.X_VJ,
                                 std::move(hung.joint), spec(body).name});
    whole.connections.back().parent_node = hung.parent_node;
    whole.connections.back().child_node = hung.via_node;
    if (const auto [led_by, ratio] = leader(body); led_by != body) {
      whole.connections.back().leader = tree.member(led_by) - 1;
      whole.connections.back().ratio = ratio;
    }
  }
  return whole;
}

Posed Assembly::pose_in(const Mechanism& mechanism, const TreeIndex& tree, std::size_t member) const {
  const std::size_t body = tree.body(member);
  if (member == 0 || !links_[body].mount) return forest_.pose_in_parent(body);
  const Connection& connection = mechanism.model().connections[member - 1];
  if (connection.child != member || connection.parent_node != no_index || connection.child_node != no_index) {
    return mechanism.relative_state(connection.parent).pose().inverse() * mechanism.relative_state(member).pose();
  }
  const JointSpec now{connection.joint.type, connection.joint.axis, mechanism.joint_position(member - 1)};
  return connection.X_PZ * displacement(now) * connection.X_CJ.inverse();
}

void Assembly::take_state(const Mechanism& mechanism, const TreeIndex& tree) {
  MultibodyModel now = mechanism.present_model();
  std::vector<std::pair<std::size_t, BodyMass>> changes;
  for (std::size_t member = 0; member < tree.size(); ++member) {
    const std::size_t body = tree.body(member);
    EquipmentTable::Carried* carried = equipment_.of(body);
    Link& link = links_[body];
    if (carried != nullptr) carried->equipment = std::move(now.members[member].equipment);
    if (link.mount) {
      Mount hung = *link.mount;
      hung.joint = std::move(now.connections[member - 1].joint);
      hung.begun = moves(hung.joint);
      if (link.mated_point && (hung.via != body || hung.via_node != no_index)) {
        link.mated_point = mechanism.relative_state(member).pose().inverse() *
                           mechanism.relative_state(tree.member(hung.via), hung.via_node).pose() * hung.X_VJ;
      }
      link.mount = std::make_shared<const Mount>(std::move(hung));
    }
    if (carried == nullptr && !link.mount) continue;
    changes.push_back({body, {parent(body), pose_in(mechanism, tree, member), mechanism.member_mass(member)}});
  }
  set_masses(changes);
}

void Assembly::set_masses(const std::vector<std::pair<std::size_t, BodyMass>>& changes) {
  // Each edit recomputes its path to the root, so past a few of them it is quicker to build the tree anew.
  constexpr std::size_t few = 8;
  std::size_t cost = 0;
  if (changes.size() > few) cost = changes.size() * count_below(root(changes[0].first));
  if (cost > size()) {
    std::vector<MassForest::Entry> entries = forest_.entries();
    std::vector<MassForest::Entry*> of_body(size());
    for (MassForest::Entry& entry : entries) of_body[entry.body] = &entry;
    for (const auto& [body, changed] : changes) {
      of_body[body]->X_PB = changed.pose_in_parent;
      of_body[body]->own = changed.own;
    }
    if (!forest_.build(entries)) throw Error::run("the state stopped being finite");
  } else {
    for (const auto& [body, changed] : changes) {
      const bool moved = !changed.parent || forest_.move(body, changed.pose_in_parent) == Status::ok;
      if (!moved || forest_.set_mass(body, changed.own) != Status::ok)
        throw Error::run("the state stopped being finite");
    }
  }
  ++edits_;
}

void Assembly::require_sound_mechanism(std::size_t root, const std::string& place) const {
  if (!is_mechanism(root)) return;
  try {
    Mechanism(model(TreeIndex(below(root)), 0), 0).evaluate();
  } catch (const Error& error) {
    throw Error::input("", place, error.reason());
  }
}

std::vector<std::pair<std::size_t, Assembly::Link>> Assembly::links_through(std::size_t body) const {
  std::vector<std::pair<std::size_t, Link>> found;
  if (!has_mounts_) return found;
  for (std::optional<std::size_t> above = parent(body); above; above = parent(*above)) {
    const Link& link = links_[*above];
    if (link.mount && is_below(link.mount->via, body)) found.emplace_back(*above, link);
  }
  return found;
}

bool Assembly::is_below(std::size_t body, std::size_t top) const {
  std::optional<std::size_t> i = body;
  while (i && *i != top) i = parent(*i);
  return i.has_value();
}

void Assembly::remount(std::size_t body, const Mount& hung) {
  links_[body].mount = std::make_shared<const Mount>(hung);
  has_mounts_ = true;
}

void Assembly::refit(std::size_t body) {
  Mount hung = mount(body);
  const Posed X_PV = placement(*parent(body)).X_RS.inverse() * placement(hung.via).X_RS;
  hung.X_PZ = X_PV * bent(hung, *parent(body)).X_VJ * displacement(hung.joint).inverse();
  if (hung.parent_node != no_index) hung.X_PZ = bend(*parent(body), hung.parent_node).inverse() * hung.X_PZ;
  remount(body, hung);
}

std::size_t Assembly::jointed(std::size_t body, const std::string& place) const {
  if (joint(body) != nullptr) return body;
  std::string hint = parent(body) ? "it is welded to " + quoted_name(*parent(body)) : "it is the root of its tree";
  for (std::optional<std::size_t> above = parent(body); above; above = parent(*above)) {
    if (joint(*above) == nullptr || links_[*above].mount->via != body) continue;
    hint = "the joint that it was attached by goes by the name of what was then its root, " + quoted_name(*above);
  }
  throw Error::input("", place, fmt::format("{} has no joint at that time: {}", quoted_name(body), hint));
}

void Assembly::replace_joint(std::size_t body, const Mount& hung, const std::string& place, bool must_fly) {
  const Link before = links_[body];
  remount(body, hung);
  if (must_fly) keep_if_can_fly({root(body)}, place, [&] { links_[body] = before; });
}

void Assembly::edit(const Lock& lock, const std::string& place, bool must_fly) {
  const std::size_t body = leader(jointed(find(lock.body, place, "/body"), place + "/body")).first;
  Mount hung = mount(body);
  hung.joint.locked = true;
  hung.joint.mimic.reset();
  hung.joint.rate.setZero();
  hung.begun = false;
  replace_joint(body, hung, place, must_fly);
}

void Assembly::edit(const Unlock& unlock, const std::string& place, bool must_fly) {
  const std::size_t body = leader(jointed(find(unlock.body, place, "/body"), place + "/body")).first;
  Mount hung = mount(body);
  hung.joint.locked = false;
  replace_joint(body, hung, place, must_fly);
}

void Assembly::catch_latch(std::size_t body) {
  Mount hung = mount(body);
  const Posed X_PZ = bent(hung, parent(body).value()).X_PZ;
  const Posed X_CJ = (X_PZ * displacement(hung.joint)).inverse() * mass(body).pose_in_parent;
  hung.joint.position[0] = hung.joint.latch.value();
  hung.joint.latch.reset();
  remount(body, hung);
  set_masses({{body, {parent(body), X_PZ * displacement(hung.joint) * X_CJ, own(body)}}});
  edit(Lock{spec(body).name}, "", false);
}

void Assembly::set_effort(std::size_t body, const JointVector& effort) {
  Mount hung = mount(body);
  hung.joint.effort = effort;
  remount(body, hung);
}

void Assembly::edit(const Drive& drive, const std::string& place, bool must_fly) {
  const std::size_t body = jointed(find(drive.body, place, "/body"), place + "/body");
  Mount hung = mount(body);
  JointSpec& driven = hung.joint;
  const int count = freedoms(driven.type);
  if (drive.type && drive.type != driven.type) {
    throw Error::input("", place,
                       fmt::format("these values are for a {} joint, but that of {} is a {}", name_of(*drive.type),
                                   quoted_name(body), name_of(driven.type)));
  }
  if (drive.motion ? !drive.effort.empty() : drive.effort.size() != static_cast<std::size_t>(count)) {
    throw Error::input("", place,
                       fmt::format("the {} joint of {} takes either a 'motion' or an 'effort' of {} number{}",
                                   name_of(driven.type), quoted_name(body), count, count == 1 ? "" : "s"));
  }
  driven.effort.setZero();
  std::copy(drive.effort.begin(), drive.effort.end(), driven.effort.data());
  driven.motion = drive.motion;
  if (drive.motion) driven.latch.reset();
  if (drive.motion) driven.mimic.reset();
  hung.begun = false;
  // Where the joint has got to is not in question, and its stops may be met again after this motion.
  JointSpec asked = driven;
  asked.position[0] = std::clamp(asked.position[0], asked.lower, asked.upper);
  asked.restitution = 0;
  check_joint(asked, place);
  replace_joint(body, hung, place, must_fly);
}

void Assembly::edit(const Throttle& throttle, const std::string& place, bool /*must_fly*/) {
  const EquipmentTable::Slot slot =
      equipment_.find(EquipmentTable::Kind::thruster, throttle.thruster, place + "/thruster");
  check_throttle(throttle.value, place + "/value");
  equipment_.of(slot.body)->equipment.thrusters[slot.index].burns = {{.throttle = throttle.value}};
}

void Assembly::edit(const Gimbal& gimbal, const std::string& place, bool /*must_fly*/) {
  const EquipmentTable::Slot slot =
      equipment_.find(EquipmentTable::Kind::thruster, gimbal.thruster, place + "/thruster");
  ThrusterSpec& thruster = equipment_.of(slot.body)->equipment.thrusters[slot.index];
  check_gimbal_command(thruster, gimbal.angles, place);
  check_within_cone(*thruster.gimbal, gimbal.angles, place);
  thruster.gimbal->command = gimbal.angles;
}

void Assembly::edit(const DriveWheel& drive, const std::string& place, bool /*must_fly*/) {
  const EquipmentTable::Slot slot = equipment_.find(EquipmentTable::Kind::wheel, drive.wheel, place + "/wheel");
  check_wheel_torque(drive.torque, place + "/torque");
  equipment_.of(slot.body)->equipment.wheels[slot.index].torque = drive.torque;
}

void Assembly::edit(const HoldAttitude& change, const std::string& place, bool /*must_fly*/) {
  const std::size_t body = find(change.body, place, "/body");
  check_hold(change.hold, spec(body).equipment.wheels, place);
  require_gimbal_for(change.hold, *scenario_, place);
  equipment_.give(body, own(body)).equipment.hold = change.hold;
  forest_.mark(body, true);
}

}  // namespace berth::detail
