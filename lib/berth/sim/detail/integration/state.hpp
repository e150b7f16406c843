// What an integrator carries, and the fixed steps that it carries it by, for any scalar.
#pragma once

#include <cstdint>
#include <vector>

#include <berth/sim/detail/clock.hpp>
#include <berth/sim/detail/integration/configuration.hpp>

namespace berth::detail {

template <class Scalar>
struct StateOf {
  using Numbers = std::conditional_t<is_one_lane<Scalar>, VectorXd, std::vector<Scalar>>;

  Numbers q, v;
  Numbers q_lost, v_lost;  ///< What rounding has dropped from them. Both have the size of v.

  explicit StateOf(const Configuration& configuration)
      : q(zeros(configuration.positions())), v(zeros(configuration.velocities())), q_lost(v), v_lost(v) {}

  auto members() { return std::tie(q, v, q_lost, v_lost); }

  [[nodiscard]] Mask<Scalar> is_finite() const {
    Scalar nothing = 0.0;
    for (const Scalar& number : q) nothing += 0.0 * number;
    for (const Scalar& number : v) nothing += 0.0 * number;
    return nothing == 0.0;
  }

 private:
  [[nodiscard]] static Numbers zeros(Eigen::Index size) {
    if constexpr (is_one_lane<Scalar>) {
      return VectorXd::Zero(size);
    } else {
      return Numbers(static_cast<std::size_t>(size), 0.0);
    }
  }
};

/// Where a flight was a moment ago, for whatever foretells its next few steps.
struct PathStart {
  double time = 0, until = 0;
  Vector3d position = Vector3d::Zero(), velocity = Vector3d::Zero();

  bool operator==(const PathStart&) const = default;
};

struct SystemState : StateOf<double> {
  using StateOf::StateOf;

  PathStart path_start;
};

/// Calls `visit(start, count, scale)` for the displacement and for the velocity of each block, with its place in a
/// vector that has all the displacements above all the velocities. The tolerance is a share of that scale.
template <class Scalar, class Visit>
void each_error_scale(const Configuration& configuration, const StateOf<Scalar>& from, const StateOf<Scalar>& to,
                      Visit visit) {
  using std::abs;
  for (const Configuration::Block& block : configuration.blocks()) {
    const auto size_of = [&](const Scalar* a, const Scalar* b, Eigen::Index start, Scalar least) {
      for (Eigen::Index i = start; i < start + block.size; ++i)
        least = larger_of(larger_of(least, abs(a[i])), abs(b[i]));
      return least;
    };
    visit(block.velocity, block.size,
          block.is_rotation ? Scalar(1) : size_of(from.q.data(), to.q.data(), block.position, block.least_position));
    visit(configuration.velocities() + block.velocity, block.size,
          size_of(from.v.data(), to.v.data(), block.velocity, block.least_velocity));
  }
}

/// Whether a velocity changed so much in one fixed step that the next should be checked. It is given the squares of the
/// change, of the velocity, and of the least size that the velocity counts as having.
template <class Scalar>
[[nodiscard]] inline Mask<Scalar> is_sudden(const Scalar& change, const Scalar& velocity, const Scalar& least) {
  return !(change <= 0.01 * larger_of(velocity, least));
}

/// The same of any block. `peaks` has the greatest speed that each has been seen to have.
template <class Scalar>
[[nodiscard]] Mask<Scalar> is_sudden(const Configuration& configuration, const Scalar* before, const Scalar* after,
                                     const Scalar* peaks) {
  Mask<Scalar> sudden = false;
  for (const Configuration::Block& block : configuration.blocks()) {
    Scalar change = 0.0, size = 0.0;
    for (Eigen::Index j = block.velocity; j < block.velocity + block.size; ++j) {
      change += (after[j] - before[j]) * (after[j] - before[j]);
      size += after[j] * after[j];
    }
    const Scalar least = larger_of(Scalar(block.least_velocity), *peaks++);
    sudden = sudden || is_sudden(change, size, least * least);
  }
  return sudden;
}

/// Equal fixed steps. Times come from counts, so a step starts at the same time in whichever leg it falls.
template <class Scalar>
struct LegOf {
  using Count = std::conditional_t<is_one_lane<Scalar>, std::int64_t, Scalar>;

  Scalar origin = 0.0;
  Count first{};
  std::int64_t count = 0;
  Scalar h = 0.0;
  Scalar low_radius_squared = 0.0;  ///< It ends with any step that brings the first three positions within this.

  [[nodiscard]] Scalar time(std::int64_t step) const {
    return origin + (static_cast<Scalar>(first) + static_cast<double>(step)) * h;
  }
  [[nodiscard]] Mask<Scalar> is_low(const Vector3<Scalar>& position) const {
    return dot(position, position) < low_radius_squared;
  }
};

template <class Scalar>
struct TakenOf {
  std::int64_t steps = 0;
  Mask<Scalar> sudden = false;  ///< The last of them was, as is_sudden() has it.
};

using Leg = LegOf<double>;
using Taken = TakenOf<double>;

}  // namespace berth::detail
