// The Marshall Engineering Thermosphere, as JEOD 5.3 has it: the Sun's heating, and the corrections of Jacchia, 1971.
#pragma once

#include <berth/environment/detail/air_column.hpp>
#include <berth/environment/detail/vertical.hpp>
#include <berth/environment/environment_spec.hpp>
#include <berth/support/detail/polynomial.hpp>
#include <berth/support/error.hpp>

namespace berth::detail {

/// Times are seconds from the epoch, and heights are in metres.
class Thermosphere {
 public:
  /// Where the density jumps or bends.
  static constexpr std::array<double, 4> break_heights{90e3, 105e3, 170e3, 500e3};

  /// The spec must have an epoch and this atmosphere. Throws an input error unless the activity is in range and known
  /// for the whole duration.
  Thermosphere(const EnvironmentSpec& spec, double duration, std::vector<Warning>& warnings);

  [[nodiscard]] double density(double t, const Vertical& place, double longitude) const;
  [[nodiscard]] AirState air(double t, const Vertical& place, double longitude) const;
  [[nodiscard]] double exospheric_temperature(double t, const Vertical& place, double longitude) const;

  /// The next UTC midnight or, with a table, the next change of its index.
  [[nodiscard]] double next_break(double t) const { return period_at(t).until; }

 private:
  /// A UTC day, or with a table three hours of one. Within it, only the Sun's place changes.
  struct Period {
    double from = 0, until = 0;
    double midnight = 0;
    double sidereal_time_at_midnight = 0;  ///< In degrees.
    double night_temperature = 0, added_temperature = 0;
    double season = 0;
    Polynomial<4> sun;  ///< Through the day: the declination, its sine and cosine, and the right ascension.
  };

  struct Heating {
    double temperature, declination, season;
  };

  [[nodiscard]] const Period& period_at(double t) const;
  [[nodiscard]] Period make_period(double t) const;
  [[nodiscard]] Heating heating(double t, const Vertical& place, double longitude) const;
  [[nodiscard]] static double corrected_density(const AirSample& air, const Heating& sun, const Vertical& place);

  Epoch epoch_;
  TimeRules rules_;
  MetAtmosphere spec_;
  mutable std::array<Period, 2> periods_;  ///< The latest first.
};

}  // namespace berth::detail
