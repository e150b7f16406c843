// The equations of an island of JointedTrees under Forces, for any scalar.
#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <berth/environment/detail/lane_environment.hpp>
#include <berth/mechanism/detail/jointed_tree.hpp>
#include <berth/sim/detail/forces/forces.hpp>

namespace berth::detail {

/// Its members mean what Stage's do. It keeps no ledger.
template <class Scalar>
class JointedStage : public OnLinks<JointedStage<Scalar>, Scalar> {
 public:
  using Vector = Vector3<Scalar>;
  using State = FrameState<Scalar>;

  JointedStage(const EnvironmentOf<Scalar>& environment, std::span<JointedTree<Scalar>> trees, const Scalar& time,
               const State& origin, const ElementStatesOf<Scalar>& states)
      : environment_(environment), trees_(trees), time_(time), origin_(origin), states_(states) {}

  [[nodiscard]] const Scalar& time() const { return time_; }
  [[nodiscard]] const EnvironmentOf<Scalar>& environment() const { return environment_; }
  [[nodiscard]] const State& origin() const { return origin_; }

  [[nodiscard]] State frame(const SiteOf<Scalar>& site) const {
    return anchored(site, frame_of_link(link_of(site), site.link == 0).at(site.X_LS));
  }
  [[nodiscard]] State center(const SiteOf<Scalar>& site) const {
    const MeanPoint<Scalar> center = trees_[site.slot].center();
    return anchored(site, {center.position, center.velocity});
  }

  [[nodiscard]] Scalar density(const SiteOf<Scalar>& site) const {
    return environment_.density(time_, this->inertial_center(site).position);
  }
  [[nodiscard]] AirStateOf<Scalar> air(const SiteOf<Scalar>& site) const {
    return environment_.air(time_, this->inertial_center(site).position);
  }
  [[nodiscard]] Vector light_pressure(const SiteOf<Scalar>& site) const {
    return environment_.light_pressure(time_, this->inertial_center(site).position);
  }
  [[nodiscard]] Vector harmonic_gravity() const { return environment_.harmonic_gravity(time_, origin_.position); }
  [[nodiscard]] Vector third_body_gravity() const { return environment_.third_body_gravity(time_, origin_.position); }

  void fall(Source /*source*/, const Vector& acceleration) { free_fall_ = sum(free_fall_, acceleration); }
  void push(Source /*source*/, const SiteOf<Scalar>& site, const Vector& force, const Vector& point,
            const Vector& torque) {
    JointedTree<Scalar>& tree = trees_[site.slot];
    tree.push(site.link, force, difference(point, tree.anchor), torque);
  }

  [[nodiscard]] std::size_t tree_count() const { return trees_.size(); }
  [[nodiscard]] const auto& links(std::size_t slot) const { return trees_[slot].links; }
  [[nodiscard]] const Vector& anchor(std::size_t slot) const { return trees_[slot].anchor; }
  [[nodiscard]] const LinkOf<Scalar>& link_of(const SiteOf<Scalar>& site) const { return links(site.slot)[site.link]; }
  [[nodiscard]] Vector link_origin(const SiteOf<Scalar>& site) const {
    return sum(anchor(site.slot), link_of(site).origin);
  }
  void pull(Source /*source*/, std::size_t slot, std::size_t link, const Vector& difference,
            const Matrix3<Scalar>* gradient) {
    const LinkOf<Scalar>& pulled = links(slot)[link];
    const Wrench<Scalar> load = weight_of(pulled, difference, gradient);
    trees_[slot].push(link, load.force, sum(pulled.origin, pulled.arm), load.torque);
  }

  [[nodiscard]] const ElementStatesOf<Scalar>& states() const { return states_; }
  [[nodiscard]] const Vector& free_fall() const { return free_fall_; }

 private:
  [[nodiscard]] State anchored(const SiteOf<Scalar>& site, State state) const {
    state.position = sum(state.position, trees_[site.slot].anchor);
    state.velocity = sum(state.velocity, trees_[site.slot].anchor_velocity);
    return state;
  }

  const EnvironmentOf<Scalar>& environment_;
  std::span<JointedTree<Scalar>> trees_;
  const Scalar& time_;
  const State& origin_;
  ElementStatesOf<Scalar> states_;
  Vector free_fall_ = Vector::Zero();
};

/// Its state is an Island's. It is quicker than that island's Stage, and leaves what the island shows as it is.
template <class Scalar>
struct JointedFlight {
  using Vector = Vector3<Scalar>;

  Held<Scalar, EnvironmentOf<Scalar>> environment{};
  Forces<Scalar> forces;
  std::vector<JointedTree<Scalar>> trees;

  auto members() { return std::tie(environment, forces, trees); }

  /// Sets dv/dt, or else gives a tree and its link that some motion finds no inertia in.
  [[nodiscard]] std::optional<std::pair<std::size_t, std::size_t>> accelerate(const Scalar& t, const Scalar* q,
                                                                              const Scalar* v, Scalar* slope) {
    const Scalar* const first_rate = v;
    const FrameState<Scalar> origin{take_vector(q), take_vector(v)};
    for (std::size_t slot = 0; slot < trees.size(); ++slot) {
      if (slot > 0) {
        trees[slot].anchor = take_vector(q);
        trees[slot].anchor_velocity = take_vector(v);
      }
      trees[slot].unpack(t, q, v, environment->has_gravity_torque());
    }
    JointedStage<Scalar> stage(*environment, trees, t, origin, {v, slope + (v - first_rate)});
    forces.apply(stage);
    Vector first = Vector::Zero(), own;
    for (std::size_t slot = 0; slot < trees.size(); ++slot) {
      if (const std::optional<std::size_t> link = trees[slot].solve(own)) return std::pair(slot, *link);
      if (slot == 0) first = own;
      put_vector(slope, slot == 0 ? sum(stage.free_fall(), first) : difference(own, first));
      pack_joint_accelerations(trees[slot].links, slope);
    }
    return std::nullopt;
  }
};

}  // namespace berth::detail
