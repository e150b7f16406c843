// Each body's CSV file.
#pragma once

#include <string>
#include <vector>

#include <berth/io/results/detail/results_folder.hpp>
#include <berth/sim/simulation.hpp>

namespace berth::detail {

/// The name of a body's trajectory in a results folder.
[[nodiscard]] std::string trajectory_file_name(std::string_view body);

class TrajectoryWriter : public Observer {
 public:
  /// Adds a file, with its header, for each body that is sampled.
  TrajectoryWriter(const Simulation& simulation, ResultsFolder& folder);

  void on_sample(const Sample& sample) override;

 private:
  ResultsFolder& folder_;
  std::vector<std::size_t> files_;  // By body.
  std::string row_;
};

}  // namespace berth::detail
