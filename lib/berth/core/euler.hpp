// Euler angles in the twelve intrinsic sequences.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <optional>
#include <string_view>

#include <berth/core/rotation.hpp>

namespace berth {

/// The axes turned about, in order. Each turn is about an axis of the frame that the turns before it have left.
enum class EulerSequence : std::uint8_t { xyz, xzy, yxz, yzx, zxy, zyx, xyx, xzx, yxy, yzy, zxz, zyz };

namespace detail {

inline constexpr std::array<char[4], 12> euler_names{"xyz", "xzy", "yxz", "yzx", "zxy", "zyx",
                                                     "xyx", "xzx", "yxy", "yzy", "zxz", "zyz"};

constexpr int euler_axis(EulerSequence sequence, int turn) {
  return euler_names[static_cast<std::size_t>(sequence)][turn] - 'x';
}

}  // namespace detail

/// The sequence of a name such as "zyx".
[[nodiscard]] constexpr std::optional<EulerSequence> euler_sequence(std::string_view name) {
  for (std::size_t i = 0; i < detail::euler_names.size(); ++i) {
    if (name == detail::euler_names[i]) return static_cast<EulerSequence>(i);
  }
  return std::nullopt;
}

/// Angles are in the order applied.
template <class Scalar>
[[nodiscard]] Rotation<Scalar> from_euler(EulerSequence sequence, const Vector3<Scalar>& angles) {
  Rotation<Scalar> rotation;
  for (int turn = 0; turn < 3; ++turn) {
    Vector3<Scalar> about_axis = Vector3<Scalar>::Zero();
    about_axis[detail::euler_axis(sequence, turn)] = angles[turn];
    rotation = rotation * Rotation<Scalar>::exp(about_axis);
  }
  return rotation;
}

/// Angles that rebuild the rotation. The first and last lie in [-pi, pi]; the middle one in [-pi/2, pi/2], or in
/// [0, pi] where the first and last axes are the same. At gimbal lock the last angle is zero.
template <class Scalar>
[[nodiscard]] Vector3<Scalar> to_euler(EulerSequence sequence, const Rotation<Scalar>& rotation) {
  using Real = detail::Real<Scalar>;
  using detail::arc_tangent, detail::root;
  constexpr Real pi = std::numbers::pi_v<Real>;
  const int first = detail::euler_axis(sequence, 0);
  const int second = detail::euler_axis(sequence, 1);
  const bool repeats = detail::euler_axis(sequence, 2) == first;
  const Real parity = (first + 1) % 3 == second ? 1 : -1;

  // With a repeated axis, (a, b) is cos(middle/2) times the cosine and sine of half the outer angles' sum, and (c, d)
  // is sin(middle/2) times those of half their difference. A quarter turn about the second axis brings the other
  // sequences to that form.
  const Scalar &w = rotation.w(), &i = rotation.xyz()[first], &j = rotation.xyz()[second];
  const Scalar k = parity * rotation.xyz()[3 - first - second];
  const Scalar a = repeats ? w : Scalar(w - j), b = repeats ? i : Scalar(i - k);
  const Scalar c = repeats ? j : Scalar(j + w), d = repeats ? k : Scalar(k + i);
  const Scalar cosine = root<Scalar>(a * a + b * b), sine = root<Scalar>(c * c + d * d);

  // Within a few roundings of zero, a pair has no direction of its own.
  const Real lock = 8 * detail::epsilon<Scalar>();
  const Scalar half_sum = cosine < lock ? arc_tangent(d, c) : arc_tangent(b, a);
  const Scalar half_difference = sine < lock ? half_sum : arc_tangent(d, c);
  const Scalar half_middle = arc_tangent(sine, cosine);

  const auto wrapped = [&](const Scalar& x) -> Scalar {
    if (x > pi) return x - 2 * pi;
    return x < -pi ? Scalar(x + 2 * pi) : x;
  };
  const Scalar last = wrapped(half_sum - half_difference);
  return {wrapped(half_sum + half_difference), Scalar(Real(2) * half_middle - (repeats ? 0 : pi / 2)),
          repeats ? last : Scalar(-parity * last)};
}

}  // namespace berth
