// The frame that follows an orbit, and coordinates on a planet.
#pragma once

#include <berth/core/frame_state.hpp>

namespace berth {

/// The local-vertical, local-horizontal frame at an inertial position and velocity, as JEOD has it: z points to the
/// centre, y against the orbit's normal, and the rate is (0, -|r x v| / r^2, 0). Throws an input Error, with a reason
/// only, if the velocity lies along the position.
[[nodiscard]] FrameStated lvlh_frame(const Vector3d& position, const Vector3d& velocity);

/// In radians and metres. Longitude is east, and height is along the ellipsoid's normal.
struct Geodetic {
  double latitude = 0;
  double longitude = 0;
  double height = 0;
};

/// A planet's figure. Every vector here is in the planet-fixed frame.
struct Ellipsoid {
  double equatorial_radius = 0;
  double flattening = 0;

  /// Finite everywhere. Right to rounding outside a tenth of the radius. On the axis the longitude is 0.
  [[nodiscard]] Geodetic to_geodetic(const Vector3d& position) const;
  [[nodiscard]] Vector3d to_fixed(const Geodetic& place) const;

  /// The outward unit normal.
  [[nodiscard]] static Vector3d up(const Geodetic& place);
};

}  // namespace berth
