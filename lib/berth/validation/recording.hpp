// A scenario's reference once its files are read, and running the scenario against it.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <berth/sim/simulation.hpp>
#include <berth/validation/comparison.hpp>

namespace berth {

/// The composite mass properties of one body at one time.
struct RecordedMass {
  double time = 0;
  std::size_t body = 0;
  double mass = 0;
  Vector3d center = Vector3d::Zero();         ///< In the structure frame.
  Matrix3d inertia = Matrix3d::Zero();        ///< About that centre, in body axes.
  std::optional<Vector3d> principal_moments;  ///< Ascending.
  std::optional<std::string> parent;          ///< Empty text for a root.
};

/// Bodies go by their index in the scenario.
struct Recording {
  struct Log {
    std::size_t body = 0;
    std::vector<Trajectory> frames;  ///< At least one, and all at the same times.
  };

  std::vector<Log> logs;
  std::string mass_file;             ///< Empty if there is none.
  std::vector<RecordedMass> masses;  ///< In order of time.
  Tolerances tolerances;
  std::vector<Warning> warnings;  ///< From reading the files. A comparison passes them on.
};

/// Runs a simulation that has not yet advanced to its end, and compares it with the recording at the recording's own
/// times and in its own frames, so nothing is interpolated. The steps taken are those of Simulation::run().
[[nodiscard]] Comparison run_against(Simulation& simulation, const Recording& recording);

/// As the function above, but nothing is flown if the recording has only masses. It fills in `run_warnings`.
[[nodiscard]] Comparison run_against(const Scenario& scenario, const Recording& recording);

}  // namespace berth
