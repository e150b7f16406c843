// A tree with joints that move, or with equipment. It may be free or held.
#pragma once

#include <memory>
#include <vector>

#include <berth/sim/detail/free_flight.hpp>
#include <berth/sim/detail/tree_mechanism.hpp>

namespace berth::detail {

/// Its equations change at edges, which are known ahead, and where a margin runs out, which ends a step. After either,
/// and when it is new, it is due: it must be resumed before it takes another step.
class JointedFlight final : public FreeFlight {
 public:
  /// What happened at a resumption, by body or by tank.
  struct News {
    std::vector<StopHit> hits;
    std::vector<std::size_t> emptied;
  };

  /// Starts from the state and the time that the tree has.
  JointedFlight(const Assembly& assembly, const Surroundings& surroundings, std::unique_ptr<TreeMechanism> tree);

  void step(double target, double limit) override;
  void cut(double time) override;
  [[nodiscard]] bool may_interrupt() const override { return watchful_; }

  [[nodiscard]] const TreeIndex& index() const { return tree_->index(); }
  [[nodiscard]] double next_edge() const { return next_edge_; }
  [[nodiscard]] bool is_due(double time) const;
  /// The body whose joint has reached its latch, if any has. The flight must then be made anew.
  [[nodiscard]] std::optional<std::size_t> caught_latch();
  News resume();
  /// Gives the commands to be changed. Call it only at reached(), and leave the structure and the state alone.
  Blueprint& commands();

  [[nodiscard]] TreeMechanism& mechanism(double time) override;
  [[nodiscard]] FrameStated center(double time) override { return mechanism(time).center(); }
  [[nodiscard]] FrameStated state(std::size_t body, const Posed& X_SF, double time) override;
  [[nodiscard]] FrameStated composite_state(std::size_t body, double time) override;
  [[nodiscard]] BodyMass mass(std::size_t body, double time) override { return mechanism(time).mass(body); }
  [[nodiscard]] Totals totals(double time) override;
  [[nodiscard]] std::optional<Drift> drift(double time) override;
  void loads_changed() override;
  [[nodiscard]] Wrenchd applied(double time) override;
  void archive(Archive& archive) override;

  void accelerate(double t, const VectorXd& q, const VectorXd& v, Eigen::Ref<VectorXd> acceleration) override;
  [[nodiscard]] bool needs_watching(const SystemState& state) const override {
    return watchful_ || FreeFlight::needs_watching(state);
  }

 private:
  Mechanism& show(double time, const VectorXd& q, const VectorXd& v);
  void read_margins(double time, std::vector<Margin>& margins);
  [[nodiscard]] std::optional<double> find_interruption();

  Posed X_FS_;  // The base's structure frame in the frame that holds it.
  bool watchful_;
  bool due_ = true;
  double next_edge_ = never;
  double shown_ = never;  // The time that the tree has the true state of.
  std::vector<Margin> first_margins_, last_margins_, trial_margins_;
  std::vector<bool> draining_;
  std::optional<std::size_t> bare_;  // The link in which the last trial that was finite found no inertia.

  // Since it was last resumed.
  bool keeps_momentum_ = false, keeps_energy_ = false;
  Totals baseline_;
  std::optional<Drift> earlier_drift_;
};

}  // namespace berth::detail
