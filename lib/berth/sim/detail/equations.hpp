// What an integrator needs to know of a system.
#pragma once

#include <cstdint>
#include <optional>

#include <berth/sim/detail/archive.hpp>
#include <berth/sim/detail/clock.hpp>
#include <berth/sim/detail/configuration.hpp>

namespace berth::detail {

struct SystemState {
  VectorXd q, v;
  VectorXd q_lost, v_lost;  ///< What rounding has dropped from them. Both have the size of v.

  explicit SystemState(const Configuration& configuration)
      : q(VectorXd::Zero(configuration.positions())),
        v(VectorXd::Zero(configuration.velocities())),
        q_lost(v),
        v_lost(v) {}

  [[nodiscard]] bool is_finite() const { return q.allFinite() && v.allFinite(); }
  void archive(Archive& archive) { archive(q, v, q_lost, v_lost); }
};

/// Equal fixed steps. Times come from counts, so a step starts at the same time in whichever leg it falls.
struct Leg {
  double origin = 0;
  std::int64_t first = 0;
  std::int64_t count = 0;
  double h = 0;

  [[nodiscard]] double time(std::int64_t step) const { return origin + static_cast<double>(first + step) * h; }
};

/// A second-order system, smooth between events.
class Equations {
 public:
  virtual ~Equations() = default;

  /// dv/dt. It must not allocate.
  virtual void accelerate(double t, const VectorXd& q, const VectorXd& v, Eigen::Ref<VectorXd> acceleration) = 0;

  /// The longest step that the adaptive method may try from here.
  [[nodiscard]] virtual double longest_step(const SystemState& /*state*/) const { return never; }

  /// Whether each step from here must be looked at, so that a leg ends early.
  [[nodiscard]] virtual bool needs_watching(const SystemState& /*state*/) const { return true; }

  /// Takes a leg by the system's own code, if it has any for the method, and says how many steps it took: at least one,
  /// and no more once needs_watching() would hold.
  virtual std::optional<std::int64_t> take_own_steps(const Leg& /*leg*/, SystemState& /*state*/) {
    return std::nullopt;
  }
};

}  // namespace berth::detail
