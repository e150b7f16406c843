// What an integrator needs to know of a system.
#pragma once

#include <cstdint>
#include <optional>

#include <berth/sim/detail/integration/state.hpp>
#include <berth/sim/detail/snapshot/archive.hpp>

namespace berth::detail {

inline void archive_members(Archive& archive, PathStart& path) {
  archive(path.time, path.until, path.position, path.velocity);
}

inline void archive_members(Archive& archive, SystemState& state) {
  archive(state.q, state.v, state.q_lost, state.v_lost);
}

/// What the adaptive method may try in place of its first formula. Only one rigid body suits `multistep`.
enum class OtherFormula : std::uint8_t { none, multistep, implicit };

/// A second-order system, smooth between events.
class Equations {
 public:
  virtual ~Equations() = default;

  /// dv/dt. It must not allocate.
  virtual void accelerate(double t, const StateOf<double>& state, double* acceleration) = 0;

  /// The same, at the time of the call before and within about the tolerance of its state.
  virtual void accelerate_nearby(double t, const StateOf<double>& state, double* acceleration) {
    accelerate(t, state, acceleration);
  }
  [[nodiscard]] virtual OtherFormula other_formula() const { return OtherFormula::none; }

  /// Moves the gyroscopic terms of an acceleration to the middle of a step of h, if it has a quick way to.
  [[nodiscard]] virtual bool center_gyroscopic_terms(double /*h*/, const VectorXd& /*v*/,
                                                     double* /*acceleration*/) const {
    return false;
  }

  /// The longest step that the adaptive method may try from here.
  [[nodiscard]] virtual double longest_step(const SystemState& /*state*/) const { return never; }

  /// For how long from here whole fixed steps may be looked at together, as one last step.
  [[nodiscard]] virtual double longest_span(const SystemState& /*state*/) const { return 0; }

  /// Whether every fixed step must be looked at. If not, only those that start within a radius must be.
  [[nodiscard]] virtual bool needs_watching() const { return true; }
  [[nodiscard]] virtual double low_radius_squared() const { return 0; }

  /// Whether the state does not matter, since the motion is given. Steps then only move the clock.
  [[nodiscard]] virtual bool is_given() const { return false; }

  /// Takes a leg by the system's own code, if it has any for the method. It takes at least one step, and no more once
  /// it is low or a step has been sudden.
  virtual std::optional<Taken> take_own_steps(const Leg& /*leg*/, SystemState& /*state*/) { return std::nullopt; }
};

}  // namespace berth::detail
