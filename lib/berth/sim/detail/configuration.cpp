#include <algorithm>
#include <cmath>

#include <berth/sim/detail/configuration.hpp>

namespace berth::detail {
namespace {

/// (1 - (a/2) cot(a/2)) / a^2, which weighs the double cross product in dexp's inverse.
double dexp_weight(double angle_squared) {
  // Below 0.01 the first term left out, a^8/4.8e7, is at rounding, and above it the closed form loses only 1e-13 of a
  // term that is itself a thousandth of the whole.
  if (angle_squared < 0.01) {
    return 1.0 / 12 + angle_squared * (1.0 / 720 + angle_squared * (1.0 / 30240 + angle_squared / 1209600));
  }
  const double half = std::sqrt(angle_squared) / 2;
  return (1 - half / std::tan(half)) / angle_squared;
}

}  // namespace

Configuration::Block Configuration::add_sum(Eigen::Index size, double least_position, double least_velocity) {
  blocks_.push_back({false, positions_, velocities_, size, least_position, least_velocity});
  positions_ += size;
  velocities_ += size;
  return blocks_.back();
}

Configuration::Block Configuration::add_rotation() {
  constexpr double orbital_rate = 1e-3;  // The slowest turn that commonly has to be followed to full precision.
  blocks_.push_back({true, positions_, velocities_, 3, 1, orbital_rate});
  positions_ += 4;
  velocities_ += 3;
  return blocks_.back();
}

void Configuration::advance(const VectorXd& q, const VectorView& v, double dt, VectorXd& moved, VectorXd* lost) const {
  for (const Block& block : blocks_) {
    if (block.is_rotation) {
      const Rotationd turn = Rotationd::exp(scaled(dt, Vector3d(v.segment<3>(block.velocity))));
      set_rotation(moved, block.position, (rotation_at(q, block.position) * turn).renormalized());
      continue;
    }
    for (Eigen::Index i = 0; i < block.size; ++i) {
      double position = q[block.position + i], nothing_lost = 0;
      add_compensated(position, lost != nullptr ? (*lost)[block.velocity + i] : nothing_lost,
                      dt * v[block.velocity + i]);
      moved[block.position + i] = position;
    }
  }
}

void Configuration::displacement_rate(const VectorView& u, const VectorXd& v, Eigen::Ref<VectorXd> rate) const {
  rate = v;
  for (const Block& block : blocks_) {
    if (!block.is_rotation) continue;
    const Vector3d turn = u.segment<3>(block.velocity), once = cross(turn, Vector3d(v.segment<3>(block.velocity)));
    rate.segment<3>(block.velocity) += add_scaled(scaled(0.5, once), dexp_weight(dot(turn, turn)), cross(turn, once));
  }
}

double Configuration::fastest_turn(const VectorXd& v) const {
  double fastest = 0;
  for (const Block& block : blocks_) {
    if (block.is_rotation) fastest = std::max(fastest, v.segment<3>(block.velocity).norm());
  }
  return fastest;
}

}  // namespace berth::detail
