// Follows one quantity through the steps: its passages through any number of levels, and its extremes.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include <berth/sim/detail/integration/scanner.hpp>

namespace berth::detail {

/// A quantity as a function of time.
struct Signal {
  std::function<Reading(double time)> read;
  std::vector<std::size_t> bodies;  ///< Those that it reads.
  std::string_view unit;
  bool wraps = false;           ///< It is an angle that jumps by a whole turn.
  bool follows_center = false;  ///< It is about the present centre of the first body's tree.
  bool is_held = false;         ///< It jumps when a sensor of the first body has a new reading.
  bool is_gentle = false;       ///< Several short fixed steps can be searched as one.
  /// For a distance between shapes, which a small feature can make dip with no warning.
  std::function<Passing(double time)> passing;
};

/// The levels are kept in order, so a step costs the same for one as for thousands.
class Watch final : public Scanner {
 public:
  struct Level {
    double value = 0;
    int direction = 0;    ///< +1 to wait for a rising passage, -1 for a falling one and 0 for either.
    std::size_t tag = 0;  ///< The owner's.
    bool armed = true;
  };
  struct Passage {
    double time = 0;
    std::size_t first = 0, last = 0;  ///< The levels of the value that it passed are first <= i < last.
    int direction = 0;

    friend void archive_members(Archive& archive, Passage& passage) {
      archive(passage.time, passage.first, passage.last, passage.direction);
    }
  };
  struct Extremes {
    std::optional<Point> least, greatest;

    friend void archive_members(Archive& archive, Extremes& both) { archive(both.least, both.greatest); }
  };
  /// The extremes that are located. The others are only the least and greatest of what happened to be read.
  enum class Seeks : std::uint8_t { least, greatest, both };

  /// If the signal wraps and there is a level, it must be the only one, at zero.
  Watch(Signal signal, std::vector<Level> levels, Seeks seeks);

  [[nodiscard]] const Signal& signal() const { return signal_; }
  [[nodiscard]] const std::vector<Level>& levels() const { return levels_; }
  /// Gives the number of levels that are still armed.
  std::size_t disarm(std::size_t level);
  [[nodiscard]] bool is_spent() const { return !levels_.empty() && armed_ == 0; }

  /// A quantity that has no value now may come to have one briefly, unless its reading has no noise either.
  [[nodiscard]] bool is_gentle() const {
    const Point& last = now_.trail.points[0];
    return signal_.is_gentle && (!std::isnan(last.value) || last.noise == 0);
  }

  /// How far it has been followed: to its passage if it has one, which must be taken before it goes on.
  [[nodiscard]] double until() const { return now_.trail.points[0].time; }
  /// The start of the span that it last followed.
  [[nodiscard]] double since() const { return before_.trail.points[0].time; }
  [[nodiscard]] const std::optional<Passage>& passage() const { return now_.passage; }
  Passage take_passage() { return *std::exchange(now_.passage, std::nullopt); }
  /// Up to until(), and without what the events of that instant did.
  [[nodiscard]] const Extremes& extremes_before_events() const {
    return until() == restarted_ ? unmoved_ : now_.extremes;
  }
  [[nodiscard]] const Extremes& extremes() const { return now_.extremes; }

  /// Starts at a time, or goes on from it after the quantity may have jumped. A jump across a level is a passage.
  void restart(double time);
  /// Call before restart() if it has become another quantity, so that its jump is no passage.
  void forget_sides();
  /// Every island that it reads must cover the span from until() to `end` with its last step.
  void follow(double end, const Pace& pace);
  /// Forgets what it saw after a time in the span that it last followed.
  void rewind(double time, const Pace& pace);
  /// Call once a step has been taken again to end at until(), which moves the quantity by the integrator's error.
  void allow_for_cut();

  void fields(Fields& field);

 private:
  struct Progress {
    Trail trail;
    /// The quantity is above the levels before `below`, and under those from `above` on. It has yet to get clear of
    /// those between, which it started on or has just passed.
    std::size_t below = 0, above = 0;
    double slack = 0;  ///< It is clear of them by this and its noise.
    Extremes extremes;
    std::optional<Passage> passage;

    friend void archive_members(Archive& archive, Progress& all) {
      archive(all.trail, all.below, all.above, all.slack, all.extremes, all.passage);
    }
  };

  Reading read(double time) override { return signal_.read(time); }
  [[nodiscard]] bool concerns(double low, double high) const override;
  bool visit(const Point& from, const Point& to) override;
  void reach(const Point& point);
  [[nodiscard]] bool scan_gap(double end, const Pace& pace);

  Signal signal_;
  std::vector<Level> levels_;
  Seeks seeks_;
  std::size_t armed_;
  Progress now_, before_;  // The second is as it was at the start of the span last followed.
  Point stop_;
  double restarted_ = never;
  Extremes unmoved_;
};

}  // namespace berth::detail
