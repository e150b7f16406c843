// An island at one trial state, as its elements see it, and the loads that they put on it.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include <berth/sim/detail/dynamics/tree.hpp>

namespace berth::detail {

/// Every point and velocity counts from origin(), and every vector is in inertial axes, unless it is stated otherwise.
/// The origin falls with gravity, so what is pushed is all that acts besides. Nothing here allocates but a ledger.
///
/// LoneStage and JointedStage have those of its members that the Forces need, for any scalar.
class Stage : public OnLinks<Stage, double> {
 public:
  explicit Stage(std::span<Tree* const> trees) : trees_(trees), surroundings_(trees.size()) {}

  [[nodiscard]] double time() const { return trees_[0]->mechanism().time(); }
  [[nodiscard]] const Environment& environment() const { return trees_[0]->environment(); }
  /// In the inertial frame. It is the first tree's anchor.
  [[nodiscard]] const Origin& origin() const { return trees_[0]->origin(); }

  /// A body's structure frame.
  [[nodiscard]] FrameStated frame(const Site& site) const { return site.tree->local_frame(site.body, site.node); }
  /// Of the point of the body that is now at `point`.
  [[nodiscard]] Vector3d velocity(const Site& site, const Vector3d& point) const {
    const Mechanism& mechanism = site.tree->mechanism();
    return sum(mechanism.anchor_velocity(), link_of(site).velocity_at(difference(point, mechanism.anchor())));
  }
  [[nodiscard]] Vector3d spin(const Site& site) const { return link_of(site).spin; }
  /// Of a body and all below it, in its structure frame.
  [[nodiscard]] MassPropertiesd composite(const Site& site) const { return site.tree->mass(site.body).composite; }
  /// The centre of mass of the site's tree, and its velocity.
  [[nodiscard]] const FrameStated& center(const Site& site) const { return site.tree->local_center(); }

  /// At the centre of the site's tree, each worked out once. An element's Traits must say that it reads them.
  [[nodiscard]] double density(const Site& site);
  [[nodiscard]] const AirState& air(const Site& site);
  [[nodiscard]] const Vector3d& light_pressure(const Site& site);
  [[nodiscard]] const Vector3d& magnetic_field(const Site& site);
  /// These two are at the origin.
  [[nodiscard]] Vector3d harmonic_gravity() const { return environment().harmonic_gravity(time(), origin().position); }
  [[nodiscard]] Vector3d third_body_gravity() const {
    return environment().third_body_gravity(time(), origin().position);
  }

  /// Adds to the acceleration that everything has in common.
  void fall(Source source, const Vector3d& acceleration);
  void push(Source source, const Site& site, const Vector3d& force, const Vector3d& point, const Vector3d& torque) {
    Mechanism& mechanism = site.tree->loads();
    const Vector3d arm = difference(point, mechanism.anchor());
    mechanism.push(site.link, force, arm, torque);
    if (keeps_ledger_) enter(source, site, {site.body, force, arm, torque, site.node});
  }

  [[nodiscard]] std::span<Tree* const> trees() const { return trees_; }
  [[nodiscard]] std::size_t tree_count() const { return trees_.size(); }
  [[nodiscard]] const Linkage& links(std::size_t slot) const { return trees_[slot]->mechanism().links(); }
  [[nodiscard]] const Vector3d& anchor(std::size_t slot) const { return trees_[slot]->mechanism().anchor(); }
  [[nodiscard]] static const Link& link_of(const Site& site) { return site.tree->mechanism().links()[site.link]; }
  [[nodiscard]] static Vector3d link_origin(const Site& site) {
    return sum(site.tree->mechanism().anchor(), link_of(site).origin);
  }
  /// What is left of gravity at a link's centre once fall() is taken out, and the gradient there if it makes a torque.
  void pull(Source source, std::size_t slot, std::size_t link, const Vector3d& difference, const Matrix3d* gradient);

  /// An element's own state, by the index that Layout::add_state() gave.
  [[nodiscard]] double state(std::size_t index) const { return states_.values[index]; }
  void set_rate(std::size_t index, double rate) { states_.rates[index] = rate; }
  [[nodiscard]] const ElementStates& states() const { return states_; }

  /// Whether the loads are being kept for the columns. Those that cancel within one link then count too.
  [[nodiscard]] bool keeps_ledger() const { return keeps_ledger_; }
  /// Twice the energy that two bodies would take from rest, from an impulse on the first and its opposite on the other.
  /// For a unit force it is the inverse of their reduced mass. It clears the loads.
  [[nodiscard]] double mobility(const Site& site, const Site& other, const Wrenchd& impulse, const Vector3d& point) {
    return mobility(site, &other, impulse, point);
  }
  /// With no second, the opposite falls on what cannot move.
  [[nodiscard]] double mobility(const Site& site, const Site* other, const Wrenchd& impulse, const Vector3d& point);

  // ---- For the island

  void set_states(const ElementStates& states) { states_ = states; }
  /// Call after the trees have moved.
  void forget() { std::fill(surroundings_.begin(), surroundings_.end(), Surroundings{}); }
  void clear_loads(bool keep_ledger);
  [[nodiscard]] const Vector3d& free_fall() const { return free_fall_; }

 private:
  struct Surroundings {
    std::optional<double> density;
    std::optional<AirState> air;
    std::optional<Vector3d> light_pressure, magnetic_field;
  };

  void enter(Source source, const Site& site, const MemberLoad& load);

  std::span<Tree* const> trees_;
  std::vector<Surroundings> surroundings_;
  ElementStates states_;
  Vector3d free_fall_ = Vector3d::Zero();
  bool keeps_ledger_ = false;
};

}  // namespace berth::detail
