#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/core.h>

#include <berth/validation/comparison.hpp>
#include <berth/validation/detail/interpolation.hpp>
#include <berth/validation/detail/judging.hpp>

namespace berth {

void Gap::add(double time, double error) {
  if (std::isnan(error)) error = std::numeric_limits<double>::infinity();
  if (samples++ == 0 || error > largest) {
    largest = error;
    largest_at = time;
  }
  if (tolerance && error > *tolerance && !first_crossing) first_crossing = time;
}

bool TrajectoryComparison::passed() const {
  const auto any = [&](bool (Gap::*is)() const) {
    return std::any_of(gaps.values.begin(), gaps.values.end(), [&](const Gap& gap) { return (gap.*is)(); });
  };
  return any(&Gap::judged) && !any(&Gap::failed);
}

bool Comparison::passed() const {
  const auto passes = [](const TrajectoryComparison& trajectory) { return trajectory.passed(); };
  return (mass ? mass->passed() : !trajectories.empty()) &&
         std::all_of(trajectories.begin(), trajectories.end(), passes);
}

Comparison compare(const std::vector<Trajectory>& ours, const std::vector<Trajectory>& reference,
                   const Tolerances& tolerances, const RunFacts& facts) {
  Comparison comparison;
  const auto judge = [&](const Trajectory& our_frame, const Trajectory& their_frame) {
    constexpr double clearly_closer = 0.99;
    const bool theirs_closer = detail::sample_spacing(their_frame) < clearly_closer * detail::sample_spacing(our_frame);
    const auto times = theirs_closer ? detail::PairedAt::our_times : detail::PairedAt::reference_times;
    detail::judge_trajectory(comparison, our_frame, their_frame, times, detail::or_usual(tolerances), facts, ours);
  };
  for (const Trajectory& their_frame : reference) {
    for (const Trajectory& our_frame : ours) {
      if (our_frame.frame == their_frame.frame) judge(our_frame, their_frame);
    }
  }
  if (comparison.trajectories.empty() && !ours.empty() && !reference.empty()) {
    comparison.warnings.push_back({reference[0].file, "",
                                   fmt::format("it holds the {} frame and ours is the {} frame, so they agree only "
                                               "while those two coincide",
                                               name_of(reference[0].frame), name_of(ours[0].frame))});
    judge(ours[0], reference[0]);
  }
  return comparison;
}

}  // namespace berth
