// How the uncertainties of parts add up to that of the whole.
#pragma once

#include <optional>
#include <span>

#include <berth/core/mass_properties.hpp>

namespace berth {

/// One standard deviation of each number of a MassProperties.
struct MassUncertainty {
  double mass = 0;
  Vector3d center = Vector3d::Zero();
  Matrix3d inertia = Matrix3d::Zero();  ///< Symmetric: a product and its mirror are one number.
};

struct UncertainPart {
  MassPropertiesd properties;
  MassUncertainty sigma;
};

/// The uncertainty of the sum of parts that are given in one frame. It is of first order, and takes every number of
/// every part as independent. The inertia is that about `point`, or else about the sum's own centre of mass, and both
/// it and the centre are in the axes of a frame U.
[[nodiscard]] MassUncertainty roll_up(std::span<const UncertainPart> parts, const Rotationd& R_SU = {},
                                      const std::optional<Vector3d>& point = {});

}  // namespace berth
