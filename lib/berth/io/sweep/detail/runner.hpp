// From run numbers to rows: draws, reads the scenario as drawn, and runs it.
#pragma once

#include <berth/io/sweep/detail/drawn_document.hpp>
#include <berth/io/sweep/detail/drawn_scenario.hpp>
#include <berth/io/sweep/detail/rows.hpp>
#include <berth/sweep/detail/batch.hpp>

namespace berth::detail {

/// Each thread has its own. The plan and the cache must outlive it.
class Runner {
 public:
  /// A row has only the warnings that are not among the plan's own.
  Runner(const SweepPlan& plan, FileCache& cache, std::uint64_t seed, VectorUnit unit);

  /// The most runs that it has in hand at once.
  [[nodiscard]] static std::uint64_t batch_size(const SweepPlan& plan, VectorUnit unit);

  /// Appends the rows, and says how many of the runs took steps in vector lanes. Throws Cancelled.
  std::uint64_t append_rows(std::string& rows, std::uint64_t first, std::uint64_t count,
                            const std::atomic<bool>& cancelled);

  /// That of the row's run. It sets the row's draws and warnings.
  [[nodiscard]] Scenario scenario_of(RunRow& row);

 private:
  void note_warnings(RunRow& row, const std::vector<Warning>& warnings) const;

  const SweepPlan& plan_;
  LaneScheduler lanes_;
  Wanted wanted_;
  DrawnDocument document_;
  DrawnScenario scenario_;
};

}  // namespace berth::detail
