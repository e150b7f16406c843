// The clock of a simulation: it takes the world from one instant at which something is due to the next.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include <berth/sim/detail/agenda.hpp>
#include <berth/sim/detail/conditions.hpp>
#include <berth/sim/detail/sampler.hpp>
#include <berth/sim/detail/world.hpp>
#include <berth/sim/simulation.hpp>

namespace berth::detail {

/// Simulation's contracts hold for the members of the same names.
class Engine {
 public:
  explicit Engine(Scenario scenario);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  [[nodiscard]] static Engine& of(const Simulation& simulation) { return *simulation.engine_; }

  /// `owner` is what controllers and observers are handed.
  void advance_to(double time, Simulation& owner);
  EventReport apply(const Action& action, Simulation& owner);
  std::size_t add_load(const Load& load);
  void add_controller(double period, Controller controller);
  /// Ends every step at the present time, and gives the world to be changed.
  World& world_to_change();
  /// Takes up whatever has changed for the trees with joints or equipment, and reports what they did.
  void resume_mechanisms(const Simulation& owner);

  [[nodiscard]] double time() const { return now_; }
  [[nodiscard]] bool finished() const { return finished_; }
  [[nodiscard]] const Scenario& scenario() const { return scenario_; }
  [[nodiscard]] const World& world() const { return world_; }
  [[nodiscard]] const Sampler& sampler() const { return sampler_; }
  [[nodiscard]] const std::vector<EventReport>& events() const { return events_; }
  [[nodiscard]] const std::vector<Warning>& warnings() const { return warnings_; }
  /// The worst of any tree, over the spans without torque that have ended at an event or with the run.
  [[nodiscard]] std::optional<Drift> drift() const { return drift_; }
  [[nodiscard]] std::vector<Observer*>& observers() { return observers_; }

  /// The next time at which every step must end.
  [[nodiscard]] double next_stop() const;
  /// Steps the flights that need it, and gives the time until which nothing happens and every flight can be read. The
  /// clock stays where it is, and the steps are those that advance_to() would take.
  double look_ahead() { return next_pause(next_stop(), 0); }
  /// Whether a condition has to see each step.
  [[nodiscard]] bool is_watching() const { return conditions_.any_armed(now_); }

  [[nodiscard]] std::string snapshot();
  void restore(std::string_view snapshot);

 private:
  struct Ticker {
    Controller controller;
    double origin = 0, period = 0;
    std::int64_t count = 0;

    [[nodiscard]] double next() const { return origin + static_cast<double>(count) * period; }
  };

  double next_pause(double limit, int spare_steps);
  void move_towards(double time);
  void do_what_is_due(Simulation& owner);
  void report_landings(const Simulation& owner);
  void run_event(std::size_t event, const Simulation& owner);
  EventReport perform(const Action& action, const std::string& place, std::optional<std::size_t> event,
                      const Simulation& owner);
  void publish(const EventReport& report, const Simulation& owner);
  void schedule_edges(std::size_t load);
  void sample(std::optional<std::size_t> only_root = std::nullopt);
  void note_drift(std::size_t body);
  void advise_on_step(const EventReport& report);
  void finish();
  void warn(std::string place, std::string reason);
  void archive(Archive& archive);
  [[nodiscard]] std::uint64_t fingerprint() const;

  Scenario scenario_;
  std::vector<Warning> warnings_;
  World world_;
  Conditions conditions_;
  Sampler sampler_;
  Agenda event_agenda_, load_agenda_;
  std::deque<Ticker> tickers_;  // A controller may add another while it runs.
  std::vector<Observer*> observers_;
  std::vector<EventReport> events_;
  std::vector<std::size_t> passages_;

  double sample_interval_;
  double now_ = 0;
  std::int64_t samples_taken_ = 0;
  double last_sample_ = -1, last_events_ = -1;
  bool stopping_ = false, finished_ = false;
  bool advancing_ = false, in_instant_ = false;
  std::optional<Drift> drift_;
  std::optional<Error> failure_;
};

}  // namespace berth::detail
