// Statistics and the worst runs of one column, in which NaN stands for a run that has no value.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include <berth/sweep/statistics.hpp>

namespace berth::detail {

/// Which values of a measure are bad. `either` is those furthest from the mean.
enum class Worst : std::uint8_t { low, high, either };

/// It leaves the values in another order, and without the NaNs.
[[nodiscard]] Statistics statistics_of(std::vector<double>& values);

/// The `count` worst runs and their values, worst first. Of equal ones the earlier run comes first.
[[nodiscard]] std::vector<std::pair<std::uint64_t, double>> worst_runs(const std::vector<double>& values,
                                                                       std::uint64_t first_run, Worst worst,
                                                                       std::size_t count);

}  // namespace berth::detail
