// Trick text logs with JEOD's variable names and conventions.
#pragma once

#include <memory>

#include <berth/io/logs/detail/log_writer.hpp>
#include <berth/io/results/detail/results_folder.hpp>

namespace berth::detail {

/// Refuses a scenario in which one body's log would have the name of another's trajectory.
void check_trick_writable(const Scenario& scenario);

/// log_<body>.csv for each sampled body, with its three frames.
[[nodiscard]] std::unique_ptr<LogWriter> trick_writer(const Simulation& simulation, ResultsFolder& folder);

}  // namespace berth::detail
