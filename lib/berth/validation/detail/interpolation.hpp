// A trajectory between its samples.
#pragma once

#include <optional>

#include <berth/validation/trajectory.hpp>

namespace berth::detail {

/// Whether two times differ by no more than writing them to a log does.
[[nodiscard]] bool same_logged_time(double a, double b);

struct InterpolatedState {
  FrameStated state;
  ByPart<double> uncertainty;  ///< An estimate of the interpolation's error. Zero on a sample.
  double from = 0, to = 0;     ///< The times of the samples that the result leans on most: those on either side.
};

/// On a time that has two samples, it is the later. Nothing outside the samples' span, or in a break between them.
[[nodiscard]] std::optional<InterpolatedState> interpolate(const Trajectory& trajectory, double time);

/// The state before the events at a time, if the trajectory has a sample of that.
[[nodiscard]] std::optional<FrameStated> state_before_events(const Trajectory& trajectory, double time);

/// The median time from one sample to the next, or infinity if all are at one time.
[[nodiscard]] double sample_spacing(const Trajectory& trajectory);

}  // namespace berth::detail
