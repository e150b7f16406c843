// The quantities of one body, or of a point on it, as seen from another.
#include <berth/environment/detail/earth_frames.hpp>
#include <berth/sim/detail/quantities/probe.hpp>

namespace berth::detail {
namespace {

/// The subject's frame and the other, from one origin, and the sizes of what they were rounded with.
struct FramePair {
  FrameStated here, there;
  double length = 0, speed = 0;

  explicit FramePair(const Probe& probe) {
    const Subject& subject = probe.subject();
    const auto frame_of = [&](std::size_t body, const std::optional<Posed>& X_SF) {
      if (!probe.are_together(body, subject.body)) return undefined_state();
      Tree& tree = probe.world().tree(body, probe.time());
      return probe.frame_beside(body, subject.body, X_SF).at(X_SF ? *X_SF : tree.frame_pose(body, Frame::body));
    };
    here = frame_of(subject.body, subject.X_SF);
    there = frame_of(*subject.to, subject.X_TG);
    // Each was reached by way of other frames of its tree, whose offsets and velocities may have cancelled.
    constexpr double detour = 10;
    length = here.position.norm() + there.position.norm() + detour;
    speed = here.velocity.norm() + there.velocity.norm() + (here.rate.norm() + there.rate.norm()) * length;
    if (&probe.world().island(subject.body) == &probe.world().island(*subject.to)) return;
    length += probe.tree().origin().position.norm();
    speed += probe.tree().origin().velocity.norm();
  }
};

/// A state in LVLH, with x bent along the circle through the frame's origin and z measured down from that circle. The
/// velocity is the rate of those coordinates, and the attitude is in LVLH as it is that far round the circle.
FrameStated curvilinear(const FrameStated& straight, double radius, double radial_speed) {
  const double along = straight.position.x(), up = radius - straight.position.z();
  const double forward = straight.velocity.x(), climb = radial_speed - straight.velocity.z();
  const double distance = std::hypot(along, up), phase = std::atan2(along, up);
  const double phase_rate = (up * forward - along * climb) / (distance * distance);
  const FrameStated turned =
      straight.relative_to({.attitude = Rotationd::exp({0, -phase, 0}), .rate = {0, -phase_rate, 0}});
  return {{radius * phase, straight.position.y(), radius - distance},
          {radial_speed * phase + radius * phase_rate, straight.velocity.y(),
           radial_speed - (along * forward + up * climb) / distance},
          turned.attitude,
          turned.rate};
}

void read_relative_state(const Probe& probe, Values& values) {
  using Axes = OutputSpec::RelativeFrame;
  FramePair pair(probe);
  const Subject& subject = probe.subject();
  if (subject.axes == Axes::body || !pair.there.is_finite()) {
    return values.add(pair.here.relative_to(pair.there), pair.length, pair.speed);
  }
  const Subject other{.body = subject.to.value(), .X_SF = subject.X_TG, .about = subject.about};
  const Probe there(probe.world(), other, probe.time());
  const FrameStated center = there.center_about_planet();
  if (subject.axes == Axes::ned) {
    const FrameStated axes = north_east_down_frame(there.planet(), probe.time(), there.state_about_planet());
    pair.there = {pair.there.position, pair.there.velocity, axes.attitude, axes.rate};
  } else {
    pair.there = lvlh_or_nan(center, pair.there);
  }
  if (subject.axes == Axes::orbital) {
    // An acceleration across the orbit's plane turns it about the radius, which is the frame's -z.
    const Vector3d normal = center.position.cross(center.velocity);
    Vector3d acceleration = there.evaluated_tree().ledger().acceleration;
    if (&there.planet() != &there.environment()) {
      acceleration += there.planet().gravity(probe.time(), center.position) -
                      there.environment().gravity(probe.time(), there.tree().center().position);
    }
    pair.there.rate.z() = -center.position.norm() * acceleration.dot(normal) / normal.squaredNorm();
  }
  const FrameStated seen = pair.here.relative_to(pair.there);
  if (subject.axes != Axes::curvilinear) return values.add(seen, pair.length, pair.speed);
  const double radius = center.position.norm();
  values.add(curvilinear(seen, radius, center.position.dot(center.velocity) / radius), pair.length + radius,
             pair.speed);
}

void read_range(const Probe& probe, Values& values) {
  const FramePair pair(probe);
  const Vector3d apart = pair.here.position - pair.there.position, velocity = pair.here.velocity - pair.there.velocity;
  const double distance = apart.norm();
  values.add(distance, pair.length);
  values.add(velocity.norm(), pair.speed);
  values.add(distance == 0 ? -velocity.norm() : -apart.dot(velocity) / distance, pair.speed);
}

void read_offset(const Probe& probe, Values& values) {
  const FramePair pair(probe);
  const Vector3d seen = pair.there.attitude.inverse() * difference(pair.here.position, pair.there.position);
  const double aside = std::sqrt(seen.y() * seen.y() + seen.z() * seen.z());
  values.add(aside, pair.length);
  if (seen.x() <= 0) return values.add(aside, pair.length);
  // A point that moves away from the mouth is not about to dip into it, which a watch knows by the lack of a scale.
  const bool recedes = pair.here.relative_to(pair.there).velocity.x() > 0;
  values.add(NAN, recedes ? 0 : pair.length);
}

void read_alignment(const Probe& probe, Values& values) {
  const FramePair pair(probe);
  const FrameStated seen = pair.here.relative_to(pair.there);
  values.add(angle_between(Rotationd(), seen.attitude), 1);
  values.add(angle_between(mated_pose(Posed{}, Posed{}).orientation, seen.attitude), 1);
  values.add(seen.rate.norm(), pair.here.rate.norm());
}

}  // namespace

FrameStated relative_motion(const Probe& probe) {
  const FramePair pair(probe);
  return pair.here.relative_to(pair.there);
}

const std::vector<QuantitySet>& relative_quantities() {
  static const std::vector<QuantitySet> sets{
      {.list = "rel_#:m rel_v#:m/s rel_qw:1 rel_q#:1 rel_w#:rad/s",
       .read = read_relative_state,
       .needs = Needs::other_body,
       .is_gentle = true},
      {.list = "distance:m relative_speed:m/s closing_speed:m/s",
       .read = read_range,
       .needs = Needs::other_body,
       .is_gentle = true},
      {.list = "lateral_offset:m offset_in_tube:m", .read = read_offset, .needs = Needs::other_body, .is_gentle = true},
      {.list = "relative_angle:rad misalignment:rad relative_rate:rad/s",
       .read = read_alignment,
       .needs = Needs::other_body,
       .is_gentle = true},
  };
  return sets;
}

}  // namespace berth::detail
