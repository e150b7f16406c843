// What a Mechanism and a JointedTree both do to their links, beside the articulated-body algorithm.
#pragma once

#include <berth/core/detail/articulated_bodies.hpp>
#include <berth/core/rigid_body.hpp>
#include <berth/support/detail/cosine_and_sine.hpp>

namespace berth::detail {

/// The passes of the simulator, in which a hinge turns alike in a lane and alone.
struct LanewiseLinks : RigidLinks {
  template <class Scalar>
  static void find_cosine_and_sine(const Scalar& angle, Scalar& cosine, Scalar& sine) {
    const std::array<Scalar, 2> both = lanewise_cosine_and_sine(angle);
    cosine = both[0];
    sine = both[1];
  }
};

template <class Scalar>
[[nodiscard]] inline Vector3<Scalar> take_vector(const Scalar*& at) {
  at += 3;
  return {at[-3], at[-2], at[-1]};
}

template <class Scalar>
inline void put_vector(Scalar*& at, const Vector3<Scalar>& vector) {
  BERTH_DETAIL_UNROLL
  for (Eigen::Index i = 0; i < 3; ++i) *at++ = vector[i];
}

/// Takes the base's attitude and rate, and each joint's, from the front of a packed state.
template <class Links, class Scalar>
inline void unpack_joints(Links& links, const Scalar*& position, const Scalar*& rate) {
  for (std::size_t i = 0; i < links.size(); ++i) {
    LinkOf<Scalar>& link = links[i];
    if (i == 0 || link.type == JointType::ball) {
      const Scalar w = *position++;
      link.turn = Rotation<Scalar>::from_unit_quaternion(w, take_vector(position));
      link.rate = take_vector(rate);
    } else if (link.type != JointType::fixed) {
      link.position = *position++;
      link.rate.x() = *rate++;
    }
  }
}

template <class Links, class Scalar>
inline void pack_joint_accelerations(const Links& links, Scalar*& slope) {
  for (std::size_t i = 0; i < links.size(); ++i) {
    const LinkOf<Scalar>& link = links[i];
    if (i == 0 || link.type == JointType::ball) {
      put_vector(slope, link.acceleration);
    } else if (link.type != JointType::fixed) {
      *slope++ = link.acceleration.x();
    }
  }
}

/// The weighted mean of a point on each link.
template <class Scalar>
struct MeanPoint {
  Vector3<Scalar> position = Vector3<Scalar>::Zero(), velocity = Vector3<Scalar>::Zero();

  /// `arm` goes from the link's origin to its point.
  void add(const Scalar& weight, const LinkOf<Scalar>& link, const Vector3<Scalar>& arm) {
    position = add_scaled(position, weight, sum(link.origin, arm));
    velocity = add_scaled(velocity, weight, sum(link.velocity, cross(link.spin, arm)));
  }

  /// Makes the links' positions and velocities count from it.
  template <class Links>
  void make_origin_of(Links& links) const {
    for (std::size_t i = 0; i < links.size(); ++i) {
      links[i].origin = difference(links[i].origin, position);
      links[i].velocity = difference(links[i].velocity, velocity);
    }
  }
};

/// The frame whose axes these are.
[[nodiscard]] Rotationd rotation_of_axes(const Matrix3d& axes);

template <class Scalar>
[[nodiscard]] inline FrameState<Scalar> frame_of_link(const LinkOf<Scalar>& link, bool is_base) {
  if (is_base) return {link.origin, link.velocity, link.turn, link.rate};
  return {link.origin, link.velocity, lane_by_lane<Scalar>(rotation_of_axes, link.axes),
          transposed_times(link.axes, link.spin)};
}

/// Adds to a load about the link's origin.
template <class Scalar>
inline void add_load(Wrench<Scalar>& load, const LinkOf<Scalar>& link, const Vector3<Scalar>& force,
                     const Vector3<Scalar>& point, const Vector3<Scalar>& torque) {
  load.force = sum(load.force, force);
  load.torque = sum(load.torque, sum(torque, cross(difference(point, link.origin), force)));
}

/// The quick way for a lone link whose origin is its centre of mass.
template <class Scalar>
inline void solve_rigid_body(LinkOf<Scalar>& body, const Matrix3<Scalar>& inverse_inertia, const Wrench<Scalar>& load) {
  body.acceleration =
      angular_acceleration(body.mass.inertia, inverse_inertia, body.rate, transposed_times(body.axes, load.torque));
  body.response = {scaled(1.0 / body.mass.mass, load.force), times(body.axes, body.acceleration)};
}

/// The rotation vector of a quaternion as it stands, so that it goes on smoothly a little past a half turn.
[[nodiscard]] Vector3d unwrapped_log(const Rotationd& turn);

/// The spring and the damper of one link's joint.
template <class Scalar>
struct JointSpring {
  Scalar stiffness = 0.0, damping = 0.0, rest = 0.0;
  Rotation<Scalar> unrest;  ///< The inverse of a ball's rest.

  [[nodiscard]] Vector3<Scalar> effort(const LinkOf<Scalar>& link) const {
    if (link.type != JointType::ball) {
      return {stiffness * (rest - link.position) - damping * link.rate.x(), Scalar(0), Scalar(0)};
    }
    const Vector3<Scalar> damper = scaled(-damping, link.rate);
    return in_every_lane(stiffness == 0.0)
               ? damper
               : add_scaled(damper, -stiffness, lane_by_lane<Scalar>(unwrapped_log, unrest * link.turn));
  }

  auto members() { return std::tie(stiffness, damping, rest, unrest); }
};

}  // namespace berth::detail
