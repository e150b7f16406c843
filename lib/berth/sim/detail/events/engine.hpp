// The clock of a simulation: it takes the world from one instant at which something is due to the next.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include <berth/sim/detail/contact/clearances.hpp>
#include <berth/sim/detail/events/conditions.hpp>
#include <berth/sim/detail/events/control_loop.hpp>
#include <berth/sim/detail/events/pacer.hpp>
#include <berth/sim/detail/quantities/sampler.hpp>
#include <berth/sim/simulation.hpp>

namespace berth::detail {

[[nodiscard]] std::string place_of_controller(std::size_t index);

/// Simulation's contracts hold for the members of the same names.
class Engine {
 public:
  explicit Engine(Scenario scenario);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  [[nodiscard]] static Engine& of(const Simulation& simulation) { return *simulation.engine_; }

  /// `owner` is what controllers and observers are handed.
  void advance_to(double target, Simulation& owner) { advance(target, 0, owner); }
  /// For a sweep, after a first advance_to(): goes towards a later time, no further than the next pause. It stops on
  /// the way as World::go_on() does.
  [[nodiscard]] Offer* advance_to_pause(double target, Simulation& owner, bool offers);
  /// For a target that may be a sum of equal steps: an instant that is within the sum's rounding is taken for it.
  void advance_to_sum(double target, Simulation& owner);
  /// The same by a span, which the duration may cut short.
  void step(double span, Simulation& owner);
  EventReport apply(const Action& action, Simulation& owner);
  std::size_t add_load(const Load& load);
  void set_load(std::size_t load, const Vector3d& force, const Vector3d& torque, Simulation& owner);
  void add_controller(double period, Controller controller);
  void start_controllers(const FlightCodeFactory& factory, Simulation& owner);
  /// Those of one of the scenario's controllers wait for its delay. Others act now.
  void command(std::span<const Command> commands, Simulation& owner);
  void command(const Command& one, Simulation& owner) { command(std::span(&one, 1), owner); }
  [[nodiscard]] Commands& commands() { return commands_; }
  /// Whether one of the scenario's controllers is running.
  [[nodiscard]] bool is_calling() const { return calling_ != nullptr; }
  void set_pace(double speed);
  [[nodiscard]] Pacing pacing() const { return pacer_ ? pacer_->report() : Pacing{}; }
  void warn(std::string place, std::string reason);
  /// Each text is told once, and only the first few of a controller.
  void warn_for_controller(std::size_t index, std::string_view text);
  /// What the controllers' snapshots would leave out, or nothing.
  [[nodiscard]] std::optional<Warning> unsaved_controller();
  [[nodiscard]] bool has_failed() const { return failure_.has_value(); }
  /// Throws the error that ended the run, if one did.
  World& world_to_change();
  /// Settles the islands that are due, and reports what they did.
  void settle(const Simulation& owner);

  [[nodiscard]] double time() const { return world_.now(); }
  [[nodiscard]] bool is_advancing() const { return advancing_; }
  [[nodiscard]] bool finished() const { return finished_; }
  [[nodiscard]] const Scenario& scenario() const { return scenario_; }
  [[nodiscard]] World& world() { return world_; }
  [[nodiscard]] const Clearances& clearances() const { return clearances_; }
  [[nodiscard]] const Sampler& sampler() const { return sampler_; }
  [[nodiscard]] const std::vector<EventReport>& events() const { return events_; }
  [[nodiscard]] const std::vector<Warning>& warnings() const { return warnings_; }
  /// The worst of any island, once the run has finished.
  [[nodiscard]] std::optional<Drift> drift() const { return drift_; }
  [[nodiscard]] std::vector<Observer*>& observers() { return observers_; }

  /// The next time at which every step must end: a controller's call, the end of the run, or perhaps a sample.
  [[nodiscard]] double step_limit() const;
  /// The next time, known ahead, at which anything is due. It ends only the steps that it touches.
  [[nodiscard]] double next_instant() const;

  [[nodiscard]] std::string snapshot();
  void restore(std::string_view snapshot);

 private:
  struct Ticker {
    Controller controller;
    double origin = 0, period = 0;
    std::int64_t count = 0;

    [[nodiscard]] double next() const { return origin + static_cast<double>(count) * period; }
  };

  [[nodiscard]] bool samples_end_steps() const;
  void advance(double target, double slack, Simulation& owner);
  Offer* move_towards(double target, bool offers = false);
  void do_what_is_due(Simulation& owner);
  void run_events(const Simulation& owner);
  void run_event(const EventQueue::Entry& entry, const Simulation& owner);
  EventReport perform_action(const Action& action, const std::string& place, const EventQueue::Entry* entry,
                             const Simulation& owner);
  void announce_events(const Simulation& owner);
  void publish(EventReport& report, const Simulation& owner);
  void schedule_edges(std::size_t load);
  void switch_load(std::size_t load);
  void sample(std::optional<Island::Landing> landing = std::nullopt);
  void finish();
  [[noreturn]] void fail(const std::string& place, const std::string& reason);
  void warn_once(const Warning& warning);

  // In engine_islands.cpp.
  void report_landing(const Island::Landing& landing, const Simulation& owner);
  [[nodiscard]] bool follow_influence(std::size_t root, const Simulation& owner);
  void warn_of_distant_frame(std::size_t root, const std::string& place);
  void settle_island(std::size_t root, const Simulation& owner);
  void advise_on_step(Island& island);
  void report_audit(Island& island);

  // In engine_controllers.cpp.
  void check_controllers();
  void require_controllers() const;
  void call_controllers(Simulation& owner);
  bool give_due_commands();
  /// The next call of one of the scenario's controllers, or the next effect of one.
  [[nodiscard]] double next_control() const;
  [[nodiscard]] bool has_call_due() const;
  [[noreturn]] void fail_controller(std::size_t index, const std::string& reason);
  void store_controllers(Fields& field);

  void fields(Fields& field);

  Scenario scenario_;
  std::vector<Warning> warnings_;
  World world_;
  Conditions conditions_;
  Clearances clearances_;
  Sampler sampler_;
  EventQueue event_queue_, load_queue_;
  std::deque<Ticker> tickers_;  // A controller may add another while it runs.
  Commands commands_;
  std::vector<ControlLoop> loops_;  // Of the scenario's controllers, once they are started.
  ControlLoop* calling_ = nullptr;
  std::optional<Pacer> pacer_;
  std::vector<Observer*> observers_;
  std::vector<EventReport> events_;

  double sample_interval_;
  std::int64_t samples_taken_ = 0;
  double last_sample_ = -1, last_events_ = -1;
  std::size_t repeats_ = 0, impacts_ = 0, switches_ = 0;  // The events of each sort, which are limited.
  bool stopping_ = false, finished_ = false;
  bool advancing_ = false, in_instant_ = false;
  std::optional<Drift> drift_;
  std::optional<Warning> unstable_;  // A fixed step that cannot be, found in the middle of an action.
  std::optional<Error> failure_;
  std::optional<std::uint64_t> fingerprint_;
};

}  // namespace berth::detail
