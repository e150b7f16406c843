// Takes one measure from one run. An extreme is found within the steps, so it does not depend on the samples.
#pragma once

#include <vector>

#include <berth/sim/detail/engine.hpp>
#include <berth/sweep/detail/measure.hpp>

namespace berth::detail {

/// Call visit() at each time that the clock stops, which must include every next_edge(). While needs_each_step(), stop
/// it at the end of each step, and scan() that step first. The measure and the engine must outlive it.
class Gauge {
 public:
  /// Throws an input error if the run has no such body or point.
  Gauge(const Measure& measure, const Engine& engine);

  void visit();
  [[nodiscard]] double next_edge() const;
  [[nodiscard]] bool needs_each_step() const;
  /// From the engine's time to `end`, in which span nothing happens and every flight can be read.
  void scan(double end);

  /// NaN if the run gave no value.
  void append_results(std::vector<double>& row) const;

 private:
  /// The sign is such that the least value is the one wanted.
  struct Look {
    double time = 0, value = 0;
    double slope = 0;  ///< Only its sign and its zeros count.
    double depth = 1;  ///< The value counts only where this is not negative.
  };
  struct Place {
    std::size_t body = 0;
    std::optional<Posed> X_SF;  ///< By default the body frame.
  };
  /// The start or the stop.
  struct Edge {
    const Moment& moment;
    std::optional<double> time;  ///< Empty until its event has happened.
    std::size_t occurrences = 0;
  };

  [[nodiscard]] Place place_of(const std::string& body, const Spot& spot) const;
  [[nodiscard]] FrameStated state(const Place& place, double time) const;
  [[nodiscard]] double rate(double time) const;
  /// It reads nothing outside the span from `begin` to `end`.
  [[nodiscard]] Look look(double time, double begin, double end) const;
  void scan_piece(Look from, Look to, double begin, double end);
  void consider(const Look& look);
  void resolve(Edge& edge) const;
  /// When the clock must stop for an edge, if that can be told yet.
  [[nodiscard]] std::optional<double> foreseen(const Edge& edge) const;
  [[nodiscard]] bool is_open() const;

  const Measure& measure_;
  const Engine& engine_;
  Place here_, there_;
  double sign_;
  Edge start_, stop_;
  std::size_t events_seen_ = 0;
  std::optional<Look> best_;
  std::optional<Look> carried_;  // The end of the last span, if all is smooth across it.
};

}  // namespace berth::detail
