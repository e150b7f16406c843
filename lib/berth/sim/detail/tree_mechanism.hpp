// One tree as a Mechanism in its surroundings, read by the scenario's bodies.
#pragma once

#include <vector>

#include <berth/mechanism/detail/mechanism.hpp>
#include <berth/sim/detail/ambient.hpp>
#include <berth/sim/detail/assembly.hpp>
#include <berth/sim/detail/surroundings.hpp>

namespace berth::detail {

/// Member i + 1 hangs on its parent by connection i. It is good until the tree is next edited.
class TreeMechanism final : public Outside {
 public:
  TreeMechanism(const Assembly& assembly, std::size_t root, const Surroundings& surroundings, double time);

  [[nodiscard]] const TreeIndex& index() const { return index_; }
  [[nodiscard]] const Mechanism& mechanism() const { return mechanism_; }
  /// For any change, since it drops what was worked out from the state.
  [[nodiscard]] Mechanism& change();
  void loads_changed();
  /// Whether nothing outside can turn it or work on it.
  [[nodiscard]] bool is_isolated() const;
  /// The frame that carries the tree, if it is held.
  [[nodiscard]] FrameStated carrier(double time) const;

  /// The centre of mass with the root's structure axes and rate. Its velocity is momentum over mass.
  [[nodiscard]] FrameStated center() const;
  void put_center(const FrameStated& center);
  [[nodiscard]] FrameStated structure(std::size_t body) const { return mechanism_.inertial_state(index_.member(body)); }
  [[nodiscard]] BodyMass mass(std::size_t body);
  /// The velocity of the centre of a body and all below it.
  [[nodiscard]] Vector3d composite_velocity(std::size_t body);
  /// Counted from the anchor.
  [[nodiscard]] Totals relative_totals() const;
  [[nodiscard]] Totals relative_totals(std::size_t body) const;

  /// The loads and the user's forces, in inertial axes and about the anchor.
  [[nodiscard]] Wrenchd applied();
  /// Finds the accelerations, unless that is done.
  void evaluate();
  /// Of a body that has a parent.
  [[nodiscard]] JointReading joint(std::size_t body);
  [[nodiscard]] Wrenchd attachment_load(std::size_t body);

  Field act_on(Mechanism& mechanism) override;

 private:
  struct Subtree {
    BodyMass mass;
    Vector3d momentum;
  };

  const Subtree& subtree(std::size_t member);
  template <class Push>
  void each_load(Push push);
  Vector3d add_gravity();
  void add_surface_forces();

  const Assembly& assembly_;
  const Surroundings& surroundings_;
  TreeIndex index_;
  Mechanism mechanism_;
  Ambient ambient_;
  std::vector<std::pair<std::size_t, std::size_t>> loads_, user_forces_;  // A member, and an index in the surroundings.

  std::vector<Subtree> subtrees_;
  bool summed_ = false, evaluated_ = false;
  const std::vector<Wrenchd>* connection_loads_ = nullptr;
};

}  // namespace berth::detail
