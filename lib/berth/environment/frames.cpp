#include <cmath>

#include <berth/environment/detail/vertical.hpp>
#include <berth/environment/frames.hpp>
#include <berth/support/error.hpp>

namespace berth {

FrameStated lvlh_frame(const Vector3d& position, const Vector3d& velocity) {
  const Vector3d momentum = position.cross(velocity);
  // Below this the normal's direction is rounding.
  if (!(momentum.norm() > 1e-14 * position.norm() * velocity.norm())) {
    throw Error::input("", "", "the LVLH frame needs a position, and a velocity that does not lie along it");
  }
  Matrix3d axes;
  axes.col(2) = -position.normalized();
  axes.col(0) = axes.col(2).cross(momentum).normalized();
  axes.col(1) = axes.col(2).cross(axes.col(0));
  const Eigen::Quaterniond turn(axes);
  return {position, velocity, Rotationd::from_unit_quaternion(turn.w(), turn.vec()).renormalized(),
          Vector3d(0, -momentum.norm() / position.squaredNorm(), 0)};
}

Geodetic Ellipsoid::to_geodetic(const Vector3d& position) const {
  const double from_axis = std::hypot(position.x(), position.y());
  const detail::Vertical vertical = detail::vertical_through(*this, from_axis, position.z(), 2);
  return {std::atan2(vertical.sin_latitude, vertical.cos_latitude),
          from_axis > 0 ? std::atan2(position.y(), position.x()) : 0, vertical.height};
}

Vector3d Ellipsoid::to_fixed(const Geodetic& place) const {
  const Vector3d normal = up(place);
  const double e2 = flattening * (2 - flattening);
  const double to_axis = equatorial_radius / std::sqrt(1 - e2 * normal.z() * normal.z());
  return (to_axis + place.height) * normal - Vector3d(0, 0, e2 * to_axis * normal.z());
}

Vector3d Ellipsoid::up(const Geodetic& place) {
  const double across = std::cos(place.latitude);
  return {across * std::cos(place.longitude), across * std::sin(place.longitude), std::sin(place.latitude)};
}

}  // namespace berth
