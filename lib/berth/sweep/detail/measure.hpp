// A number that is taken from each run of a sweep. docs/sweeps.md gives the meaning of each in full.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <berth/core/pose.hpp>
#include <berth/sim/detail/clock.hpp>
#include <berth/sim/events.hpp>
#include <berth/sweep/detail/column_statistics.hpp>

namespace berth::detail {

/// A delay from the start of the run, or from something that happens in it.
struct Moment {
  double delay = 0;
  std::optional<std::size_t> event;  ///< One of the scenario's,
  std::string kind;                  ///< or else any EventReport of this kind.
  std::size_t occurrence = 1;        ///< Which of those, counted from 1.

  [[nodiscard]] bool follows_event() const { return event || !kind.empty(); }
};

struct Measure {
  enum class Quantity : std::uint8_t {
    time,       ///< Of `start`.
    distance,   ///< From `point` on the body to `to_point` on `to`.
    speed,      ///< Of the one relative to the other, in the inertial frame.
    rate,       ///< The size of the body's angular velocity, or of its part that lies across the axis `across`.
    clearance,  ///< `gap` less how far `point` is from the x axis of `to_point`, while it is on the side of -x.
  };
  enum class Taken : std::uint8_t { at_start, least, most };

  std::string name;
  Quantity quantity = Quantity::time;
  Taken taken = Taken::at_start;  ///< A `start` of never is the end of the run.
  Moment start, stop{never};
  std::string body, to;
  Spot point, to_point;            ///< By default each body's own centre of mass.
  std::optional<Vector3d> across;  ///< In body axes.
  double gap = 0;
  Worst worst = Worst::either;

  /// An extreme is followed by its time.
  [[nodiscard]] std::size_t column_count() const { return taken == Taken::at_start ? 1 : 2; }
};

}  // namespace berth::detail
