// The pose and motion of a frame, and the loads that change it.
#pragma once

#include <berth/core/pose.hpp>

namespace berth {

/// A frame F seen from another, N, which is the inertial frame unless stated. At rest at the origin by default.
template <class Scalar>
struct FrameState {
  using Vector = Vector3<Scalar>;

  Vector position = Vector::Zero();  ///< F's origin in N.
  Vector velocity = Vector::Zero();  ///< Of that origin, in N's axes.
  Rotation<Scalar> attitude;         ///< R_NF.
  Vector rate = Vector::Zero();      ///< F's angular velocity in N, in F's own axes.

  [[nodiscard]] Pose<Scalar> pose() const { return {position, attitude}; }

  /// The state of the frame that has F's axes and its origin at a point fixed in F.
  [[nodiscard]] FrameState at(const Vector& p_F) const {
    return {position + attitude * p_F, velocity + attitude * detail::cross(rate, p_F), attitude, rate};
  }

  /// The state of a frame G that is fixed in F.
  [[nodiscard]] FrameState at(const Pose<Scalar>& X_FG) const {
    const FrameState origin = at(X_FG.position);
    return {origin.position, origin.velocity, attitude * X_FG.orientation, X_FG.orientation.inverse() * rate};
  }

  /// The state in N of a frame G, given its state in F.
  [[nodiscard]] FrameState operator*(const FrameState& G_in_F) const {
    FrameState G_in_N = at(G_in_F.pose());
    G_in_N.velocity += attitude * G_in_F.velocity;
    G_in_N.rate += G_in_F.rate;
    return G_in_N;
  }

  /// F as seen from another frame, whose state in N is given.
  [[nodiscard]] FrameState relative_to(const FrameState& other) const {
    const Rotation<Scalar> R_ON = other.attitude.inverse();
    const Rotation<Scalar> R_OF = R_ON * attitude;
    const Vector p_O = R_ON * Vector(position - other.position);
    return {p_O, R_ON * Vector(velocity - other.velocity) - other.rate.cross(p_O), R_OF,
            rate - R_OF.inverse() * other.rate};
  }

  [[nodiscard]] bool is_finite() const {
    return pose().is_finite() && detail::is_finite(velocity) && detail::is_finite(rate);
  }
};

using FrameStated = FrameState<double>;

/// A force, and a torque about a frame's origin, both in that frame's axes. It also holds an impulse.
template <class Scalar>
struct Wrench {
  Vector3<Scalar> force = Vector3<Scalar>::Zero();
  Vector3<Scalar> torque = Vector3<Scalar>::Zero();

  /// The same load with its torque taken about another point of the frame.
  [[nodiscard]] Wrench about(const Vector3<Scalar>& point) const { return {force, torque - point.cross(force)}; }

  /// A load given in frame B, as frame A sees it. This is how a load passes up the tree.
  [[nodiscard]] Wrench transformed(const Pose<Scalar>& X_AB) const {
    return Wrench{X_AB.orientation * force, X_AB.orientation * torque}.about(-X_AB.position);
  }

  Wrench& operator+=(const Wrench& other) {
    force += other.force;
    torque += other.torque;
    return *this;
  }
};

using Wrenchd = Wrench<double>;

/// The rates of change of a FrameState's velocity (in inertial axes) and rate (in the frame's axes).
template <class Scalar>
struct Acceleration {
  Vector3<Scalar> linear = Vector3<Scalar>::Zero();
  Vector3<Scalar> angular = Vector3<Scalar>::Zero();
};

}  // namespace berth
