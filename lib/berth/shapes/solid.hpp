// Uniform shapes whose mass properties have a closed form.
#pragma once

#include <berth/core/mass_properties.hpp>

namespace berth {

/// A uniform shape that fills a bounding box centred on the origin. Lengths are in metres.
struct Solid {
  enum class Shape {
    box,
    wedge,            ///< The half of the box where y / size.y + z / size.z <= 0.
    sphere,           ///< An ellipsoid if the sides differ.
    cylinder,         ///< Along z. Elliptical if the x and y sides differ.
    cone,             ///< As the cylinder, with its tip towards +z.
    point,            ///< Its size is not used.
    rod,              ///< A line along z.
    plate,            ///< A rectangle in the xy plane.
    spherical_shell,  ///< A thin wall, of diameter size.x.
    tube,             ///< The thin wall of a cylinder along z, of diameter size.x, open at both ends.
    closed_tube,      ///< The same with both ends, as thick as the wall.
  };

  Shape shape = Shape::box;
  Vector3d size = Vector3d::Zero();  ///< The sides of the bounding box. None is negative.

  /// What a density multiplies: the volume, or the area of a plate or thin wall, or a rod's length. 0 for a point.
  [[nodiscard]] double measure() const;

  [[nodiscard]] MassPropertiesd with_mass(double mass) const;
};

}  // namespace berth
