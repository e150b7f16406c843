// The scenario of each run of a sweep, without reading again what no draw has changed.
#pragma once

#include <map>
#include <set>

#include <berth/io/sweep/detail/plan.hpp>

namespace berth::detail {

/// It starts from the nominal values, and gives each load, connector, event or part of a body that has a draw in it to
/// its own reader, so that a drawn value meets the very checks that a typed one does. The whole document is read only
/// if a draw lies elsewhere or can change what else is there. The plan and the cache must outlive it.
class DrawnScenario {
 public:
  DrawnScenario(const SweepPlan& plan, FileCache& cache);

  /// `document` is the plan's, with a run's draws in it. Of the warnings, those of the plan may be left out.
  [[nodiscard]] ScenarioFile read(const nlohmann::json& document) const;

 private:
  enum class List : std::uint8_t { bodies, loads, connectors, events };

  [[nodiscard]] bool find_drawn_items();

  const SweepPlan& plan_;
  FileCache& cache_;
  std::string source_;
  std::map<std::pair<List, std::size_t>, std::set<std::string>> items_;  // With their keys that have draws.
  bool reads_noise_ = false, reads_whole_;
};

}  // namespace berth::detail
