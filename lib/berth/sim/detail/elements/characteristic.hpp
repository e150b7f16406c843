// A spring's load by its displacement: a straight line, or a table of them.
#pragma once

#include <algorithm>
#include <cmath>
#include <tuple>
#include <vector>

#include <berth/sim/connector.hpp>
#include <berth/support/detail/reading.hpp>

namespace berth::detail {

/// A load that goes straight with the displacement, and is `load` at `x`.
template <class Scalar>
struct StraightSpan {
  Scalar x = 0.0, load = 0.0, slope = 0.0;

  [[nodiscard]] Scalar at(const Scalar& displacement) const { return load + slope * (displacement - x); }

  auto members() { return std::tie(x, load, slope); }
};

/// Each span between two rows is a mode, and goes on straight past its ends, so the load is smooth within a step.
class Characteristic {
 public:
  Characteristic() = default;
  Characteristic(double at_zero, double slope) : rows_{{{0, at_zero, slope}, 0}} {}
  /// Of at least two rows, by rising displacement.
  explicit Characteristic(const std::vector<ForceRow>& table) : last_(table.back().displacement) {
    rows_.clear();
    double work = 0;
    for (std::size_t i = 0; i + 1 < table.size(); ++i) {
      const double width = table[i + 1].displacement - table[i].displacement;
      rows_.push_back({{table[i].displacement, table[i].force, (table[i + 1].force - table[i].force) / width}, work});
      work += width * (table[i].force + table[i + 1].force) / 2;
    }
  }

  [[nodiscard]] bool is_table() const { return std::isfinite(last_); }
  /// The spans go from 1 to this. In a table, span 0 and the one after this lie beyond its ends.
  [[nodiscard]] std::size_t spans() const { return rows_.size(); }
  [[nodiscard]] std::size_t span_at(double x) const {
    if (!is_table()) return 1;
    if (x > last_) return spans() + 1;
    const auto above = std::partition_point(rows_.begin(), rows_.end(), [&](const Row& row) { return row.x <= x; });
    return static_cast<std::size_t>(above - rows_.begin());
  }

  [[nodiscard]] const StraightSpan<double>& line(std::size_t span) const { return row_of(span); }
  /// The integral of the load from `from` to `to`.
  [[nodiscard]] double work(double from, double to) const { return work_to(to) - work_to(from); }
  [[nodiscard]] double steepest() const {
    double most = 0;
    for (const Row& row : rows_) most = std::max(most, std::abs(row.slope));
    return most;
  }

  /// The two edges of a span of a table.
  void margins(double x, std::size_t span, double scale, Reading* margins) const {
    if (span > 0) margins[0] = margin_of(x - (span > spans() ? last_ : rows_[span - 1].x), scale);
    if (span <= spans()) margins[1] = margin_of((span == spans() ? last_ : rows_[span].x) - x, scale);
  }

 private:
  struct Row : StraightSpan<double> {
    double work;
  };

  [[nodiscard]] const Row& row_of(std::size_t span) const {
    return rows_[std::clamp<std::size_t>(span, 1, spans()) - 1];
  }
  [[nodiscard]] double work_to(double x) const {
    const Row& row = row_of(span_at(x));
    return row.work + (x - row.x) * (row.load + row.slope * (x - row.x) / 2);
  }

  std::vector<Row> rows_{Row{}};
  double last_ = std::numeric_limits<double>::infinity();
};

}  // namespace berth::detail
