// Takes a few runs to their ends together, so that they can share vector lanes.
#pragma once

#include <functional>

#include <berth/sweep/detail/lanes.hpp>
#include <berth/sweep/detail/trial.hpp>

namespace berth::detail {

struct RunOutcome {
  std::vector<double> results;  ///< As Trial gives them. Empty if the run failed.
  std::optional<Error> failure;
  std::vector<Warning> warnings;
  bool used_lanes = false;
};

/// `scenario(i)` gives the run with index i of `count`, or throws an Error. There must be no more runs than lanes, and
/// the outcomes are the same for any number. Throws Cancelled.
[[nodiscard]] std::vector<RunOutcome> run_batch(std::size_t count, const std::function<Scenario(std::size_t)>& scenario,
                                                const Wanted& wanted, LaneScheduler& lanes,
                                                const std::atomic<bool>& cancelled);

}  // namespace berth::detail
