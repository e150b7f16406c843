// From the spread of mass to its inertia.
#pragma once

#include <berth/core/types.hpp>

namespace berth::detail {

/// The inertia tensor of a body whose integral of r r^T dm is `spread`.
[[nodiscard]] inline Matrix3d inertia_of_spread(const Matrix3d& spread) {
  Matrix3d inertia = -spread;
  // Summed from the other two, and not taken from the trace, so that a slender body keeps its small moment.
  inertia.diagonal() << spread(1, 1) + spread(2, 2), spread(0, 0) + spread(2, 2), spread(0, 0) + spread(1, 1);
  return inertia;
}

}  // namespace berth::detail
