// The trajectories in a table.
#pragma once

#include <berth/io/logs/detail/table.hpp>
#include <berth/io/logs/log_file.hpp>

namespace berth::detail {

/// The names that the source's time column may have.
[[nodiscard]] std::vector<std::string> time_column_names(const LogSource& source);

/// By the source's column map if it has one, and otherwise by JEOD's names or berth's.
[[nodiscard]] LogFile read_trajectories(Table& table, const LogSource& source, std::string_view body);

}  // namespace berth::detail
