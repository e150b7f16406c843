#include <algorithm>
#include <array>
#include <cmath>

#include <erfa.h>
#include <fmt/core.h>

#include <berth/environment/detail/calendar.hpp>
#include <berth/environment/time.hpp>
#include <berth/support/detail/recent_results.hpp>
#include <berth/support/detail/words.hpp>
#include <berth/support/error.hpp>

namespace berth {
namespace {

constexpr std::array<std::string_view, 6> scale_names{"UTC", "TAI", "TT", "TDB", "GPS", "UT1"};

/// From 2000 to the starts of the years 1 and 10000.
constexpr double earliest_second = -63082281600, latest_second = 252455616000;

/// At the Earth's centre. The series takes TDB, but TT serves: the difference changes by under 1e-12 s in 2 ms.
double tdb_minus_tt(const Epoch& near) {
  const DayAndTime tt = near.on(TimeScale::tt);
  thread_local detail::RecentResults<double> recent;
  return recent.get({static_cast<double>(tt.day), tt.seconds}, [&] {
    return eraDtdb(detail::julian_date_of_day_zero + tt.day, tt.seconds / detail::day_length, 0, 0, 0, 0);
  });
}

double required_ut1_minus_utc(const TimeRules& rules) {
  if (rules.ut1_minus_utc) return *rules.ut1_minus_utc;
  throw Error::input("", "", "a date on UT1 needs a constant 'ut1_minus_utc'; give one, or use another scale");
}

/// In seconds of the scale. UTC's last minute is longer or shorter by the step that follows it.
double length_of_day(int day, TimeScale scale, const TimeRules& rules) {
  if (scale != TimeScale::utc) return detail::day_length;
  return detail::day_length +
         (detail::tai_minus_utc(rules, day + 1) - detail::tai_minus_utc(rules, day, detail::day_length));
}

/// TT - TAI is 32.184 s. Its parts are added one by one, so that the fraction keeps every digit.
Epoch plus_tt_minus_tai(const Epoch& epoch, double sign) { return epoch + sign * 32 + sign * 0.184; }

constexpr double tai_minus_gps = 19;

}  // namespace

/// A DayAndTime with every digit.
struct Epoch::Reading {
  int day;
  std::int64_t second;
  double fraction;

  [[nodiscard]] double seconds() const { return static_cast<double>(second) + fraction; }
};

std::string_view name_of(TimeScale scale) { return scale_names.at(static_cast<std::size_t>(scale)); }

std::optional<TimeScale> time_scale_named(std::string_view name) {
  for (std::size_t i = 0; i < scale_names.size(); ++i) {
    if (detail::lower_case(name) == detail::lower_case(scale_names[i])) return static_cast<TimeScale>(i);
  }
  return std::nullopt;
}

Epoch Epoch::operator+(double seconds) const {
  const double total = static_cast<double>(whole_) + seconds;
  if (!(total >= earliest_second - detail::day_length && total < latest_second + detail::day_length)) {
    throw Error::input("", "", fmt::format("a time {:g} s from the epoch is outside the years 1 to 9999", seconds));
  }
  const double whole = std::trunc(seconds), fraction = fraction_ + (seconds - whole), carry = std::floor(fraction);
  Epoch later;
  later.whole_ = whole_ + static_cast<std::int64_t>(whole + carry);
  later.fraction_ = fraction - carry;
  if (later.fraction_ == 1) {  // A fraction just below zero rounds to this.
    later.fraction_ = 0;
    ++later.whole_;
  }
  return later;
}

Epoch Epoch::from_reading(const Reading& reading, TimeScale scale, const TimeRules& rules) {
  const double days = static_cast<double>(reading.day) - detail::first_day_of_2000;
  const Epoch as_if_tai =
      Epoch() + (days * detail::day_length + static_cast<double>(reading.second)) + reading.fraction;
  if (static_cast<double>(reading.second) - length_of_day(reading.day, scale, rules) + reading.fraction >= 0) {
    throw Error::input("", "",
                       fmt::format("{}T23:59:{:02} does not exist on {}: {}", detail::date_text(reading.day),
                                   reading.second - 86340, name_of(scale),
                                   scale != TimeScale::utc ? "only UTC has leap seconds"
                                   : rules.tai_minus_utc   ? "a constant 'tai_minus_utc' leaves no leap seconds"
                                                           : "no leap second ends that day"));
  }
  switch (scale) {
    case TimeScale::utc:
      return as_if_tai + detail::tai_minus_utc(rules, reading.day, reading.seconds());
    case TimeScale::tai:
      break;
    case TimeScale::tt:
      return plus_tt_minus_tai(as_if_tai, -1);
    case TimeScale::tdb:
      return plus_tt_minus_tai(as_if_tai, -1) + -tdb_minus_tt(plus_tt_minus_tai(as_if_tai, -1));
    case TimeScale::gps:
      return as_if_tai + tai_minus_gps;
    case TimeScale::ut1: {
      const Reading utc = (as_if_tai + -required_ut1_minus_utc(rules)).reading_on(TimeScale::tai, rules);
      return from_reading(utc, TimeScale::utc, rules);
    }
  }
  return as_if_tai;
}

Epoch::Reading Epoch::reading_on(TimeScale scale, const TimeRules& rules) const {
  const auto on_day = [](const Epoch& shifted, int day) {
    const std::int64_t midnight = std::int64_t{day - detail::first_day_of_2000} * detail::day_length;
    return Reading{day, shifted.whole_ - midnight, shifted.fraction_};
  };
  const auto plain = [&](const Epoch& shifted) {
    const double days = std::floor(static_cast<double>(shifted.whole_) / detail::day_length);
    return on_day(shifted, detail::first_day_of_2000 + static_cast<int>(days));
  };
  switch (scale) {
    case TimeScale::tai:
      return plain(*this);
    case TimeScale::tt:
      return plain(plus_tt_minus_tai(*this, 1));
    case TimeScale::tdb:
      return plain(plus_tt_minus_tai(*this, 1) + tdb_minus_tt(*this));
    case TimeScale::gps:
      return plain(*this + -tai_minus_gps);
    case TimeScale::ut1: {
      const Reading utc = reading_on(TimeScale::utc, rules);
      return plain(*this + -detail::tai_minus_utc(rules, utc.day, utc.seconds()) + required_ut1_minus_utc(rules));
    }
    case TimeScale::utc:
      break;
  }
  // The table is by UTC days, so the day is the last one that has begun by this instant.
  int day = plain(*this).day + 1;
  while (on_day(*this + -detail::tai_minus_utc(rules, day), day).second < 0) --day;
  // Until 1972 the offset drifted by up to 3e-8 s each second, so three passes leave nothing of that.
  Reading reading{day, 0, 0};
  for (int pass = 0; pass < 3; ++pass)
    reading = on_day(*this + -detail::tai_minus_utc(rules, day, reading.seconds()), day);
  return reading;
}

Epoch Epoch::parse(std::string_view text, const TimeRules& rules) {
  text = detail::trimmed(text);
  const std::size_t gap = text.find_last_of(" \t");
  const std::string_view last_word = gap == std::string_view::npos ? "" : text.substr(gap + 1);
  const std::optional<TimeScale> scale = time_scale_named(last_word);
  if (scale) {
    const std::string_view date = detail::trimmed(text.substr(0, gap));
    if (*scale != TimeScale::utc && (date.ends_with('Z') || date.ends_with('z'))) {
      throw Error::input("", "", detail::in_quotes(text) + " names two scales, since a Z stands for UTC");
    }
    return parse(date, *scale, rules);
  }
  if (text.ends_with('Z')) return parse(text, TimeScale::utc, rules);
  throw Error::input("", "",
                     detail::in_quotes(text) +
                         " must end with its time scale, as in '2007-11-20T00:00:00 UTC'; "
                         "the scales are UTC, TAI, TT, TDB, GPS and UT1");
}

Epoch Epoch::parse(std::string_view date, TimeScale scale, const TimeRules& rules) {
  const detail::WrittenTime time = detail::parse_iso_8601(detail::trimmed(date));
  return from_reading({time.day, (time.hour * 60 + time.minute) * 60 + time.second, time.fraction}, scale, rules);
}

Epoch Epoch::from(const DayAndTime& reading, TimeScale scale, const TimeRules& rules) {
  if (!(reading.seconds >= 0 && reading.seconds < detail::day_length + 1)) {
    throw Error::input("", "", fmt::format("{} s is not a time of day", reading.seconds));
  }
  const double second = std::floor(reading.seconds);
  return from_reading({reading.day, static_cast<std::int64_t>(second), reading.seconds - second}, scale, rules);
}

DayAndTime Epoch::on(TimeScale scale, const TimeRules& rules) const {
  const Reading reading = reading_on(scale, rules);
  const double next_second = static_cast<double>(reading.second + 1);
  return {reading.day, std::min(reading.seconds(), std::nextafter(next_second, 0.0))};
}

std::string Epoch::format(TimeScale scale, int decimals, const TimeRules& rules) const {
  decimals = std::clamp(decimals, 0, 15);
  Reading reading = reading_on(scale, rules);
  const long long unit = std::llround(std::pow(10.0, decimals));
  long long ticks = std::llround(reading.fraction * static_cast<double>(unit));
  if (ticks == unit) {
    ticks = 0;
    if (static_cast<double>(++reading.second) >= length_of_day(reading.day, scale, rules))
      reading = {reading.day + 1, 0, 0};
  }
  const std::int64_t minutes = std::min<std::int64_t>(reading.second / 60, 1439);  // A leap second is second 60.
  return fmt::format("{}T{:02}:{:02}:{:02}", detail::date_text(reading.day), minutes / 60, minutes % 60,
                     reading.second - 60 * minutes) +
         (decimals > 0 ? fmt::format(".{:0{}}", ticks, decimals) : "");
}

}  // namespace berth
