// A sweep's results in words and tables.
#pragma once

#include <filesystem>
#include <string>

#include <berth/io/sweep/detail/rows.hpp>

#include "commands.hpp"

namespace berth::cli {

/// Prints the statistics, the worst runs and the failures, and gives the exit status: failure only if every run failed.
[[nodiscard]] Exit print_sweep_summary(const SweepResult& result, const std::filesystem::path& folder);

/// The draws and the measures of one run.
void print_run_row(const detail::RunRow& row, const std::vector<SweepColumn>& columns);

}  // namespace berth::cli
