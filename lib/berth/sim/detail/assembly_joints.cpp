// An Assembly's joints and equipment: their edits, and the way to and from a Mechanism.
#include <algorithm>

#include <fmt/core.h>

#include <berth/mechanism/detail/mechanism.hpp>
#include <berth/mechanism/detail/profile.hpp>
#include <berth/mechanism/detail/spec_checks.hpp>
#include <berth/mechanism/detail/tank.hpp>
#include <berth/sim/detail/assembly.hpp>
#include <berth/sim/detail/clock.hpp>
#include <berth/support/error.hpp>

namespace berth::detail {

void Assembly::add_equipment() {
  for (std::size_t body = 0; body < size(); ++body) {
    if (spec(body).equipment.empty()) continue;
    outfit_.add(body, spec(body), place_of(body));
    set_dry(body, spec(body).properties, place_of(body) + "/tanks");
  }
  for (std::size_t body = 0; body < size(); ++body) {
    const std::vector<ThrusterSpec>& thrusters = spec(body).equipment.thrusters;
    for (std::size_t i = 0; i < thrusters.size(); ++i) {
      if (thrusters[i].tank.empty()) continue;
      static_cast<void>(
          outfit_.find(Outfit::Kind::tank, thrusters[i].tank, fmt::format("{}/thrusters/{}/tank", place_of(body), i)));
    }
  }
}

MassPropertiesd Assembly::dry(std::size_t body) const {
  const Outfit::Carried* carried = outfit_.of(body);
  return carried != nullptr ? carried->dry : own(body);
}

void Assembly::set_dry(std::size_t body, const MassPropertiesd& properties, const std::string& place) {
  Outfit::Carried* carried = outfit_.of(body);
  Status status = properties.check();
  if (status == Status::ok) {
    status = tree_.set_mass(ids_[body],
                            carried != nullptr ? with_propellant(properties, carried->equipment.tanks) : properties);
  }
  if (status != Status::ok) throw Error::input("", place, describe(status));
  if (carried != nullptr) carried->dry = properties;
}

const JointSpec* Assembly::joint(std::size_t body) const {
  const std::shared_ptr<const Mount>& mount = links_[body].mount;
  return mount && mount->joint.type != JointType::fixed ? &mount->joint : nullptr;
}

bool Assembly::is_mechanism(std::size_t root) const {
  if (!has_joints_ && outfit_.empty()) return false;
  const std::vector<std::size_t> bodies = below(root);
  return std::any_of(bodies.begin(), bodies.end(), [&](std::size_t body) {
    return outfit_.of(body) != nullptr || (joint(body) != nullptr && moves(*joint(body)));
  });
}

double Assembly::spring_energy(std::size_t root) const {
  double energy = 0;
  if (!has_joints_) return energy;
  for (const std::size_t body : below(root)) {
    if (const JointSpec* sprung = joint(body)) energy += energy_in_spring(*sprung, sprung->position);
  }
  return energy;
}

Mount Assembly::mount(std::size_t body) const {
  if (links_[body].mount) return *links_[body].mount;
  const Posed X_CJ = links_[body].mated_point.value_or(Posed{});
  return {body, *tree_.pose_in_parent(ids_[body]) * X_CJ, X_CJ};
}

Blueprint Assembly::blueprint(const TreeIndex& tree, double time) const {
  const std::size_t top = tree.body(0);
  Blueprint whole{.base = held_[top] ? tree.member(held_by_[top]) : 0, .held = held_[top].has_value()};
  for (std::size_t member = 0; member < tree.size(); ++member) {
    const std::size_t body = tree.body(member);
    const Outfit::Carried* carried = outfit_.of(body);
    whole.members.push_back(
        {spec(body).name, dry(body), spec(body).body_axes, carried != nullptr ? carried->equipment : Equipment{}});
    if (member == 0) continue;
    Mount hung = mount(body);
    if (!hung.begun && moves(hung.joint)) begin_motion(hung.joint, time, time_slack(time));
    whole.connections.push_back({tree.member(*parent(body)), tree.member(hung.via), hung.X_PZ, hung.X_VJ,
                                 std::move(hung.joint), spec(body).name});
  }
  return whole;
}

Posed Assembly::pose_in(const Mechanism& mechanism, const TreeIndex& tree, std::size_t member) const {
  const std::size_t body = tree.body(member);
  if (member == 0 || !links_[body].mount) return *tree_.pose_in_parent(ids_[body]);
  const Connection& connection = mechanism.blueprint().connections[member - 1];
  if (connection.child != member) {
    return mechanism.relative_state(connection.parent).pose().inverse() * mechanism.relative_state(member).pose();
  }
  const JointSpec now{connection.joint.type, connection.joint.axis, mechanism.joint_position(member - 1)};
  return connection.X_PZ * displacement(now) * connection.X_CJ.inverse();
}

void Assembly::take_state(const Mechanism& mechanism, const TreeIndex& tree) {
  Blueprint now = mechanism.snapshot();
  std::vector<std::pair<std::size_t, BodyMass>> changes;
  for (std::size_t member = 0; member < tree.size(); ++member) {
    const std::size_t body = tree.body(member);
    Outfit::Carried* carried = outfit_.of(body);
    Link& link = links_[body];
    if (carried != nullptr) carried->equipment = std::move(now.members[member].equipment);
    if (link.mount) {
      Mount hung = *link.mount;
      hung.joint = std::move(now.connections[member - 1].joint);
      hung.begun = moves(hung.joint);
      if (link.mated_point && hung.via != body) {
        link.mated_point = mechanism.relative_state(member).pose().inverse() *
                           mechanism.relative_state(tree.member(hung.via)).pose() * hung.X_VJ;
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
  if (changes.size() > few) cost = changes.size() * below(root(changes[0].first)).size();
  if (cost > size()) {
    std::vector<BodyMass> masses(size());
    for (std::size_t body = 0; body < size(); ++body) masses[body] = mass(body);
    for (const auto& change : changes) masses[change.first] = change.second;
    return rebuild(parents_first(), masses);
  }
  for (const auto& change : changes) {
    const BodyId id = ids_[change.first];
    const bool moved = !change.second.parent || tree_.move(id, change.second.pose_in_parent) == Status::ok;
    if (!moved || tree_.set_mass(id, change.second.own) != Status::ok)
      throw Error::run("the state stopped being finite");
  }
  ++edits_;
}

void Assembly::require_sound_mechanism(std::size_t root, const std::string& place) const {
  if (!is_mechanism(root)) return;
  try {
    Outside space;
    Mechanism(blueprint(TreeIndex(below(root)), 0), 0).evaluate(space);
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
  hung.X_PZ = X_PV * hung.X_VJ * displacement(hung.joint).inverse();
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
  const std::size_t body = jointed(find(lock.body, place + "/body"), place + "/body");
  Mount hung = mount(body);
  hung.joint.locked = true;
  hung.joint.rate.setZero();
  hung.begun = false;
  replace_joint(body, hung, place, must_fly);
}

void Assembly::edit(const Unlock& unlock, const std::string& place, bool must_fly) {
  const std::size_t body = jointed(find(unlock.body, place + "/body"), place + "/body");
  Mount hung = mount(body);
  hung.joint.locked = false;
  replace_joint(body, hung, place, must_fly);
}

void Assembly::catch_latch(std::size_t body) {
  Mount hung = mount(body);
  const Posed X_CJ = (hung.X_PZ * displacement(hung.joint)).inverse() * mass(body).pose_in_parent;
  hung.joint.position[0] = hung.joint.latch.value();
  hung.joint.latch.reset();
  remount(body, hung);
  set_masses({{body, {parent(body), hung.X_PZ * displacement(hung.joint) * X_CJ, own(body)}}});
  edit(Lock{spec(body).name}, "", false);
}

void Assembly::set_effort(std::size_t body, const JointVector& effort) {
  Mount hung = mount(body);
  hung.joint.effort = effort;
  remount(body, hung);
}

void Assembly::edit(const Drive& drive, const std::string& place, bool must_fly) {
  const std::size_t body = jointed(find(drive.body, place + "/body"), place + "/body");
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
  hung.begun = false;
  // Where the joint has got to is not in question, and its stops may be met again after this motion.
  JointSpec asked = driven;
  asked.position[0] = std::clamp(asked.position[0], asked.lower, asked.upper);
  asked.restitution = 0;
  check_joint(asked, place);
  replace_joint(body, hung, place, must_fly);
}

void Assembly::edit(const Throttle& throttle, const std::string& place, bool /*must_fly*/) {
  const Outfit::Slot slot = outfit_.find(Outfit::Kind::thruster, throttle.thruster, place + "/thruster");
  check_throttle(throttle.value, place + "/value");
  outfit_.of(slot.body)->equipment.thrusters[slot.index].burns = {{.throttle = throttle.value}};
}

void Assembly::edit(const DriveWheel& drive, const std::string& place, bool /*must_fly*/) {
  const Outfit::Slot slot = outfit_.find(Outfit::Kind::wheel, drive.wheel, place + "/wheel");
  check_wheel_torque(drive.torque, place + "/torque");
  outfit_.of(slot.body)->equipment.wheels[slot.index].torque = drive.torque;
}

void Assembly::edit(const HoldAttitude& change, const std::string& place, bool /*must_fly*/) {
  const std::size_t body = find(change.body, place + "/body");
  check_hold(change.hold, spec(body).equipment.wheels, place);
  outfit_.give(body, own(body)).equipment.hold = change.hold;
}

}  // namespace berth::detail
