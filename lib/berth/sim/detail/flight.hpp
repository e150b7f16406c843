// The motion of one tree between two events.
#pragma once

#include <memory>
#include <optional>

#include <berth/sim/detail/assembly.hpp>
#include <berth/sim/detail/surroundings.hpp>

namespace berth::detail {

/// How far what should be constant has moved, as a share of its size. It measures the integrator's error.
struct Drift {
  double angular_momentum = 0;
  double energy = 0;

  void archive(Archive& archive) { archive(angular_momentum, energy); }
};

class TreeMechanism;

/// It may run ahead of the simulation by the rest of its last step, and can be read at any time within that step.
class Flight {
 public:
  Flight(const Assembly& assembly, std::size_t root, const Surroundings& surroundings);
  virtual ~Flight();
  Flight(const Flight&) = delete;
  Flight& operator=(const Flight&) = delete;

  /// The start and the end of the last step.
  [[nodiscard]] virtual double began() const = 0;
  [[nodiscard]] virtual double reached() const = 0;
  /// Goes some way on, never past `limit`, and past `target` only with its last step.
  virtual void step(double target, double limit) = 0;
  /// Makes the last step end at this time.
  virtual void cut(double time) = 0;
  /// Whether a step may end early on something that must be dealt with before the next.
  [[nodiscard]] virtual bool may_interrupt() const { return false; }
  /// When the tree reaches the surface, if the last step does. It then goes no further.
  [[nodiscard]] std::optional<double> landing() const { return landing_; }

  /// The tree's centre of mass, with the root's structure axes.
  [[nodiscard]] virtual FrameStated center(double time) = 0;
  /// The state of a frame F that is fixed in a body's structure frame S.
  [[nodiscard]] virtual FrameStated state(std::size_t body, const Posed& X_SF, double time);
  /// Of the centre of a body and all below it, with its body axes.
  [[nodiscard]] virtual FrameStated composite_state(std::size_t body, double time);
  [[nodiscard]] virtual BodyMass mass(std::size_t body, double /*time*/) { return assembly_.mass(body); }
  [[nodiscard]] virtual Totals totals(double time);
  /// The tree as a mechanism in its state at this time, which a welded tree makes only when it is asked.
  [[nodiscard]] virtual TreeMechanism& mechanism(double time);
  /// Since the loads last changed, if nothing has turned the tree or taken energy from it in that time.
  [[nodiscard]] virtual std::optional<Drift> drift(double /*time*/) { return std::nullopt; }

  /// Takes up the loads that now act. It does not allocate. Call it only at reached().
  virtual void loads_changed();
  /// The loads and the user's forces, in the root's structure axes and about the tree's centre of mass.
  [[nodiscard]] virtual Wrenchd applied(double time) { return user_forces(time, center(time)) += loads_; }

  virtual void archive(Archive& archive) = 0;

 protected:
  [[nodiscard]] Wrenchd user_forces(double time, const FrameStated& center) const;

  const Assembly& assembly_;
  std::size_t root_;
  const Surroundings& surroundings_;
  MassPropertiesd whole_;  ///< The root's composite when the flight began.
  Wrenchd loads_;          ///< As applied(), without the user's forces.
  bool has_user_forces_ = false;
  std::optional<double> landing_;
  std::unique_ptr<TreeMechanism> tree_;

 private:
  double spring_energy_;                    // In joints that are locked.
  std::optional<FrameStated> tree_center_;  // What `tree_` was last put at.
};

/// A tree that is carried by the inertial frame or the planet's.
class HeldFlight final : public Flight {
 public:
  HeldFlight(const Assembly& assembly, std::size_t root, const Surroundings& surroundings, double time,
             const FrameStated& center);

  [[nodiscard]] double began() const override { return began_; }
  [[nodiscard]] double reached() const override { return reached_; }
  void step(double target, double limit) override;
  void cut(double time) override { reached_ = std::min(reached_, time); }
  [[nodiscard]] FrameStated center(double time) override { return carrier(time).at(X_FC_); }
  void archive(Archive& archive) override { archive(X_FC_, began_, reached_); }

 private:
  [[nodiscard]] FrameStated carrier(double time) const;

  Posed X_FC_;  // The centre in the carrying frame.
  double began_, reached_;
};

}  // namespace berth::detail
