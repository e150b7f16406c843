// The core's articulated-body algorithm as the simulator runs it: on the heap, with rotors and flexible members.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <berth/mechanism/detail/flexure.hpp>

namespace berth::detail {

/// Use: set the joints and the modes, place(), begin_forces() or begin_impulses(), push() at will, solve(). None of
/// them allocates.
class Linkage : private LinkArray {
 public:
  Linkage() = default;

  /// The base comes first, and each link after its parent. The flexures are in the order of their members.
  Linkage(const std::vector<Link>& links, std::vector<Flexure> flexures);

  using LinkArray::joint_inertia;
  using LinkArray::push;
  using LinkArray::push_at_origin;
  using LinkArray::size;
  using LinkArray::stop_base_turning;
  using LinkArray::operator[];

  [[nodiscard]] std::span<Flexure> flexures() { return flexures_; }
  [[nodiscard]] std::span<const Flexure> flexures() const { return flexures_; }
  /// Null for a rigid member.
  [[nodiscard]] const Flexure* flexure_of(std::size_t member) const;

  /// The links' masses must already be as the modes deform them.
  void place();

  /// Starts a problem whose unknowns are accelerations. The modes need the gravity of each link.
  void begin_forces(std::span<const LocalGravity> gravity);

  /// Starts the problem from rest, whose loads are impulses and whose "accelerations" are the velocities they leave.
  /// The rotors that were free in the last problem can stay so.
  void begin_impulses(bool same_rotors = false);
  /// As Flexure's.
  void push_momentum(Flexure& flexure, const Vector3d& velocity, const Vector3d& spin) {
    flexure.push_momentum(*this, velocity, spin);
  }

  /// Frees a rotor, whose inertia is part of the link's, to turn about a unit axis.
  void free_rotor(std::size_t link, const Vector3d& axis, double inertia);

  /// `held` is the base's acceleration, if that is given. On failure, gives a link that some motion finds no inertia
  /// in.
  [[nodiscard]] std::optional<std::size_t> solve(const std::optional<Acceleration<double>>& held);

 private:
  /// What the modes do to one link.
  struct Bending {
    std::size_t mover = no_index, node = no_index;  ///< The flexure that places it, as this node or by its entry.
    std::vector<std::size_t> flexures;              ///< Those on it, the one with an entry first.
  };
  struct Passes;

  std::vector<Flexure> flexures_;
  std::vector<Bending> bending_;  // By link, unless nothing bends.
  std::vector<Matrix3d> rotors_;  // By link: the part of its inertia that turns freely.
  bool has_rotors_ = false;
};

}  // namespace berth::detail
