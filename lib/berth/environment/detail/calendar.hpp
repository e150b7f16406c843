// Days by number and by name, and how far UTC is behind TAI on each.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <berth/environment/time.hpp>

namespace berth::detail {

inline constexpr int day_length = 86400;
inline constexpr int first_day_of_2000 = 51544;  ///< As a modified Julian date, like every day here.
inline constexpr double julian_date_of_day_zero = 2400000.5;

struct CalendarDate {
  int year, month, day;
};

/// Nothing if the Gregorian calendar has no such day in the years 1 to 9999.
[[nodiscard]] std::optional<int> day_number(const CalendarDate& date);
[[nodiscard]] CalendarDate calendar_date(int day);

/// 1 on the first of January.
[[nodiscard]] int day_of_year(int day);

/// "2007-11-20"
[[nodiscard]] std::string date_text(int day);

/// TAI - UTC, so many seconds into a UTC day. Until 1972 it drifted within a day. Throws before UTC began.
[[nodiscard]] double tai_minus_utc(const TimeRules& rules, int day, double seconds = 0);

/// The first day on which the rules may lack a leap second, if there is one.
[[nodiscard]] std::optional<int> leap_seconds_expiry(const TimeRules& rules);

/// A date and time as ISO 8601 writes them. Whether the minute has that second is for the scale to say.
struct WrittenTime {
  int day, hour, minute, second;
  double fraction;
};

/// Throws an input error with a reason only.
[[nodiscard]] WrittenTime parse_iso_8601(std::string_view text);

}  // namespace berth::detail
