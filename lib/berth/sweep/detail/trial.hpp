// One run of a sweep, which can hand its steps to the vector lanes.
#pragma once

#include <atomic>
#include <exception>
#include <string>
#include <vector>

#include <berth/sweep/detail/measurement.hpp>

namespace berth::detail {

/// Thrown out of a run once its sweep is interrupted.
struct Cancelled : std::exception {};

/// What is wanted of every run.
struct Wanted {
  std::vector<Measure> measures;
  std::vector<std::string> bodies;  ///< Those whose final states are kept.
  FlightCodeFactory flight_code;    ///< For the scenario's controllers.
};

/// It takes the very steps that `berth run` would. Its members throw what a Simulation does, and Cancelled.
class Trial {
 public:
  /// The last two must outlive it. It does what is due at the start.
  Trial(Scenario scenario, const Wanted& wanted, const std::atomic<bool>& cancelled);
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;

  /// Goes on to the end of the run. If it `offers`, it stops for each step that the lanes could take, and must be
  /// called again once they have answered.
  [[nodiscard]] Offer* go(bool offers);
  [[nodiscard]] const Simulation& simulation() const { return simulation_; }

  /// The measures, the time at which the run ended, and each body's state as a trajectory's row has it.
  void append_results(std::vector<double>& row) const;

 private:
  void take_measures();

  const Wanted& wanted_;
  const std::atomic<bool>& cancelled_;
  Simulation simulation_;
  Engine& engine_;
  std::vector<Measurement> measurements_;
  double next_edge_ = 0;  // Of any measure.
};

}  // namespace berth::detail
