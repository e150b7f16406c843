// The cosine and the sine of an angle, with the same bits in a lane as alone. Those of the C library and of xsimd
// differ in the last place.
#pragma once

#include <array>
#include <cmath>
#include <numbers>

#include <berth/support/detail/lanewise.hpp>
#include <berth/support/detail/polynomial.hpp>

namespace berth::detail {

/// The C library's.
[[nodiscard]] std::array<double, 2> plain_cosine_and_sine(double angle);

/// Within an eighth of a turn: Taylor's series to x^16 and x^17.
template <class Scalar>
[[nodiscard]] inline std::array<Scalar, 2> cosine_and_sine_of_small(const Scalar& x) {
  // In x^2, of (cos x - 1) / x^2 and (sin x - x) / x^3.
  static constexpr Polynomial<2> series = [] {
    Polynomial<2> both;
    double even = 1, odd = 1, n = 0;
    for (Polynomial<2>::Values& terms : both.terms) {
      n += 2;
      even = -even / (n * (n - 1));
      odd = -odd / (n * (n + 1));
      terms = {even, odd};
    }
    return both;
  }();
  const Scalar square = x * x;
  const auto [even, odd] = series.at<Scalar>(square);
  return {1.0 + square * even, x + (x * square) * odd};
}

/// They differ from the C library's by no more than epsilon.
template <class Scalar>
[[nodiscard]] inline std::array<Scalar, 2> lanewise_cosine_and_sine(const Scalar& angle) {
  using std::abs;
  constexpr double under_an_eighth = 0.78;
  if (in_every_lane(abs(angle) < under_an_eighth)) return cosine_and_sine_of_small(angle);
  // A sum with this keeps no fraction.
  constexpr double rounder = 0x1.8p52;
  // Pi / 2 in two parts. The first has 33 digits, so its product with a count of up to 20 is exact.
  constexpr double quarter_turn = 0x1.921fb544p0, rest_of_quarter_turn = 0x1.0b4611a626331p-34, widest = 1e6;
  const Scalar quarters = (angle * (2 / std::numbers::pi) + rounder) - rounder;
  const auto [cosine, sine] =
      cosine_and_sine_of_small<Scalar>((angle - quarters * quarter_turn) - quarters * rest_of_quarter_turn);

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
