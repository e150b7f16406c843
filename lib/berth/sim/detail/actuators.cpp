#include <algorithm>

#include <fmt/core.h>

#include <berth/mechanism/detail/spec_checks.hpp>
#include <berth/sim/detail/actuators.hpp>

namespace berth::detail {
namespace {

/// The tank, thruster or wheel in a slot, among those of its tree, which go in the order of the members.
template <class Piece>
const Piece& piece_in(const std::vector<Piece>& pieces, const TreeMechanism& tree, Outfit::Slot slot) {
  const std::size_t member = tree.index().member(slot.body);
  const auto first =
      std::partition_point(pieces.begin(), pieces.end(), [&](const Piece& piece) { return piece.member < member; });
  return first[static_cast<std::ptrdiff_t>(slot.index)];
}

/// A tree with equipment always has a JointedFlight.
Equipment& equipment_to_command(World& world, std::size_t body) {
  JointedFlight& flight = *world.jointed_flight(body);
  return flight.commands().members[flight.index().member(body)].equipment;
}

}  // namespace

JointReading joint_reading(const World& world, std::size_t body, double time) {
  return world.assembly().joint(body) != nullptr ? world.flight(body).mechanism(time).joint(body) : JointReading{};
}

Wrenchd attachment_load(const World& world, std::size_t body, double time) {
  return world.assembly().parent(body) ? world.flight(body).mechanism(time).attachment_load(body) : Wrenchd{};
}

double propellant_in(const World& world, Outfit::Slot tank, double time) {
  const TreeMechanism& tree = world.flight(tank.body).mechanism(time);
  return piece_in(tree.mechanism().propulsion().tanks, tree, tank).mass_at(tree.mechanism().time());
}

double thrust_of(const World& world, Outfit::Slot thruster, double time) {
  const TreeMechanism& tree = world.flight(thruster.body).mechanism(time);
  return piece_in(tree.mechanism().propulsion().thrusters, tree, thruster).force;
}

double speed_of(const World& world, Outfit::Slot wheel, double time) {
  const TreeMechanism& tree = world.flight(wheel.body).mechanism(time);
  return piece_in(tree.mechanism().wheels(), tree, wheel).speed;
}

double torque_of(const World& world, Outfit::Slot wheel, double time) {
  TreeMechanism& tree = world.flight(wheel.body).mechanism(time);
  tree.evaluate();
  return tree.mechanism().motor_torque(piece_in(tree.mechanism().wheels(), tree, wheel));
}

void command_effort(World& world, std::size_t body, const JointVector& effort) {
  const Assembly& assembly = world.assembly();
  const JointSpec& joint = *assembly.joint(assembly.jointed(body, ""));
  const int count = freedoms(joint.type);
  if (!effort.allFinite() || !effort.tail(6 - count).isZero(0)) {
    throw Error::input("", "",
                       fmt::format("the effort in the {} joint of {} must be finite, and zero past its first {}",
                                   name_of(joint.type), assembly.quoted_name(body), count));
  }
  if (joint.motion) {
    throw Error::input("", "",
                       fmt::format("the joint of {} has a prescribed motion; apply a 'drive' with an effort to end it",
                                   assembly.quoted_name(body)));
  }
  JointedFlight* flight = world.jointed_flight(body);
  if (flight == nullptr) return world.set_locked_effort(body, effort);
  flight->commands().connections[flight->index().member(body) - 1].joint.effort = effort;
}

void command_throttle(World& world, std::string_view thruster, double throttle) {
  const Outfit::Slot slot = world.assembly().outfit().find(Outfit::Kind::thruster, thruster, "");
  check_throttle(throttle, "");
  equipment_to_command(world, slot.body).thrusters[slot.index].burns = {{.throttle = throttle}};
}

void command_wheel(World& world, std::string_view wheel, double torque) {
  const Outfit::Slot slot = world.assembly().outfit().find(Outfit::Kind::wheel, wheel, "");
  check_wheel_torque(torque, "");
  equipment_to_command(world, slot.body).wheels[slot.index].torque = torque;
}

}  // namespace berth::detail
