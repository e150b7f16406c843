// The space that a system's positions live in, and the one way of moving through it.
#pragma once

#include <utility>
#include <vector>

#include <berth/sim/detail/integration/turn_functions.hpp>

namespace berth::detail {

using VectorXd = Eigen::VectorXd;
using VectorView = Eigen::Ref<const VectorXd>;

template <class Scalar>
[[nodiscard]] inline Vector3<Scalar> three_at(const Scalar* values) {
  return {values[0], values[1], values[2]};
}

template <class Scalar>
[[nodiscard]] inline Rotation<Scalar> rotation_at(const Scalar* q, Eigen::Index start) {
  return Rotation<Scalar>::from_unit_quaternion(q[start], three_at(q + start + 1));
}

[[nodiscard]] inline Rotationd rotation_at(const VectorXd& q, Eigen::Index start) {
  return rotation_at(q.data(), start);
}

template <class Scalar>
inline void set_rotation(Scalar* q, Eigen::Index start, const Rotation<Scalar>& rotation) {
  q[start] = rotation.w();
  BERTH_DETAIL_UNROLL
  for (Eigen::Index i = 0; i < 3; ++i) q[start + 1 + i] = rotation.xyz()[i];
}

/// Positions q and velocities v, as a list of blocks. A sum has as many of each. A rotation has a quaternion w x y z in
/// q, and a rate in its own axes in v.
class Configuration {
 public:
  struct Block {
    bool is_rotation = false;
    Eigen::Index position = 0;  ///< Where it starts in q.
    Eigen::Index velocity = 0;  ///< Where it starts in v.
    Eigen::Index size = 0;      ///< In v.
    /// The adaptive method holds each error to the tolerance times the block's size, or times this if it is more.
    double least_position = 1, least_velocity = 1;
    bool is_angle = false;

    bool operator==(const Block&) const = default;
  };

  Block add_sum(Eigen::Index size, double least_position = 1, double least_velocity = 1);
  Block add_rotation();
  /// A sum that is a hinge's angle.
  void add_angle();
  /// Raises the least velocity of every block to this.
  void coarsen(double least_velocity);

  [[nodiscard]] Eigen::Index positions() const { return positions_; }
  [[nodiscard]] Eigen::Index velocities() const { return velocities_; }
  [[nodiscard]] const std::vector<Block>& blocks() const { return blocks_; }

  /// q (+) dt v: a sum, or the exponential map. `moved` may be `q`. With `lost`, sums are compensated in it.
  template <class Scalar>
  void advance(const Scalar* q, const Scalar* v, Scalar dt, Scalar* moved, Scalar* lost = nullptr) const;
  void advance(const VectorXd& q, const VectorView& v, double dt, VectorXd& moved, VectorXd* lost = nullptr) const {
    advance(q.data(), v.data(), dt, moved.data(), lost != nullptr ? lost->data() : nullptr);
  }

  /// For a stage of a step: sets `moved` to q (+) u, and `rate` to how fast u changes while that moves at v. For a sum
  /// that is v, and for a rotation dexp's inverse applied to it. `u` and `rate` have the size of v.
  template <class Scalar>
  void displace(const Scalar* q, const Scalar* u, const Scalar* v, Scalar* moved, Scalar* rate) const;

  /// The longest step that turns no block too far at these rates.
  [[nodiscard]] double longest_step(const VectorXd& v) const;
  /// About the most that any part turns against any other, in radians, in a step of h between these two states.
  [[nodiscard]] double turn(const VectorXd& q0, const VectorXd& v0, const VectorXd& q1, const VectorXd& v1,
                            double h) const;

  bool operator==(const Configuration&) const = default;

 private:
  /// A rotation after a turn in its own axes, and the weight that dexp's inverse needs, which shares its series.
  template <class Scalar>
  [[nodiscard]] static std::pair<Rotation<Scalar>, Scalar> turned(const Rotation<Scalar>& rotation,
                                                                  const Vector3<Scalar>& turn) {
    const auto [cosine, sine_over_angle, weight] = turn_functions(dot(turn, turn));
    return {rotation * Rotation<Scalar>::from_unit_quaternion(cosine, scaled(sine_over_angle, turn)), weight};
  }

  std::vector<Block> blocks_;
  Eigen::Index positions_ = 0, velocities_ = 0;
};

/// The slowest turn that commonly has to be followed to full precision.
inline constexpr double orbital_rate = 1e-3;

template <class Scalar>
[[gnu::flatten, gnu::noinline]] void Configuration::advance(const Scalar* q, const Scalar* v, Scalar dt, Scalar* moved,
                                                            Scalar* lost) const {
  for (const Block& block : blocks_) {
    if (block.is_rotation) {
      const Vector3<Scalar> turn = scaled(dt, three_at(v + block.velocity));
      set_rotation(moved, block.position, turned(rotation_at(q, block.position), turn).first.renormalized());
      continue;
    }
    for (Eigen::Index i = 0; i < block.size; ++i) {
      Scalar position = q[block.position + i];
      const Scalar change = dt * v[block.velocity + i];
      if (lost != nullptr) {
        add_compensated(position, lost[block.velocity + i], change);
      } else {
        position += change;
      }
      moved[block.position + i] = position;
    }
  }
}

template <class Scalar>
[[gnu::flatten, gnu::noinline]] void Configuration::displace(const Scalar* q, const Scalar* u, const Scalar* v,
                                                             Scalar* moved, Scalar* rate) const {
  for (const Block& block : blocks_) {
    if (!block.is_rotation) {
      for (Eigen::Index i = 0; i < block.size; ++i) {
        moved[block.position + i] = q[block.position + i] + u[block.velocity + i];
        rate[block.velocity + i] = v[block.velocity + i];
      }
      continue;
    }
    const Vector3<Scalar> turn = three_at(u + block.velocity);
    const auto [rotation, weight] = turned(rotation_at(q, block.position), turn);
    const Vector3<Scalar> change = turn_rate(turn, three_at(v + block.velocity), weight);
    set_rotation(moved, block.position, rotation);
    BERTH_DETAIL_UNROLL
    for (Eigen::Index i = 0; i < 3; ++i) rate[block.velocity + i] = change[i];
  }
}

}  // namespace berth::detail
