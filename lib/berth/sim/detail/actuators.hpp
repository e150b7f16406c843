// Reading and commanding a World's joints, tanks, thrusters and wheels. None of this allocates once it has been used.
#pragma once

#include <string_view>

#include <berth/sim/detail/world.hpp>

namespace berth::detail {

/// A fixed joint for a weld or a root.
[[nodiscard]] JointReading joint_reading(const World& world, std::size_t body, double time);
/// Nothing for a root.
[[nodiscard]] Wrenchd attachment_load(const World& world, std::size_t body, double time);

[[nodiscard]] double propellant_in(const World& world, Outfit::Slot tank, double time);
[[nodiscard]] double thrust_of(const World& world, Outfit::Slot thruster, double time);
[[nodiscard]] double speed_of(const World& world, Outfit::Slot wheel, double time);
/// What the motor gives.
[[nodiscard]] double torque_of(const World& world, Outfit::Slot wheel, double time);

// Every step must end at the present time before these, and the mechanisms be resumed after them.
void command_effort(World& world, std::size_t body, const JointVector& effort);
void command_throttle(World& world, std::string_view thruster, double throttle);
void command_wheel(World& world, std::string_view wheel, double torque);

}  // namespace berth::detail
