// How the Earth turns, by JEOD's chain or the IAU's current one.
#pragma once

#include <berth/core/rotation.hpp>
#include <berth/environment/detail/interpolant.hpp>
#include <berth/environment/environment_spec.hpp>
#include <berth/support/error.hpp>

namespace berth::detail {

/// Times are seconds from the epoch.
class EarthRotation {
 public:
  /// The spec must have an epoch. Throws an input error if its table does not serve the whole duration.
  EarthRotation(const EnvironmentSpec& spec, double duration, std::vector<Warning>& warnings);

  /// The last time that the table covers, or infinity.
  [[nodiscard]] double limit() const { return limit_; }

  /// The planet-fixed frame in the inertial one. The quaternion is continuous in time.
  [[nodiscard]] Rotationd attitude(double t) const;

 private:
  struct Parameters {
    double ut1_minus_tai, pole_x, pole_y, offset_x, offset_y;
  };

  void check_table(double duration, std::vector<Warning>& warnings) const;
  [[nodiscard]] double time_of(double date) const;
  [[nodiscard]] Parameters parameters(double t) const;
  [[nodiscard]] Parameters parameters_of(const EarthOrientationTable::Row& row) const;

  /// The quaternion of precession and nutation, then what is added to the angle of rotation.
  [[nodiscard]] std::array<double, 5> equator(double t) const;

  Epoch epoch_;
  TimeRules rules_;
  EarthOrientationSpec spec_;
  DayAndTime tai_;  ///< Of the epoch.
  double constant_ut1_minus_tai_;
  double limit_ = std::numeric_limits<double>::infinity();
  Interpolant<5> equator_{86400};  ///< The quickest terms of nutation take about five days.
};

}  // namespace berth::detail
