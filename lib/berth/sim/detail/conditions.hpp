// Watches the events that wait for a condition.
#pragma once

#include <vector>

#include <berth/sim/detail/crossing.hpp>
#include <berth/sim/detail/world.hpp>

namespace berth::detail {

/// While any is armed, the flights go step by step together, and each span that all of them cover is scanned.
class Conditions {
 public:
  Conditions(const Scenario& scenario, const World& world);

  [[nodiscard]] bool any_armed(double now) const;
  /// The next time after now at which one comes to be armed.
  [[nodiscard]] double next_arming(double now) const;

  /// How far things are known to be quiet: to the first passage in the last span, or else to its end.
  [[nodiscard]] double quiet_until() const { return quiet_until_; }
  void scan(double begin, double end);
  /// Forgets what was seen after this time, because the flights are about to be cut there.
  void rewind(double time);
  /// If a passage is now, adds the events that wait for it to `events`. The flights must then be cut.
  void take_passages(double now, std::vector<std::size_t>& events);

  /// The events whose condition has never been met.
  [[nodiscard]] std::vector<std::size_t> unmet() const;
  void archive(Archive& archive);

 private:
  struct Watch {
    std::size_t event = 0;
    const Condition* condition = nullptr;
    std::size_t body = 0, to = 0;
    std::optional<Vector3d> point, to_point;
    CrossingFinder finder, finder_at_begin;
    std::optional<double> passage;
    bool met = false;
  };

  [[nodiscard]] bool is_armed(const Watch& watch, double now) const;
  [[nodiscard]] FrameStated spot_state(std::size_t body, const std::optional<Vector3d>& point, double time) const;
  [[nodiscard]] Reading read(const Watch& watch, double time) const;

  const World& world_;
  std::vector<Watch> watches_;
  double begin_ = 0, end_ = 0, quiet_until_ = 0;
};

}  // namespace berth::detail
