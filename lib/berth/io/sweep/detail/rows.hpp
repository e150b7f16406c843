// The text of runs.csv: run, status, the columns of numbers, and a message. Each row is one line.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <berth/io/sweep/sweep.hpp>

namespace berth::detail {

struct RunRow {
  std::uint64_t run = 0;
  bool ok = true;
  std::vector<double> numbers;  ///< NaN is an empty field.
  std::string message;
};

/// With its line ending, as append_run_row() adds one.
[[nodiscard]] std::string runs_header(const std::vector<SweepColumn>& columns);

void append_run_row(std::string& text, const RunRow& row);

/// Says whether a line, without its ending, is a row with so many numbers just as append_run_row() writes them.
[[nodiscard]] bool parse_run_row(std::string_view line, std::size_t numbers, RunRow& row);

}  // namespace berth::detail
