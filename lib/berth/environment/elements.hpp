// Keplerian elements, to and from position and velocity.
#pragma once

#include <berth/core/frame_state.hpp>

namespace berth {

/// An ellipse or a hyperbola in the inertial frame, in metres and radians. A hyperbola's axis is negative.
struct Elements {
  double semi_major_axis = 0;
  double eccentricity = 0;
  double inclination = 0;
  double raan = 0;
  double argument_of_periapsis = 0;
  double true_anomaly = 0;
};

/// The position and velocity on that orbit, with the identity attitude and no rate. Throws an input Error, with a
/// reason only, for elements that are no orbit.
[[nodiscard]] FrameStated to_state(const Elements& elements, double mu);

/// The osculating elements. Angles are in [0, 2 pi), but a hyperbola's anomaly is in (-pi, pi). An equatorial orbit has
/// its node on the x axis, and a circular one its periapsis at the node. A parabola's axis is infinite. Motion along a
/// radius has an eccentricity of 1, in the least inclined plane that holds it.
[[nodiscard]] Elements to_elements(const Vector3d& position, const Vector3d& velocity, double mu);

/// Solves Kepler's equation, and gives an angle in [-pi, pi]. Throws an input Error unless the eccentricity is that of
/// an ellipse or a hyperbola.
[[nodiscard]] double true_anomaly_from_mean(double mean_anomaly, double eccentricity);

/// In [-pi, pi] for an ellipse. Throws as the inverse does, and for an anomaly beyond a hyperbola's asymptote.
[[nodiscard]] double mean_anomaly_from_true(double true_anomaly, double eccentricity);

}  // namespace berth
