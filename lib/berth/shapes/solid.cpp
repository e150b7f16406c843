#include <numbers>

#include <berth/shapes/detail/moments.hpp>
#include <berth/shapes/solid.hpp>

namespace berth {
namespace {

/// The centre of a shape in a box of unit sides, and the mean of r r^T about that centre.
struct UnitShape {
  Vector3d center = Vector3d::Zero();
  Vector3d squares = Vector3d::Zero();
  double yz = 0;
};

UnitShape unit_closed_tube(const Vector3d& size) {
  // The areas of the wall and of the two ends are as the length is to the radius.
  const double both = size.z() + size.x() / 2;
  const double wall = both > 0 ? size.z() / both : 1, ends = 1 - wall;
  const double across = wall / 8 + ends / 16;
  return {.squares = {across, across, wall / 12 + ends / 4}};
}

UnitShape unit_shape(const Solid& solid) {
  using enum Solid::Shape;
  switch (solid.shape) {
    case box:
      return {.squares = Vector3d::Constant(1.0 / 12)};
    case wedge:
      return {{0, -1.0 / 6, -1.0 / 6}, {1.0 / 12, 1.0 / 18, 1.0 / 18}, -1.0 / 36};
    case sphere:
      return {.squares = Vector3d::Constant(1.0 / 20)};
    case cylinder:
      return {.squares = {1.0 / 16, 1.0 / 16, 1.0 / 12}};
    case cone:
      return {{0, 0, -1.0 / 4}, {3.0 / 80, 3.0 / 80, 3.0 / 80}};
    case rod:
      return {.squares = {0, 0, 1.0 / 12}};
    case plate:
      return {.squares = {1.0 / 12, 1.0 / 12, 0}};
    case spherical_shell:
      return {.squares = Vector3d::Constant(1.0 / 12)};
    case tube:
      return {.squares = {1.0 / 8, 1.0 / 8, 1.0 / 12}};
    case closed_tube:
      return unit_closed_tube(solid.size);
    case point:
      break;
  }
  return {};
}

/// A thin wall that is not round has no closed form, so it takes its one diameter from x.
Vector3d sides_of(const Solid& solid) {
  using enum Solid::Shape;
  if (solid.shape == spherical_shell) return Vector3d::Constant(solid.size.x());
  if (solid.shape == tube || solid.shape == closed_tube) return {solid.size.x(), solid.size.x(), solid.size.z()};
  return solid.size;
}

}  // namespace

double Solid::measure() const {
  using enum Shape;
  using std::numbers::pi;
  switch (shape) {
    case box:
      return size.prod();
    case wedge:
      return size.prod() / 2;
    case sphere:
      return size.prod() * pi / 6;
    case cylinder:
      return size.prod() * pi / 4;
    case cone:
      return size.prod() * pi / 12;
    case rod:
      return size.z();
    case plate:
      return size.x() * size.y();
    case spherical_shell:
      return pi * size.x() * size.x();
    case tube:
      return pi * size.x() * size.z();
    case closed_tube:
      return pi * size.x() * (size.z() + size.x() / 2);
    case point:
      break;
  }
  return 0;
}

MassPropertiesd Solid::with_mass(double mass) const {
  const UnitShape unit = unit_shape(*this);
  const Vector3d sides = sides_of(*this);
  Matrix3d spread = unit.squares.cwiseProduct(sides.cwiseAbs2()).asDiagonal();
  spread(1, 2) = spread(2, 1) = unit.yz * sides.y() * sides.z();
  return {mass, unit.center.cwiseProduct(sides), mass * detail::inertia_of_spread(spread)};
}

}  // namespace berth
