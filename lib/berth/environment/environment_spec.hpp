// What surrounds the bodies, as plain values in SI. It mirrors a scenario's `epoch` and `environment`.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include <berth/core/types.hpp>
#include <berth/environment/tables.hpp>
#include <berth/environment/time.hpp>

namespace berth {

enum class CelestialBody { earth, moon, mars, sun };

/// How much of a field is summed. Degree 0 is a point mass.
struct Truncation {
  int degree = 0;
  std::optional<int> order;  ///< The degree, if it is left out.
};

struct GravitySpec {
  std::shared_ptr<const GravityField> field;  ///< Needed from degree 2.
  Truncation truncation;
  std::optional<double> mu;  ///< In place of the field's, or of the central body's own.
};

struct EarthOrientationSpec {
  enum class Model {
    iau2006,  ///< IAU 2006/2000A, from the GCRS.
    iau1980,  ///< JEOD's IAU 1976/1980 chain, from the mean equator and equinox of J2000.
  };

  Model model = Model::iau2006;
  std::shared_ptr<const EarthOrientationTable> table;
  std::optional<std::array<double, 2>> polar_motion;  ///< A constant x and y, in place of the table's.
};

struct ConstantAtmosphere {
  double density = 0;
};

/// The density falls by a factor of e for each scale height above `height`.
struct ExponentialAtmosphere {
  double density = 0;  ///< At `height` above the ellipsoid.
  double height = 0;
  double scale_height = 0;
};

/// The Marshall Engineering Thermosphere, as JEOD has it.
struct MetAtmosphere {
  SolarActivity activity;  ///< Used if there is no table.
  std::shared_ptr<const SpaceWeatherTable> table;
  std::optional<double> forecast_ap;  ///< For the days on which the table has none.
};

using Atmosphere = std::variant<std::monostate, ConstantAtmosphere, ExponentialAtmosphere, MetAtmosphere>;

/// Empty space by default. The inertial frame has the axes of J2000, and its origin at the central body's centre.
struct EnvironmentSpec {
  /// Time 0. To read a date on UTC or UT1 as a scenario file does, pass `time_rules` to Epoch::parse().
  std::optional<Epoch> epoch;
  TimeRules time_rules;

  std::optional<CelestialBody> central_body;    ///< Any but the Sun.
  Vector3d uniform_gravity = Vector3d::Zero();  ///< In place of a central body.
  GravitySpec gravity;
  std::optional<Truncation> gravity_torque;  ///< Left out, gravity makes no torque.
  EarthOrientationSpec earth_orientation;
  std::vector<CelestialBody> third_bodies;
  std::shared_ptr<const Ephemeris> ephemeris;  ///< Left out, positions come from ERFA's series.
  Atmosphere atmosphere;
};

}  // namespace berth
