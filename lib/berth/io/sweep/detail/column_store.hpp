// A table that is written by rows and read by columns, and need not fit in memory.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

namespace berth::detail {

/// Its members throw a run error if the disk fails them.
class ColumnStore {
 public:
  /// With a folder, what does not fit in half a megabyte goes to a file there that has no name, and so goes with the
  /// process. Without one it all stays in memory.
  ColumnStore(std::size_t columns, std::filesystem::path folder);
  ~ColumnStore();
  ColumnStore(const ColumnStore&) = delete;
  ColumnStore& operator=(const ColumnStore&) = delete;

  void add_row(const std::vector<double>& row);
  /// In place of what is in `values`.
  void read_column(std::size_t column, std::vector<double>& values) const;

 private:
  void put_away_page();

  std::size_t columns_, page_rows_;
  std::filesystem::path folder_;
  std::uint64_t rows_ = 0;
  std::vector<double> page_;  // Column by column.
  std::vector<std::vector<double>> full_pages_;
  int descriptor_ = -1;
};

}  // namespace berth::detail
