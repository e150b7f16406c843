// All the trees of a simulation, each with its flight.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include <berth/sim/detail/jointed_flight.hpp>

namespace berth::detail {

/// It has no clock of its own: each call says what time it is. The scenario must outlive it.
class World {
 public:
  /// Checks the scenario, and sets its starting states.
  World(const Scenario& scenario, std::vector<Warning>& warnings);
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  [[nodiscard]] const Assembly& assembly() const { return assembly_; }
  [[nodiscard]] const Surroundings& surroundings() const { return surroundings_; }
  [[nodiscard]] const Environment& environment() const { return surroundings_.environment; }
  /// The roots of the trees that have not landed, in order.
  [[nodiscard]] const std::vector<std::size_t>& flying() const { return flying_; }
  [[nodiscard]] bool is_flying(std::size_t body) const;
  [[nodiscard]] Flight& flight(std::size_t body) const { return *flights_[assembly_.root(body)]; }
  [[nodiscard]] FrameStated state(std::size_t body, Frame frame, double time) const;

  /// Steps each flight that has not gone past `now`. Gives the time to which all can be read or, with steps to spare,
  /// roughly where that many more would take them.
  double step_laggards(double now, double limit, int spare_steps);
  /// Steps each flight until it can be read at `target`, or has landed.
  void run(double target, double limit);
  /// Ends every flight's step at this time, as any change needs.
  void cut(double time);
  /// Takes the first tree that has landed by this time out of flying(), and gives its root.
  [[nodiscard]] std::optional<std::size_t> take_landing(double time);

  /// Does an action. It throws an input error at `place`, and changes nothing, if the action cannot be done.
  EventReport apply(const Action& action, const std::string& place, double time);

  /// Null unless the body's tree has a joint that moves, or equipment.
  [[nodiscard]] JointedFlight* jointed_flight(std::size_t body) const;
  /// The next time at which a burn, a hold, a prescribed motion or a tank changes.
  [[nodiscard]] double next_edge() const;
  /// Whether a joint is about to be caught by a latch or a stop.
  [[nodiscard]] bool has_impact_due(double time) const;
  /// Deals with each JointedFlight that is due, and adds what happened to `reports`. Call it after any change.
  void resume_mechanisms(double time, std::vector<EventReport>& reports);
  void set_locked_effort(std::size_t body, const JointVector& effort) { assembly_.set_effort(body, effort); }

  struct StepAdvice {
    bool unstable = false;
    std::string text;
  };
  /// What to say if the fixed step, or `longest_step` if that is less, is too long for a spring or damper of the tree.
  [[nodiscard]] std::optional<StepAdvice> step_advice(std::size_t root, double longest_step, double time) const;

  /// The load is off until switch_load().
  std::size_t add_load(const Load& load, const std::string& place);
  /// Turns a load on or off, as its start and stop have it at this time. Its tree feels that after take_up_loads().
  void switch_load(std::size_t load, double time);
  void take_up_loads();
  void set_load(std::size_t load, const Vector3d& force, const Vector3d& torque);
  void add_user_force(UserForce force);

  void archive(Archive& archive);

 private:
  /// Gives a root a new flight, from the state of its centre of mass with its structure axes.
  void launch(std::size_t root, const FrameStated& center, double time);
  void launch(std::unique_ptr<TreeMechanism> tree);
  void install(std::size_t root, std::unique_ptr<Flight> flight);
  void retire(std::size_t root);
  void step(std::size_t root, double target, double limit);
  void check_start(std::size_t root, const FrameStated& center, std::vector<Warning>& warnings) const;

  /// A tree as one rigid body, in a frame at its centre of mass with the root's structure axes.
  [[nodiscard]] MovingBodyd centered(std::size_t root, double time) const;
  void perform(const Attach& attach, const std::string& place, EventReport& report);
  void perform(const Hold& hold, const std::string& place, EventReport& report);
  void perform(const Detach& detach, const std::string& place, EventReport& report);
  void perform(const Move& move, const std::string& place, EventReport& report);
  void perform(const SetMass& change, const std::string& place, EventReport& report);
  void perform(const DeltaV& change, const std::string& place, EventReport& report);
  /// A stop does nothing here, and the commands are all for mechanisms.
  template <class Other>
  void perform(const Other& /*action*/, const std::string& /*place*/, EventReport& /*report*/) {}
  template <class Change, class Rule>
  void reshape(const Change& change, const std::string& place, EventReport& report, Rule rule);

  /// Does an action if it touches or makes a mechanism, and says whether it did.
  bool perform_on_mechanism(const Action& action, const std::string& place, EventReport& report);
  [[nodiscard]] std::unique_ptr<TreeMechanism> new_mechanism(std::size_t root, double time) const;
  /// Brings the assembly up to the present joints and tanks of a body's tree.
  void catch_up(std::size_t body, double time);
  void attach_jointed(const Attach& attach, const std::string& place, EventReport& report);
  void hold_jointed(const Hold& hold, const std::string& place, double time);
  void detach_jointed(const Detach& detach, const std::string& place, EventReport& report);
  template <class Edit>
  void lock_joint(std::size_t body, EventReport& report, Edit edit);
  void reshape_jointed(const Action& action, std::size_t body, const std::string& place, double time);
  void latch(std::size_t body, double time, std::vector<EventReport>& reports);
  void resume(JointedFlight& flight, double time, std::vector<EventReport>& reports);

  Rules rules_;
  Assembly assembly_;
  Surroundings surroundings_;
  std::vector<std::unique_ptr<Flight>> flights_;   // By root.
  std::map<std::size_t, JointedFlight*> jointed_;  // Those of them that are.
  std::vector<std::size_t> flying_;
  std::vector<std::size_t> switched_;  // The roots whose loads have yet to be taken up.
};

}  // namespace berth::detail
