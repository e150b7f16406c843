// Takes a scenario to its end into a results folder: the work that `run` and `resume` share.
#pragma once

#include <berth/io/results/detail/checkpoint.hpp>
#include <berth/io/results/detail/results_folder.hpp>
#include <berth/sim/simulation.hpp>

#include "commands.hpp"

namespace berth::cli {

/// Reads the scenario, and only if it is sound touches the folder.
[[nodiscard]] Exit start_run(const detail::RunRequest& request, const std::filesystem::path& folder);

/// `scenario` stands in for the path in the checkpoint, unless it is empty.
[[nodiscard]] Exit resume_run(const std::filesystem::path& folder, const std::string& scenario);

}  // namespace berth::cli
