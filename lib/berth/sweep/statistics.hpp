// What a column of numbers amounts to.
#pragma once

#include <array>
#include <cstdint>
#include <limits>

namespace berth {

/// Of the runs that have a value. Each figure is NaN if there are too few of those to give it.
struct Statistics {
  /// The first and the last are where three standard deviations lie for a normal distribution.
  static constexpr std::array<double, 7> percents{0.135, 1, 5, 50, 95, 99, 99.865};
  static constexpr double none = std::numeric_limits<double>::quiet_NaN();

  std::uint64_t count = 0;
  double mean = none;
  double sigma = none;  ///< The sample's standard deviation, with n - 1 in the divisor.
  double least = none, median = none, most = none;
  /// At each of `percents`, interpolated linearly between ranks.
  std::array<double, percents.size()> percentiles{none, none, none, none, none, none, none};
};

}  // namespace berth
