// Prescribed motion through waypoints.
#pragma once

#include <tuple>
#include <vector>

#include <berth/mechanism/specs.hpp>

namespace berth::detail {

template <class Scalar>
struct ProfilePointOf {
  Scalar position, rate, acceleration;

  auto members() { return std::tie(position, rate, acceleration); }
};

using ProfilePoint = ProfilePointOf<double>;

/// A quintic between each waypoint and the next, and a steady rate outside them. There must be at least one.
[[nodiscard]] ProfilePoint profile_at(const std::vector<Waypoint>& waypoints, double time);

/// The time of the first waypoint after `time`, or infinity.
[[nodiscard]] double next_waypoint(const std::vector<Waypoint>& waypoints, double time);

/// Makes a prescribed joint's motion start now from its position and rate: drops the waypoints up to `time + slack`
/// and puts the present first. From then on the profile is a function of time alone.
void begin_motion(JointSpec& joint, double time, double slack);

}  // namespace berth::detail
