// The gravity of a point mass: its pull, its torque and its tide.
#pragma once

#include <cmath>

#include <berth/core/detail/symmetric.hpp>

namespace berth::detail {

/// The acceleration at `r` from the mass.
template <class Scalar, class Mu>
[[nodiscard]] inline Vector3<Scalar> point_mass_gravity(const Mu& mu, const Vector3<Scalar>& r) {
  using std::sqrt;
  const Scalar square = dot(r, r);
  // In this form the division does not wait for the root.
  return scaled(Scalar(Scalar(-mu / Scalar(square * square)) * sqrt(square)), r);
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
template <class Scalar>
[[nodiscard]] inline Matrix3<Scalar> point_mass_gradient(const Scalar& mu, const Vector3<Scalar>& r) {
  using std::sqrt;
  const Scalar square = dot(r, r), scale = mu / (square * square * sqrt(square));
  Matrix3<Scalar> gradient = Matrix3<Scalar>::Zero();
  add_symmetric(gradient, [&](int i, int j) { return scale * (3.0 * r[i] * r[j] - (i == j ? square : Scalar(0))); });
  return gradient;
}

/// point_mass_gravity() at r + d less that at r, in Battin's form, which has no difference of near values.
template <class Scalar>
[[nodiscard]] inline Vector3<Scalar> point_mass_difference(const Scalar& mu, const Vector3<Scalar>& r,
                                                           const Vector3<Scalar>& d) {
  using std::sqrt;
  const Scalar square = dot(r, r), q = dot(d, add_scaled(d, 2.0, r)) / square;
  const Scalar cube = (1.0 + q) * sqrt(1.0 + q), excess = q * (3.0 + q * (3.0 + q)) / (1.0 + cube);
  return scaled(mu / (square * sqrt(square) * cube), difference(scaled(excess, r), d));
}

/// The rate of point_mass_gravity() for a body that moves at `v`.
[[nodiscard]] inline Vector3d point_mass_jerk(double mu, const Vector3d& r, const Vector3d& v) {
  const double per_square = 1 / dot(r, r);
  return scaled(-mu * per_square * std::sqrt(per_square), add_scaled(v, -3 * dot(r, v) * per_square, r));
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

}  // namespace berth::detail
