// The gravity-gradient torque, which rigid trees and the links of mechanisms share.
#pragma once

#include <berth/core/types.hpp>

namespace berth::detail {

/// The torque about a body's centre of mass from the gradient of gravity there. All are in one set of axes.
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

}  // namespace berth::detail
