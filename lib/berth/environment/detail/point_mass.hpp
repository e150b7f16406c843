// The gravity of a point mass, and the torque of any field's gradient, for any scalar.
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

/// The torque about a body's centre of mass from the gradient of gravity there. All are in the body's axes.
template <class Scalar>
[[nodiscard]] inline Vector3<Scalar> gradient_torque(const Matrix3<Scalar>& gradient, const Matrix3<Scalar>& inertia) {
  const auto product = [&](int i, int j) {
    return Scalar(gradient(i, 0) * inertia(0, j) + gradient(i, 1) * inertia(1, j) + gradient(i, 2) * inertia(2, j));
  };
  return {Scalar(product(1, 2) - product(2, 1)), Scalar(product(2, 0) - product(0, 2)),
          Scalar(product(0, 1) - product(1, 0))};
}

/// The pull of a mass at `s` on a body at `r`, less its pull on the origin. This is Battin's form, which never takes
/// the difference of the two pulls: for the Sun, that would lose four digits.
[[nodiscard]] inline Vector3d tidal_gravity(double mu, const Vector3d& s, const Vector3d& r) {
  const Vector3d apart = difference(r, s);
  const double s2 = dot(s, s), d2 = dot(apart, apart), s3 = s2 * std::sqrt(s2), d3 = d2 * std::sqrt(d2);
  const double excess = dot(r, difference(apart, s));                               // d2 - s2
  const double growth = excess * (d2 * d2 + d2 * s2 + s2 * s2) / (s3 * (s3 + d3));  // d3 / s3 - 1
  return scaled(-mu / d3, add_scaled(r, growth, s));
}

/// The derivative of point_mass_gravity() by `r`.
[[nodiscard]] inline Matrix3d point_mass_gradient(double mu, const Vector3d& r) {
  const double square = dot(r, r);
  return mu / (square * square * std::sqrt(square)) * (3 * r * r.transpose() - square * Matrix3d::Identity());
}

}  // namespace berth::detail
