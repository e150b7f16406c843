// The gravity of a point mass, and its torque.
#pragma once

#include <cmath>

#include <berth/core/detail/algebra.hpp>

namespace berth::detail {

/// The acceleration at `r` from the mass.
template <class Scalar, class Mu>
[[nodiscard]] inline Vector3<Scalar> point_mass_gravity(const Mu& mu, const Vector3<Scalar>& r) {
  using std::sqrt;
  const Scalar square = dot(r, r);
  return scaled(Scalar(-mu / Scalar(square * sqrt(square))), r);
}

/// The torque about a body's centre of mass, which is at `r` from the mass. All are in the body's axes.
template <class Scalar, class Mu>
[[nodiscard]] inline Vector3<Scalar> point_mass_torque(const Mu& mu, const Vector3<Scalar>& r,
                                                       const Matrix3<Scalar>& inertia) {
  using std::sqrt;
  const Scalar square = dot(r, r);
  return scaled(Scalar(Real<Scalar>(3) * mu / Scalar(square * square * sqrt(square))), cross(r, times(inertia, r)));
}

/// The derivative of point_mass_gravity() by `r`.
[[nodiscard]] inline Matrix3d point_mass_gradient(double mu, const Vector3d& r) {
  const double square = dot(r, r);
  return mu / (square * square * std::sqrt(square)) * (3 * r * r.transpose() - square * Matrix3d::Identity());
}

}  // namespace berth::detail
