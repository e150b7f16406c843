// Sums up the rows of runs.csv, whether they come from threads, from other machines or from a file.
#pragma once

#include <berth/io/sweep/detail/column_store.hpp>
#include <berth/io/sweep/detail/rows.hpp>
#include <berth/io/sweep/detail/sweep_record.hpp>

namespace berth::detail {

class Tally {
 public:
  /// `folder` is for a working file, and may be empty. The record must outlive this.
  Tally(const SweepRecord& record, const std::filesystem::path& folder, bool keep_rows);

  /// Takes whole lines for as long as each is the row of the next run, and gives the number of bytes taken.
  std::size_t add(std::string_view text);
  /// As add(), for a file that must start with the header. Each piece that is taken also goes to `copy`, if there is
  /// one. Gives the number of bytes taken, with the header's.
  std::uint64_t add_file(const std::filesystem::path& path, const std::function<void(std::string_view)>& copy = {});

  [[nodiscard]] std::uint64_t next_run() const { return record_.first_run() + result_.runs; }
  /// With each column's statistics.
  [[nodiscard]] SweepResult result() const;

 private:
  const SweepRecord& record_;
  bool keep_rows_;
  ColumnStore store_;
  SweepResult result_;
  RunRow row_;
};

}  // namespace berth::detail
