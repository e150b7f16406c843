// The central body's own frame, at any time and at little cost.
#pragma once

#include <optional>

#include <berth/core/frame_state.hpp>
#include <berth/environment/detail/earth_rotation.hpp>

namespace berth::detail {

/// The IAU's model of 2009 for the Moon or Mars, so many days of TDB from J2000. The quaternion is continuous in
/// `part`.
[[nodiscard]] Rotationd iau_attitude(CelestialBody body, double days, double part);

/// Times are seconds from the epoch. With no epoch, the body turns about the inertial z axis from an angle of 0.
class PlanetRotation {
 public:
  /// The spec must have a central body. Throws as EarthRotation does.
  PlanetRotation(const EnvironmentSpec& spec, double duration, std::vector<Warning>& warnings);

  /// R_NP: its columns are the planet's axes in the inertial frame.
  [[nodiscard]] const Matrix3d& matrix(double t) const {
    if (t != matrix_time_) update_matrix(t);
    return matrix_;
  }

  [[nodiscard]] FrameStated frame(double t) const;

  /// The inertial angular velocity of air that turns with the body.
  [[nodiscard]] Vector3d air_rate() const;

 private:
  [[nodiscard]] std::array<double, 4> exact(double t) const;
  [[nodiscard]] Rotationd attitude(double t) const;
  void update_matrix(double t) const;

  CelestialBody body_;
  std::optional<DayAndTime> tdb_;  ///< Of the epoch, for the Moon and Mars.
  std::optional<EarthRotation> earth_;
  bool has_jeods_rate_;
  Interpolant<4> quaternion_;
  mutable double matrix_time_ = std::numeric_limits<double>::quiet_NaN();
  mutable Matrix3d matrix_ = Matrix3d::Identity();
};

}  // namespace berth::detail
