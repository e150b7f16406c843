#include <algorithm>
#include <cmath>

#include <berth/sim/detail/integration/configuration.hpp>

namespace berth::detail {

Configuration::Block Configuration::add_sum(Eigen::Index size, double least_position, double least_velocity) {
  blocks_.push_back({false, positions_, velocities_, size, least_position, least_velocity});
  positions_ += size;
  velocities_ += size;
  return blocks_.back();
}

Configuration::Block Configuration::add_rotation() {
  blocks_.push_back({true, positions_, velocities_, 3, 1, orbital_rate});
  positions_ += 4;
  velocities_ += 3;
  return blocks_.back();
}

void Configuration::coarsen(double least_velocity) {
  for (Block& block : blocks_) block.least_velocity = std::max(block.least_velocity, least_velocity);
}

void Configuration::add_angle() {
  add_sum(1, 1, orbital_rate);
  blocks_.back().is_angle = true;
}

double Configuration::longest_step(const VectorXd& v) const {
  // The displacement of a rotation is singular at 2 pi. A hinge has no such limit, but a step is scanned in pieces of
  // under a radian, and an event would waste the rest of them.
  constexpr double longest_turn = 1.5, longest_angle = 12;
  double step = std::numeric_limits<double>::infinity();
  for (const Block& block : blocks_) {
    if (block.is_rotation) step = std::min(step, longest_turn / v.segment<3>(block.velocity).norm());
    if (block.is_angle) step = std::min(step, longest_angle / std::abs(v[block.velocity]));
  }
  return step;
}

double Configuration::turn(const VectorXd& q0, const VectorXd& v0, const VectorXd& q1, const VectorXd& v1,
                           double h) const {
  // The turns along a chain add at worst, but a plain sum would make a long chain's scan cost the square of its length.
  double squares = 0;
  for (const Block& block : blocks_) {
    if (!block.is_rotation && !block.is_angle) continue;
    const auto square_of = [&](const VectorXd& v) {
      const double* rate = v.data() + block.velocity;
      return block.is_angle ? *rate * *rate : dot(three_at(rate), three_at(rate));
    };
    const double swept = block.is_angle ? q1[block.position] - q0[block.position] : 0;
    squares += std::max(swept * swept, h * h * std::max(square_of(v0), square_of(v1)));
  }
  return std::sqrt(squares);
}

}  // namespace berth::detail
