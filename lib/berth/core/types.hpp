// Vectors and matrices of any scalar.
//
// Names carry their frames so that adjacent letters cancel: R_AB and X_AB are the rotation and the pose of frame B in
// frame A, and p_A is a point in A's coordinates, so p_A = X_AB * p_B and X_AC = X_AB * X_BC. N is the inertial frame.
#pragma once

#include <Eigen/Core>
#include <Eigen/Geometry>

namespace berth {

template <class Scalar>
using Vector3 = Eigen::Matrix<Scalar, 3, 1>;
template <class Scalar>
using Matrix3 = Eigen::Matrix<Scalar, 3, 3>;

using Vector3d = Vector3<double>;
using Matrix3d = Matrix3<double>;

}  // namespace berth
