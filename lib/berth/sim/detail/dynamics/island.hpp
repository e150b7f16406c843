// Trees that elements couple, integrated together between two changes to them.
#pragma once

#include <optional>
#include <vector>

#include <berth/sim/detail/dynamics/jointed_flight.hpp>
#include <berth/sim/detail/dynamics/lone_tree.hpp>
#include <berth/sim/detail/integration/integrator.hpp>
#include <berth/sim/detail/integration/scanner.hpp>

namespace berth::detail {

/// Above the speed of anything that falls on a planet.
inline constexpr double fastest_descent = 1e5;

/// How far what should be constant has moved, as a share of its size. It measures the integrator's error.
struct Drift {
  double angular_momentum = 0;
  double energy = 0;
};

inline void archive_members(Archive& archive, Drift& drift) { archive(drift.angular_momentum, drift.energy); }

[[nodiscard]] std::optional<Drift> worse(const std::optional<Drift>& a, const std::optional<Drift>& b);

/// Its one state vector is all the state that its trees and elements have: the origin, the first tree, each other tree
/// with its offset from the origin, and the elements' own. It may run ahead of the simulation by the rest of its last
/// step, and can be read at any time within that step.
///
/// Its equations change at edges, which are known ahead, and where a margin runs out, which ends a step. It is then
/// due, as it is when it is new, and must be settled before it takes another step.
class Island final : public Equations {
 public:
  struct Landing {
    double time = 0;
    std::size_t root = 0;
  };

  /// Starts from the state that the trees show. They must outlive it, and any that is held must come first.
  Island(const Assembly& assembly, ElementKinds::Shared& shared, std::vector<Tree*> trees, double time);
  Island(const Island&) = delete;
  Island& operator=(const Island&) = delete;

  [[nodiscard]] const std::vector<Tree*>& trees() const { return trees_; }
  [[nodiscard]] ElementKinds::InIsland& elements() { return elements_; }

  // ---- Reading

  /// Makes the trees show their state at a time in the last step.
  Stage& show(double time);
  /// The same, with their accelerations and their ledgers.
  void evaluate(double time);
  /// The worst over the spans in which nothing outside has turned it, or taken its energy.
  [[nodiscard]] std::optional<Drift> drift(double time);
  [[nodiscard]] FastestRate fastest_rate(double time);
  [[nodiscard]] StepAudit& audit() { return integrator_.audit(); }

  [[nodiscard]] const Configuration& configuration() const { return configuration_; }
  [[nodiscard]] const std::vector<Layout::State>& element_states() const { return states_; }
  [[nodiscard]] SystemState state_at(double time);
  /// Evaluates another state, under whatever `push` adds to the loads, and shows it as that of this time until
  /// stop_supposing(). The steps to come are not changed.
  void suppose(double time, const SystemState& state, const std::function<void(Stage&)>& push,
               Eigen::Ref<VectorXd> acceleration);
  void stop_supposing() { shown_ = never; }

  // ---- Stepping

  /// The start and the end of the last step.
  [[nodiscard]] double began() const { return integrator_.begin(); }
  [[nodiscard]] double reached() const { return integrator_.end(); }
  /// About the fastest that any part turns in it, in rad/s.
  [[nodiscard]] double turn_rate() const;
  [[nodiscard]] bool took_long_step() const { return integrator_.took_long_step(); }
  /// The longest since this was last called.
  [[nodiscard]] double take_longest_step() { return integrator_.take_longest_step(); }
  /// When it must next be settled, or lands.
  [[nodiscard]] double due() const { return due_; }
  [[nodiscard]] const std::optional<Landing>& landing() const { return landing_; }
  /// Whether a step may end early on something that other islands could feel.
  [[nodiscard]] bool may_interrupt() const {
    return margins_.size() > 0 || trees_.size() > 1 || stops_at_horizon_ || searches_;
  }
  /// Says whether a watch follows it, and whether all that do are of gentle quantities.
  void set_watched(bool is_watched, bool gently) {
    is_watched_ = is_watched;
    is_watched_gently_ = gently;
  }
  /// Goes some way on, never past `limit`, and past `target` only with its last step.
  void step(double target, double limit);
  /// Makes the last step end at this time.
  void cut(double time);
  /// Tells the elements that the last step will not be cut again.
  void close_step();
  /// As far as a time in it.
  [[nodiscard]] LastStep last_step(double end);

  /// Lets the lanes of a sweep do the work of step(), as Integrator::offer_step() does.
  [[nodiscard]] Offer* offer_step(double target, double limit);

  /// For a new island of one tree in smooth flight, whose state is that of a later time: flies it back to the start.
  /// Throws an input error, with a reason only, if it cannot be.
  void fly_back(double from);

  // ---- Changing, at reached()

  /// Makes it due, since a command or a load has changed.
  void touch() { due_ = reached(); }
  /// Goes on with a load that has changed in size alone, if that is all that settle() would do.
  [[nodiscard]] bool restart_if_lone();
  /// Takes up edges, impacts and modes. A latch that has caught must have been dealt with.
  void settle(News& news);
  /// Leaves the state in the trees and in the elements' homes, for the islands that follow this one.
  void hand_over();

  void fields(Fields& field);

  void accelerate(double t, const StateOf<double>& state, double* acceleration) override;
  void accelerate_nearby(double t, const StateOf<double>& state, double* acceleration) override {
    lone_ ? lone_->accelerate_nearby(t, state, acceleration) : accelerate(t, state, acceleration);
  }
  [[nodiscard]] OtherFormula other_formula() const override;
  [[nodiscard]] bool center_gyroscopic_terms(double h, const VectorXd& v, double* acceleration) const override;
  [[nodiscard]] double longest_step(const SystemState& state) const override;
  [[nodiscard]] double longest_span(const SystemState& state) const override;
  [[nodiscard]] bool needs_watching() const override { return may_interrupt(); }
  [[nodiscard]] double low_radius_squared() const override { return low_radius_squared_; }
  [[nodiscard]] bool is_given() const override { return is_given_; }
  std::optional<Taken> take_own_steps(const Leg& leg, SystemState& state) override {
    return lone_ ? lone_->take_steps(leg, state) : std::nullopt;
  }

 private:
  /// A tree's slot, and its link in which some motion finds no inertia.
  using Singular = std::pair<std::size_t, std::size_t>;

  Island(const Assembly& assembly, ElementKinds::Shared& shared, std::vector<Tree*>& trees, double time, Layout layout);

  [[nodiscard]] const Environment& environment() const { return trees_[0]->environment(); }
  [[nodiscard]] std::size_t count_margins();
  void unpack(double time, const VectorXd& q, const VectorXd& v);
  void pack(SystemState& state) const;
  void push_loads(bool keep_ledger);
  [[nodiscard]] std::optional<Singular> respond(double* acceleration);
  void note_response(const std::optional<Singular>& singular, double* acceleration);
  void take_traits();
  [[nodiscard]] bool describe_jointed_flight(const Forces<double>& forces);
  [[nodiscard]] Totals totals(double time);

  void enter_edges(News& news);
  void settle_limits(News& news);

  void read_margins(double time, Reading* margins);
  [[nodiscard]] Pace pace() const { return Pace::of(integrator_.turn(), integrator_.is_adaptive(), took_long_step()); }
  void bound_step(double& target, double& limit) const;
  [[nodiscard]] QuietSpan<double> quiet_span(double until);
  [[noreturn]] void fail_step(const Error& error) const;
  void look_for_switches();
  [[nodiscard]] bool has_breaks() const { return breaks_.size() > 0 && !is_given_; }
  [[nodiscard]] double next_jump() const;
  [[nodiscard]] double smooth_limit(double limit) const;
  void step_around_breaks(double limit);
  [[nodiscard]] std::optional<double> find_break();
  void look_for_surface();
  void land(double time, const std::function<double(Tree&)>& clearance);

  // In island_horizon.cpp.
  void watch_horizon();
  void look_beyond_center();
  void read_horizon(double time, bool watches_air, Reading* margins);
  [[nodiscard]] double time_to_horizon(double time, bool in_last_step);

  const Assembly& assembly_;
  const IntegratorSpec& spec_;
  std::vector<Tree*> trees_;
  ElementKinds::InIsland elements_;
  std::vector<Layout::State> states_;
  Configuration configuration_;
  Integrator integrator_;
  Stage stage_;
  std::vector<double> state_values_, state_rates_;
  LoneTree::Scratch lone_scratch_;
  Traits traits_;
  std::optional<LoneTree> lone_;
  JointedFlight<double> jointed_;  // It serves if it suits lanes and is not lone.
  PackedModel packed_;             // Its shape is empty until the lanes want it.
  bool is_given_, searches_ = false, suits_lanes_ = false, is_watched_ = false, is_watched_gently_ = false;
  bool is_coasting_ = false;       // Its trees are welded and free, and no spring or temperature gives it a time scale.
  double low_radius_squared_ = 0;  // Within this, the next fixed step could reach the surface.

  double shown_ = never;  // The time that the trees have the true state of.
  bool evaluated_ = false;
  std::optional<Singular> singular_;  // Of the last finite trial.
  std::vector<bool> draining_;

  MarginScanner margins_, breaks_, surface_;
  MarginScanner horizon_{0};       // The third bodies' surfaces, air and spheres of influence.
  bool stops_at_horizon_ = false;  // For more than a landing.
  double clear_until_ = 0;         // Nothing can reach them before this. It only saves work.
  double edge_ = never, due_;
  double hop_until_ = 0;  // The far side of a break that the last step stopped short of.
  std::optional<Landing> landing_;
  double last_switch_ = 0;
  std::int64_t crowded_switches_ = 0;

  // Since it was last settled.
  bool keeps_momentum_ = false, keeps_energy_ = false;
  Totals baseline_;
  std::optional<Drift> earlier_drift_;
};

/// How far a tree is from air that it cannot feel, since that is another centre's. Infinite if there is none.
[[nodiscard]] double clearance_of_foreign_air(Tree& tree);

inline void archive_members(Archive& archive, Island::Landing& landing) { archive(landing.time, landing.root); }

}  // namespace berth::detail
