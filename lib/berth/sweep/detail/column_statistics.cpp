#include <algorithm>
#include <cmath>

#include <berth/core/detail/algebra.hpp>
#include <berth/sweep/detail/column_statistics.hpp>

namespace berth::detail {
namespace {

/// Of `term(value)` over the values that are not NaN, and NaN if there are none.
template <class Term>
double average(const std::vector<double>& values, Term term) {
  double total = 0, lost = 0, count = 0;
  for (const double value : values) {
    if (std::isnan(value)) continue;
    add_compensated(total, lost, term(value));
    ++count;
  }
  return count > 0 ? total / count : Statistics::none;
}

/// Taken from the first value, so that a column that never varies has that very value as its mean.
double mean_of(const std::vector<double>& values) {
  const auto first = std::find_if(values.begin(), values.end(), [](double value) { return !std::isnan(value); });
  return first == values.end() ? Statistics::none : *first + average(values, [&](double x) { return x - *first; });
}

void find_percentiles(std::vector<double>& values, Statistics& statistics) {
  auto unsorted = values.begin();
  for (std::size_t i = 0; i < Statistics::percents.size(); ++i) {
    const double rank = Statistics::percents[i] / 100 * static_cast<double>(values.size() - 1);
    const auto below = values.begin() + static_cast<std::ptrdiff_t>(rank);
    std::nth_element(unsorted, below, values.end());
    unsorted = below;
    const double above = below + 1 == values.end() ? *below : *std::min_element(below + 1, values.end());
    statistics.percentiles[i] = *below + (rank - std::floor(rank)) * (above - *below);
    if (Statistics::percents[i] == 50) statistics.median = statistics.percentiles[i];
  }
}

}  // namespace

Statistics statistics_of(std::vector<double>& values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  Statistics statistics;
  statistics.count = values.size();
  if (values.empty()) return statistics;
  const double mean = statistics.mean = mean_of(values), count = static_cast<double>(values.size());
  if (count > 1) {
    const double square = average(values, [&](double x) { return (x - mean) * (x - mean); });
    statistics.sigma = std::sqrt(square * count / (count - 1));
  }
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  statistics.least = *least;
  statistics.most = *most;
  find_percentiles(values, statistics);
  return statistics;
}

std::vector<std::pair<std::uint64_t, double>> worst_runs(const std::vector<double>& values, std::uint64_t first_run,
                                                         Worst worst, std::size_t count) {
  const double mean = mean_of(values);
  const auto badness = [&](double x) {
    return worst == Worst::either ? std::abs(x - mean) : worst == Worst::low ? -x : x;
  };
  std::vector<std::pair<std::uint64_t, double>> runs;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::isnan(values[i])) continue;
    auto place = runs.end();
    while (place != runs.begin() && badness((place - 1)->second) < badness(values[i])) --place;
    runs.insert(place, {first_run + i, values[i]});
    if (runs.size() > count) runs.pop_back();
  }
  return runs;
}

}  // namespace berth::detail
