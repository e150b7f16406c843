#include <algorithm>
#include <array>
#include <cmath>

#include <berth/environment/detail/polynomial.hpp>
#include <berth/sim/detail/configuration.hpp>

namespace berth::detail {
namespace {

/// For a turn by the angle a: cos(a/2), sin(a/2) / a, and (1 - (a/2) cot(a/2)) / a^2, which weighs the double cross
/// product in dexp's inverse.
std::array<double, 3> turn_functions(double angle_squared) {
  // Their series in a^2. Up to a radian, each one's first term left out is at or under rounding.
  static constexpr Polynomial<3> series{
      {{{1, 1.0 / 2, 1.0 / 12},
        {-1.0 / 8, -1.0 / 48, 1.0 / 720},
        {1.0 / 384, 1.0 / 3840, 1.0 / 30240},
        {-1.0 / 46080, -1.0 / 645120, 1.0 / 1209600},
        {1.0 / 10321920, 1.0 / 185794560, 1.0 / 47900160},
        {-1.0 / 3715891200, -1.0 / 81749606400, 691.0 / 1307674368000},
        {1.0 / 1961990553600, 1.0 / 51011754393600, 1.0 / 74724249600},
        {-1 / 1428329123020800.0, -1 / 42849873690624000.0, 3617 / 10670622842880000.0}}}};
  if (angle_squared < 1) return series.at(angle_squared);
  const HalfAngle<double> half = half_angle(angle_squared);
  return {half.cosine, half.sine_over_angle, (1 - half.cosine / (2 * half.sine_over_angle)) / angle_squared};
}

Vector3d three_at(const double* values) { return {values[0], values[1], values[2]}; }

/// q (+) dt v for one block. For a rotation it gives the weight that dexp's inverse needs, which shares its series.
double advance_block(const Configuration::Block& block, const VectorXd& q, const double* v, double dt, VectorXd& moved,
                     VectorXd* lost) {
  if (block.is_rotation) {
    const Vector3d turn = scaled(dt, three_at(v + block.velocity));
    const auto [cosine, sine_over_angle, weight] = turn_functions(dot(turn, turn));
    set_rotation(
        moved, block.position,
        rotation_at(q, block.position) * Rotationd::from_unit_quaternion(cosine, scaled(sine_over_angle, turn)));
    return weight;
  }
  for (Eigen::Index i = 0; i < block.size; ++i) {
    double position = q[block.position + i];
    const double change = dt * v[block.velocity + i];
    if (lost != nullptr) {
      add_compensated(position, (*lost)[block.velocity + i], change);
    } else {
      position += change;
    }
    moved[block.position + i] = position;
  }
  return 0;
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
    advance_block(block, q, v.data(), dt, moved, lost);
    if (block.is_rotation) set_rotation(moved, block.position, rotation_at(moved, block.position).renormalized());
  }
}

[[gnu::flatten]] void Configuration::displace(const VectorXd& q, const double* u, const VectorXd& v, VectorXd& moved,
                                              double* rate) const {
  for (const Block& block : blocks_) {
    const double weight = advance_block(block, q, u, 1, moved, nullptr);
    if (!block.is_rotation) {
      for (Eigen::Index i = block.velocity; i < block.velocity + block.size; ++i) rate[i] = v[i];
      continue;
    }
    const Vector3d turn = three_at(u + block.velocity), spin = three_at(v.data() + block.velocity);
    const Vector3d once = cross(turn, spin),
                   change = sum(spin, add_scaled(scaled(0.5, once), weight, cross(turn, once)));
    for (Eigen::Index i = 0; i < 3; ++i) rate[block.velocity + i] = change[i];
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
