// Takes a sweep to its end into a results folder: the work that `sweep` and `resume` share.
#pragma once

#include <berth/io/sweep/detail/sweep_record.hpp>

#include "commands.hpp"

namespace berth::cli {

struct SweepRequest {
  std::string scenario;
  SweepOptions options;
  detail::Shard shard;
  bool restart = false;
};

/// Under mpirun, this is also what the other ranks do.
[[nodiscard]] Exit start_sweep(SweepRequest request);

/// Makes one run of the sweep as `berth run` would, in a folder of its own beside runs.csv.
[[nodiscard]] Exit replay_run(const SweepRequest& request, std::uint64_t run);

/// Whether what there is to resume in a folder is a sweep.
[[nodiscard]] bool holds_sweep(const std::filesystem::path& folder);

/// `scenario` stands in for the path in the sweep's record, unless it is empty.
[[nodiscard]] Exit resume_sweep(const std::filesystem::path& folder, const std::string& scenario);

}  // namespace berth::cli
