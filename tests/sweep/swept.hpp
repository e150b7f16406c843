// A sweep's rows, as its folder has them.
#pragma once

#include <helpers/files.hpp>

#include <berth/io/sweep/detail/sweep_job.hpp>

namespace berth::test {

inline std::string separation() { return contents_of(source_path("scenarios/stage_separation.json")); }

struct Swept {
  std::string rows;
  detail::SweepAccount account;
  SweepResult result;
};

inline Swept swept(const std::string& text, SweepOptions options,
                   detail::VectorUnit unit = detail::widest_vector_unit(), detail::Network* network = nullptr) {
  const ScratchFolder folder;
  options.out = folder.path();
  detail::SweepJob job(text, "scenario.json", options);
  job.use_unit(unit);
  SweepResult result = job.run(false, network);
  return {contents_of(folder.path() / "runs.csv"), job.account(), std::move(result)};
}

}  // namespace berth::test
