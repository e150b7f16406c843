// A value, with what rounding may have left in it.
#pragma once

#include <limits>

namespace berth::detail {

/// What rounding may leave in a quantity, as a share of the terms that it is made from.
inline constexpr double reading_noise = 16 * std::numeric_limits<double>::epsilon();

/// A margin is a Reading that is positive for as long as the equations of motion keep their form. It starts this share
/// of its scale clear of zero, which is more than rounding and less than any result shows. An infinite one is not in
/// use.
inline constexpr double margin_give = 1e-12;

struct Reading {
  double value = std::numeric_limits<double>::infinity();
  double noise = 0;  ///< A difference under this means nothing.
};

/// The margin that runs out once `value`, which is made from terms of the size `scale`, has passed below zero.
[[nodiscard]] inline Reading margin_of(double value, double scale) {
  return {value + margin_give * scale, reading_noise * scale};
}

/// How fast two shapes go past each other, at the most, and the size of the smallest feature that is looked for.
struct Passing {
  double speed = 0, grain = 0;
};

}  // namespace berth::detail
