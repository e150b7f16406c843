// The one search of a step: for passages through values, for extremes, and for margins that run out.
#pragma once

#include <array>
#include <cmath>
#include <functional>
#include <optional>
#include <vector>

#include <berth/sim/detail/clock.hpp>
#include <berth/sim/detail/snapshot/archive.hpp>
#include <berth/support/detail/reading.hpp>

namespace berth::detail {

/// A reading and its time.
struct Point {
  double time = 0, value = 0, noise = 0;
};

inline void archive_members(Archive& archive, Point& point) { archive(point.time, point.value, point.noise); }

/// What is remembered of a function from one span to the next.
struct Trail {
  std::array<Point, 3> points;  ///< At the ends of the last spans, the latest first.
  std::size_t count = 0;
  double noise = 0;  ///< What the function has been seen to have, beyond what its readings own to.

  void restart(const Point& point) {
    points[0] = point;
    count = 1;
  }
};

inline void archive_members(Archive& archive, Trail& trail) {
  archive(trail.points, trail.count, trail.noise);
  Archive::require(trail.count <= trail.points.size());
}

/// How closely a span has to be looked at to begin with.
struct Pace {
  int pieces = 1;
  bool is_short = false;  ///< It is so short against the motion that the spans before it tell its shape.
  double fixed_step = 0;  ///< The integrator's, if it has one. Nothing briefer is looked for.

  /// For a span within one step or a few short ones, in which nothing turns by more than `turn` radians.
  [[nodiscard]] static Pace of(double turn, bool adaptive, bool long_step);
};

/// Cuts a span into stretches in each of which a function either only rises, or only falls, or has no value of concern.
///
/// In a piece of under a radian of any turning, five Chebyshev nodes give a quartic, and its last two terms bound what
/// it misses. The piece is halved until that bound shows it to be one such stretch, or to have a single smooth extreme,
/// which is then located. So the work goes only where the function comes near something that matters. The function may
/// have kinks and jumps, and may be NaN where it is not defined.
class Scanner {
 public:
  virtual ~Scanner() = default;

 protected:
  /// Goes from the trail's latest point to `end`. True if visit() stopped it, and the trail must then be restarted.
  bool scan(Trail& trail, double end, const Pace& pace);
  [[nodiscard]] Point point_at(double time);
  /// The first time in a stretch at which the function is at or past a level. It errs late, by no more than rounding.
  [[nodiscard]] double time_of(double level, const Point& from, const Point& to);

  [[nodiscard]] virtual Reading read(double time) = 0;
  /// Whether it would matter if the function took a value in this range.
  [[nodiscard]] virtual bool concerns(double low, double high) const = 0;
  /// Is given each stretch in turn, and says whether to stop.
  virtual bool visit(const Point& from, const Point& to) = 0;

 private:
  struct Fit;

  [[nodiscard]] bool follows_trail(const Trail& trail, const Point& next) const;
  [[nodiscard]] Fit fit(const Point& first, const Point& last);
  [[nodiscard]] bool hides_turn(const Fit& piece);
  bool refine(const Fit& piece, int depth, int stubborn = 0);
  bool refine_beside_edge(const Fit& piece, int depth);
  bool visit_parabola(const Fit& piece);
  bool visit_nodes(const Fit& piece);

  double found_noise_ = 0;
  int budget_ = 0;
};

/// Finds the first time at which any of several margins runs out. One reading gives them all.
class MarginScanner final : public Scanner {
 public:
  using Read = std::function<void(double time, Reading* margins)>;

  explicit MarginScanner(std::size_t count) : trails_(count), table_(count * times_.size()) {}

  [[nodiscard]] std::size_t size() const { return trails_.size(); }
  /// Call it unless the next span goes on smoothly from the last.
  void forget();
  /// A margin that is infinite at `begin` is not looked at.
  [[nodiscard]] std::optional<double> first_out(const Read& read, double begin, double end, const Pace& pace);

  void fields(Fields& field);

 private:
  Reading read(double time) override;
  [[nodiscard]] bool concerns(double low, double /*high*/) const override { return low <= 0; }
  bool visit(const Point& from, const Point& to) override;

  std::vector<Trail> trails_;
  // The margins at a piece's first few times, which every margin asks for, and at the latest of any other.
  std::array<double, 6> times_{};
  std::vector<Reading> table_;
  std::size_t rows_ = 0, margin_ = 0;
  const Read* read_ = nullptr;
  std::optional<double> found_;
};

}  // namespace berth::detail
