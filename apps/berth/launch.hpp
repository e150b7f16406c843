// Whether this process is one of several that mpirun or srun has started, and how it joins the others.
#pragma once

#include <optional>

#include <berth/sweep/detail/network.hpp>

namespace berth::cli {

struct Launch {
  long long rank = 0, size = 1;
  bool by_mpirun = false;  ///< If not, by a scheduler, whose tasks need not be the ranks of one job.
};

/// From the environment. Nothing if the process is alone.
[[nodiscard]] std::optional<Launch> find_launch();

/// Loads the MPI module. Throws an input error if there is none, or if it is for another MPI than the launcher's.
[[nodiscard]] detail::Network& join_ranks(const Launch& launch);

}  // namespace berth::cli
