#include <algorithm>
#include <limits>

#include <berth/mechanism/detail/profile.hpp>

namespace berth::detail {
namespace {

auto waypoint_after(const std::vector<Waypoint>& waypoints, double time) {
  return std::partition_point(waypoints.begin(), waypoints.end(), [&](const Waypoint& w) { return w.time <= time; });
}

}  // namespace

ProfilePoint profile_at(const std::vector<Waypoint>& waypoints, double time) {
  const auto to = waypoint_after(waypoints, time);
  const Waypoint& from = to == waypoints.begin() ? *to : *(to - 1);
  const double elapsed = time - from.time;
  const ProfilePoint coast{from.position + from.rate * elapsed, from.rate, 0};
  if (to == waypoints.begin() || to == waypoints.end()) return coast;

  // The terms in s^3, s^4 and s^5 make up what coasting would miss in position and in rate.
  const double span = to->time - from.time, s = elapsed / span;
  const double gap = to->position - from.position - from.rate * span, gain = (to->rate - from.rate) * span;
  const double c3 = 10 * gap - 4 * gain, c4 = 7 * gain - 15 * gap, c5 = 6 * gap - 3 * gain;
  return {coast.position + s * s * s * (c3 + s * (c4 + s * c5)),
          coast.rate + s * s * (3 * c3 + s * (4 * c4 + s * 5 * c5)) / span,
          s * (6 * c3 + s * (12 * c4 + s * 20 * c5)) / (span * span)};
}

double next_waypoint(const std::vector<Waypoint>& waypoints, double time) {
  const auto next = waypoint_after(waypoints, time);
  return next == waypoints.end() ? std::numeric_limits<double>::infinity() : next->time;
}

void begin_motion(JointSpec& joint, double time, double slack) {
  if (!joint.motion) return;
  std::vector<Waypoint>& waypoints = *joint.motion;
  waypoints.erase(waypoints.begin(), waypoint_after(waypoints, time + slack));
  waypoints.insert(waypoints.begin(), {time, joint.position[0], joint.rate[0]});
}

}  // namespace berth::detail
