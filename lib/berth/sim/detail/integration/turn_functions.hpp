// The exponential map of a rotation vector, and its derivative.
#pragma once

#include <array>

#include <berth/support/detail/lanewise.hpp>
#include <berth/support/detail/polynomial.hpp>

namespace berth::detail {

/// For a turn by the angle a: cos(a/2), sin(a/2) / a, and (1 - (a/2) cot(a/2)) / a^2, which weighs the double cross
/// product in dexp's inverse.
template <class Scalar>
[[nodiscard]] inline std::array<Scalar, 3> turn_functions(const Scalar& angle_squared) {
  // Their series in a^2. Up to a radian, each one's first term left out is at or under rounding.
  static constexpr Polynomial<3> series{
      {{{1, 1.0 / 2, 1.0 / 12},
        {-1.0 / 8, -1.0 / 48, 1.0 / 720},
        {1.0 / 384, 1.0 / 3840, 1.0 / 30240},
        {-1.0 / 46080, -1.0 / 645120, 1.0 / 1209600},
        {1.0 / 10321920, 1.0 / 185794560, 1.0 / 47900160},
        {-1.0 / 3715891200, -1.0 / 81749606400, 691.0 / 1307674368000},
        {1.0 / 1961990553600, 1.0 / 51011754393600, 1.0 / 74724249600},
        {-1 / 1428329123020800.0, -1 / 42849873690624000.0, 3617 / 10670622842880000.0}}}};
  const std::array<Scalar, 3> near = series.at<Scalar>(angle_squared);
  const Mask<Scalar> is_near = angle_squared < 1.0;
  if (in_every_lane(is_near)) [[likely]] {
    return near;
  }
  const auto [cosine, sine_over_angle] = lane_by_lane<Scalar>(plain_half_angle, angle_squared);
  return {choose(is_near, near[0], cosine), choose(is_near, near[1], sine_over_angle),
          choose(is_near, near[2], (1.0 - cosine / (2.0 * sine_over_angle)) / angle_squared)};
}

/// How fast a rotation vector changes while its frame turns at `spin`, in its own axes: dexp's inverse. `weight` is the
/// last of its turn_functions().
template <class Scalar>
[[nodiscard]] inline Vector3<Scalar> turn_rate(const Vector3<Scalar>& turn, const Vector3<Scalar>& spin,
                                               const Scalar& weight) {
  const Vector3<Scalar> once = cross(turn, spin);
  return sum(spin, add_scaled(scaled(0.5, once), weight, cross(turn, once)));
}

template <class Scalar>
[[nodiscard]] inline Vector3<Scalar> turn_rate(const Vector3<Scalar>& turn, const Vector3<Scalar>& spin) {
  return turn_rate(turn, spin, turn_functions(dot(turn, turn))[2]);
}

}  // namespace berth::detail
