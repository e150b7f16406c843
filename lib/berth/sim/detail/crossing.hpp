// Finds the moment at which a function of time passes through zero.
#pragma once

#include <cmath>
#include <optional>

#include <berth/sim/detail/clock.hpp>

namespace berth::detail {

/// The time in (before, after] at which `f`, positive at `before` and not at `after`, reaches zero. It errs late, by no
/// more than rounding.
template <class Function>
[[nodiscard]] double find_root(Function&& f, double before, double after) {
  double f_before = f(before), f_after = f(after);
  if (!(f_before > 0)) return before;
  // False position with the Illinois rule, and every fourth try a bisection, which bounds the worst case.
  constexpr int most_tries = 260;
  int last_moved = 0;
  for (int attempt = 1; attempt <= most_tries && f_after != 0; ++attempt) {
    double t = before + (after - before) * (f_before / (f_before - f_after));
    if (attempt % 4 == 0 || !(t > before && t < after)) t = before + (after - before) / 2;
    if (!(t > before && t < after)) break;
    const double value = f(t);
    const int moved = value > 0 ? 1 : -1;
    (value > 0 ? before : after) = t;
    (value > 0 ? f_before : f_after) = value;
    if (moved == last_moved) (value > 0 ? f_after : f_before) /= 2;
    last_moved = moved;
  }
  return after;
}

/// A watched quantity, less the value that is waited for.
struct Reading {
  double value = 0;
  double rate = 0;   ///< It only has to change sign near the value's extremes.
  double noise = 0;  ///< Within this of zero, the value's sign means nothing.
};

/// Follows which side of zero a quantity is on, from one step to the next.
class CrossingFinder {
 public:
  /// `direction` is +1 to wait for a rising passage, -1 for a falling one and 0 for either.
  CrossingFinder() = default;
  explicit CrossingFinder(int direction, int side = 0) : direction_(direction), side_(side) {}

  /// The first wanted passage from `begin` to `end`, where `read(t)` gives a Reading. The span is looked at in
  /// `pieces`, and at the extreme within each, so a passage there and back again inside one piece is still seen.
  template <class Read>
  [[nodiscard]] std::optional<double> scan(Read&& read, double begin, double end, int pieces) {
    Reading last = read(begin);
    if (side_ == 0 && !same_time(begin, passed_at_)) take_side(last);
    double last_time = begin;
    for (int piece = 1; piece <= pieces; ++piece) {
      const double time = piece == pieces ? end : begin + (end - begin) * piece / pieces;
      const Reading reading = read(time);
      if (last.rate * reading.rate < 0 && last.rate * side_ <= 0) {
        const double sign = std::copysign(1.0, last.rate);
        const double extreme = find_root([&](double t) { return sign * read(t).rate; }, last_time, time);
        if (const std::optional<double> found = visit(read, last_time, extreme, read(extreme))) return found;
        last_time = extreme;
      }
      if (const std::optional<double> found = visit(read, last_time, time, reading)) return found;
      last = reading;
      last_time = time;
    }
    return std::nullopt;
  }

  /// Marks the passage that scan() found as done, so that it is not found again.
  void pass(double time) {
    side_ = 0;
    passed_at_ = time;
  }

  template <class Archive>
  void archive(Archive& archive) {
    archive(side_, passed_at_);
  }

 private:
  void take_side(const Reading& reading) {
    if (std::abs(reading.value) > reading.noise) side_ = reading.value > 0 ? 1 : -1;
  }

  template <class Read>
  std::optional<double> visit(Read& read, double from, double to, const Reading& reading) {
    if (side_ != 0 && reading.value * side_ <= 0) {
      if (direction_ != side_) return find_root([&](double t) { return read(t).value * side_; }, from, to);
      side_ = 0;
    }
    take_side(reading);
    return std::nullopt;
  }

  int direction_ = 0;
  int side_ = 0;  // Zero until the value has been clear of the noise.
  double passed_at_ = never;
};

}  // namespace berth::detail
