#include <cmath>

#include <berth/mechanism/detail/link_passes.hpp>

namespace berth::detail {

Rotationd rotation_of_axes(const Matrix3d& axes) {
  const Eigen::Quaterniond q(axes);
  return Rotationd::from_unit_quaternion(q.w(), q.vec()).renormalized();
}

Vector3d unwrapped_log(const Rotationd& turn) {
  const double sine = turn.xyz().norm();
  // Only a step that is far too long passes three quarters of a turn, and then any finite value will do.
  if (turn.w() >= 0 || sine < 0.7) return turn.log();
  return 2 * std::atan2(sine, turn.w()) / sine * turn.xyz();
}

}  // namespace berth::detail
