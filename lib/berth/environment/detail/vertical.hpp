// Height and latitude above an ellipsoid, without a trigonometric function.
#pragma once

#include <cmath>

#include <berth/environment/frames.hpp>

namespace berth::detail {

/// The normal of an ellipsoid that passes through a point.
struct Vertical {
  double cos_latitude, sin_latitude, height;
};

/// Halley's iteration on the tangent s / c of the reduced latitude (Fukushima, J. Geodesy 79, 2006). One pass gives the
/// height to rounding and the latitude to 4e-11 rad above the Earth's surface; two give both to rounding.
[[nodiscard]] inline Vertical vertical_through(const Ellipsoid& figure, double from_axis, double z, int passes) {
  const double a = figure.equatorial_radius, ratio = 1 - figure.flattening, e2 = 1 - ratio * ratio;
  const double per_a = 1 / a, p = from_axis * per_a, up = std::abs(z) * per_a, q = ratio * up;
  double s = up, c = ratio * p;
  for (int pass = 0; pass < passes; ++pass) {
    if (pass > 0) {  // Each pass raises the size of (s, c) to its sixth power.
      const double size = std::abs(s) + std::abs(c);
      s /= size;
      c /= size;
    }
    const double square = s * s + c * c, length = std::sqrt(square), cube = square * length;
    const double d = q * cube + e2 * s * s * s, f = p * cube - e2 * c * c * c;
    const double bend = 1.5 * e2 * s * c * c * ((p * s - q * c) * length - e2 * s * c);
    s = d * f - bend * s;
    c = f * f - bend * c;
  }
  const double across = ratio * c, length = std::sqrt(across * across + s * s);
  if (!(length > 0 && length < HUGE_VAL) || c <= 0) return {0, std::copysign(1.0, z), std::abs(z) - a * ratio};
  const double per_length = 1 / length;
  const double height = (from_axis * across + std::abs(z) * s - a * ratio * std::sqrt(s * s + c * c)) * per_length;
  return {across * per_length, std::copysign(s * per_length, z), height};
}

}  // namespace berth::detail
