// What makes a joint or a piece of equipment sound by itself. Each check throws an input Error under `place`, the JSON
// Pointer of the thing checked.
#pragma once

#include <string>
#include <string_view>

#include <berth/mechanism/specs.hpp>

namespace berth::detail {

[[nodiscard]] std::string_view name_of(JointType type);

void check_joint(const JointSpec& joint, const std::string& place);

/// Of a motion that begins at `time`.
void check_waypoints_follow(const std::optional<std::vector<Waypoint>>& motion, double time, const std::string& place);

void check_throttle(double throttle, const std::string& place);
void check_wheel_torque(double torque, const std::string& place);
void check_hold(const AttitudeHoldSpec& hold, const std::vector<WheelSpec>& wheels, const std::string& place);

/// `place` is that of the body. Names are checked against one another elsewhere.
void check_equipment(const Equipment& equipment, const std::string& place);

}  // namespace berth::detail
