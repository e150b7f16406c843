// The cosine and the sine of an angle, with the same bits in a lane as alone. Those of the C library and of xsimd
// differ in the last place.
#pragma once

#include <array>
#include <cmath>
#include <numbers>

#include <berth/support/detail/lanewise.hpp>

namespace berth::detail {

/// The C library's.
[[nodiscard]] std::array<double, 2> plain_cosine_and_sine(double angle);

/// They differ from those by no more than epsilon.
template <class Scalar>
[[nodiscard]] inline std::array<Scalar, 2> lanewise_cosine_and_sine(const Scalar& angle) {
  using std::abs;
  // A sum with this keeps no fraction.
  constexpr double rounder = 0x1.8p52;
  // Pi / 2 in two parts. The first has 33 digits, so its product with a count of up to 20 is exact.
  constexpr double quarter_turn = 0x1.921fb544p0, rest_of_quarter_turn = 0x1.0b4611a626331p-34, widest = 1e6;
  const Scalar quarters = (angle * (2 / std::numbers::pi) + rounder) - rounder;
  const Scalar x = (angle - quarters * quarter_turn) - quarters * rest_of_quarter_turn, square = x * x;

  // Taylor's series to x^16 and x^17, by Horner's rule.
  static constexpr auto terms = [] {
    std::array<double, 18> signed_inverse_factorials{1, 1};
    for (std::size_t n = 2; n < signed_inverse_factorials.size(); ++n)
      signed_inverse_factorials[n] = -signed_inverse_factorials[n - 2] / static_cast<double>(n * (n - 1));
    return signed_inverse_factorials;
  }();
  Scalar even = terms[16], odd = terms[17];
#pragma GCC unroll 7
  for (std::size_t n = 14; n > 0; n -= 2) {
    even = terms[n] + square * even;
    odd = terms[n + 1] + square * odd;
  }
  const Scalar cosine = 1.0 + square * even, sine = x + x * (square * odd);

  // From -2 to 2.
  const Scalar quadrant = quarters - 4.0 * ((0.25 * quarters + rounder) - rounder);
  const Mask<Scalar> is_across = abs(quadrant) == 1.0, is_near = abs(angle) < widest;
  const Scalar sign = choose(is_across, quadrant, 1.0 - abs(quadrant));
  const std::array<Scalar, 2> both{sign * choose(is_across, -sine, cosine), sign * choose(is_across, cosine, sine)};
  if (in_every_lane(is_near)) [[likely]] {
    return both;
  }
  const std::array<Scalar, 2> far = lane_by_lane<Scalar>(plain_cosine_and_sine, angle);
  return {choose(is_near, both[0], far[0]), choose(is_near, both[1], far[1])};
}

}  // namespace berth::detail
