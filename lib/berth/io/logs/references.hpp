// Comparisons that start from files.
#pragma once

#include <optional>

#include <berth/environment/time.hpp>
#include <berth/validation/recording.hpp>

namespace berth {

/// Reads every file of a scenario's reference, for run_against(). Throws an input Error for a file that cannot be read
/// and for a body that the scenario lacks.
[[nodiscard]] Recording read_recording(const Scenario& scenario, const Reference& reference);

/// Reads two logs and compares them. If ours lies in a folder of berth's results, the run's events and epoch are taken
/// from there. `epoch` is time 0 of a log whose times are not dates, for comparing it with one whose times are.
[[nodiscard]] Comparison compare_logs(const LogSource& ours, const LogSource& reference, const Tolerances& tolerances,
                                      const std::optional<Epoch>& epoch = {});

}  // namespace berth
