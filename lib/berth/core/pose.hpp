// Where one frame lies in another.
#pragma once

#include <berth/core/rotation.hpp>

namespace berth {

/// The pose X_AB of a frame B in a frame A. The identity by default.
template <class Scalar>
struct Pose {
  Vector3<Scalar> position = Vector3<Scalar>::Zero();  ///< B's origin in A.
  Rotation<Scalar> orientation;                        ///< B's axes in A.

  [[nodiscard]] Vector3<Scalar> operator*(const Vector3<Scalar>& p_B) const { return position + orientation * p_B; }

  [[nodiscard]] Pose operator*(const Pose& X_BC) const {
    return {*this * X_BC.position, (orientation * X_BC.orientation).renormalized()};
  }

  [[nodiscard]] Pose inverse() const {
    const Rotation<Scalar> R_BA = orientation.inverse();
    return {-(R_BA * position), R_BA};
  }

  [[nodiscard]] bool is_finite() const { return detail::is_finite(position) && orientation.is_finite(); }
};

using Posed = Pose<double>;

/// The pose of a child C in a parent P when the child's point B is mated face to face with the parent's point A: the
/// origins meet, the x axes oppose and the z axes agree.
template <class Scalar>
[[nodiscard]] Pose<Scalar> mated_pose(const Pose<Scalar>& X_PA, const Pose<Scalar>& X_CB) {
  const Pose<Scalar> X_AB{.orientation = Rotation<Scalar>::from_unit_quaternion(Scalar(0), Vector3<Scalar>::UnitZ())};
  return X_PA * X_AB * X_CB.inverse();
}

}  // namespace berth
