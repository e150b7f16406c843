// What a scenario is checked against: where the recordings are, and how near it must come to them.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <berth/sim/scenario.hpp>

namespace berth {

/// Each bounds the largest error over all samples. A quantity without one is measured but not judged. If none
/// at all is given they are 0.01 m, 1e-5 m/s, 1e-6 rad, 1e-8 rad/s and 2e-6.
struct Tolerances {
  std::optional<double> position;  ///< The norm of the difference, in m.
  std::optional<double> velocity;  ///< The norm of the difference, in m/s.
  std::optional<double> attitude;  ///< The angle between the two, in rad.
  std::optional<double> rate;      ///< The norm of the difference, in rad/s.
  std::optional<double> mass;      ///< A number's error in SI, over max(1, the largest entry of its vector or tensor).
};

/// Which columns of a plain CSV file hold what. It is read from JSON, and only the readers of logs look inside.
struct ColumnMap;

/// A file that holds a trajectory.
struct LogSource {
  std::filesystem::path file;
  std::optional<Frame> frame;  ///< Picks one of those that a Trick log holds, or says which any other file holds.
  std::string vehicle;         ///< Which one, if the file holds several.
  std::shared_ptr<const ColumnMap> columns;  ///< For a CSV file whose header is neither berth's nor Trick's.
};

/// The files are not read until a comparison needs them.
struct Reference {
  struct Log {
    std::string body;
    LogSource source;
  };

  std::vector<Log> logs;
  std::optional<std::filesystem::path> mass;  ///< Recorded composite mass properties.
  std::optional<double> mass_time;            ///< Of JEOD's printout, which gives none. By default the end of the run.
  Tolerances tolerances;

  [[nodiscard]] bool empty() const { return logs.empty() && !mass; }
};

}  // namespace berth
