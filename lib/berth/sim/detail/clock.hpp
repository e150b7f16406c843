// Comparing times that were computed in different ways.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>

namespace berth::detail {

inline constexpr double never = std::numeric_limits<double>::infinity();

/// How far past `time` another can be and still be the same.
[[nodiscard]] inline double time_slack(double time) {
  return 8 * std::numeric_limits<double>::epsilon() * std::abs(time);
}

/// Whether two times differ only by rounding, as 0.9 and 3 * 0.3 do. A typed time, a unit's factor and a product with a
/// count each bring half an epsilon, on either side.
[[nodiscard]] inline bool same_time(double a, double b) {
  return a == b || std::abs(a - b) <= time_slack(std::min(std::abs(a), std::abs(b)));
}

[[nodiscard]] inline bool earlier(double a, double b) { return a < b && !same_time(a, b); }

/// The last count k for which k * interval is not after `time`.
[[nodiscard]] inline std::int64_t count_until(double time, double interval) {
  const double nearest = std::round(time / interval);
  return static_cast<std::int64_t>(earlier(time, nearest * interval) ? nearest - 1 : nearest);
}

}  // namespace berth::detail
