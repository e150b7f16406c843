// Instants, and the scales on which they are written.
#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace berth {

enum class TimeScale { utc, tai, tt, tdb, gps, ut1 };

/// "UTC", "TAI" and so on.
[[nodiscard]] std::string_view name_of(TimeScale scale);

/// The scale of that name, in any letter case.
[[nodiscard]] std::optional<TimeScale> time_scale_named(std::string_view name);

/// The steps of UTC, from 1972 on.
struct LeapSecondTable {
  struct Step {
    int day;               ///< The modified Julian date from whose start the offset holds.
    double tai_minus_utc;  ///< In seconds.
  };

  std::vector<Step> steps;     ///< In order of date.
  std::optional<int> expires;  ///< The modified Julian date from which the table may lack a step.
};

/// What ties UTC and UT1 to TAI. By default UTC follows ERFA's table, and UT1 is unknown.
struct TimeRules {
  std::optional<double> tai_minus_utc;                  ///< A constant, in seconds. It overrides any table.
  std::optional<double> ut1_minus_utc;                  ///< A constant, in seconds.
  std::shared_ptr<const LeapSecondTable> leap_seconds;  ///< In place of ERFA's.
};

/// A reading of a clock.
struct DayAndTime {
  int day = 0;         ///< The modified Julian date.
  double seconds = 0;  ///< Since that day began. It passes 86400 in a leap second.
};

/// An instant, held on TAI as whole seconds and a fraction, so that it is good to 1e-16 s at any date.
/// 2000-01-01T00:00:00 TAI by default.
class Epoch {
 public:
  Epoch() = default;

  /// From "2007-11-20T00:00:00 UTC": a date as the next function takes it, and the name of a scale.
  [[nodiscard]] static Epoch parse(std::string_view text, const TimeRules& rules = {});

  /// From ISO 8601: "2007-11-20T06:30:00.25" or "2007-324T06:30:00.25". The seconds or the whole time may be left out,
  /// and a "Z" may end it. Throws an input Error, with a reason only, if the scale has no such date and time.
  [[nodiscard]] static Epoch parse(std::string_view date, TimeScale scale, const TimeRules& rules = {});

  /// The instant at which a scale's clock shows this. Throws as parse() does.
  [[nodiscard]] static Epoch from(const DayAndTime& reading, TimeScale scale, const TimeRules& rules = {});

  /// What a scale's clock shows. Throws an input Error for UTC before 1960, and for UT1 if the rules lack it.
  [[nodiscard]] DayAndTime on(TimeScale scale, const TimeRules& rules = {}) const;

  /// "2016-12-31T23:59:60.500", rounded to 0 to 15 decimals, without the scale's name. Throws as on() does.
  [[nodiscard]] std::string format(TimeScale scale, int decimals = 3, const TimeRules& rules = {}) const;

  /// So many SI seconds later. Throws an input Error if that is outside the years 1 to 9999.
  [[nodiscard]] Epoch operator+(double seconds) const;

  /// The SI seconds that pass from `earlier` to this.
  [[nodiscard]] double operator-(const Epoch& earlier) const {
    return static_cast<double>(whole_ - earlier.whole_) + (fraction_ - earlier.fraction_);
  }

  [[nodiscard]] auto operator<=>(const Epoch&) const = default;  // NOLINT(modernize-use-nullptr): Clang 14's mistake.

 private:
  struct Reading;

  [[nodiscard]] static Epoch from_reading(const Reading& reading, TimeScale scale, const TimeRules& rules);
  [[nodiscard]] Reading reading_on(TimeScale scale, const TimeRules& rules) const;

  std::int64_t whole_ = 0;
  double fraction_ = 0;  ///< In [0, 1).
};

}  // namespace berth
