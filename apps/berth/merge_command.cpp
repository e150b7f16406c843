#include <memory>

#include <fmt/core.h>

#include <berth/io/sweep/detail/stored_sweeps.hpp>

#include "commands.hpp"
#include "sweep_summary.hpp"
#include "terminal.hpp"

namespace berth::cli {

Work merge_command(CLI::App& command) {
  const auto folder = std::make_shared<std::string>();
  command.add_option("DIR", *folder, "The --out of 'berth sweep --shard', which holds a folder for each shard")
      ->required();
  return [folder] {
    const detail::StoredSweep merged = detail::merge_shards(*folder);
    print_warnings(merged.result.warnings);
    fmt::print("Merged {} runs with seed {}.\n\n", merged.result.runs, merged.record.seed);
    return print_sweep_summary(merged.result, *folder);
  };
}

}  // namespace berth::cli
