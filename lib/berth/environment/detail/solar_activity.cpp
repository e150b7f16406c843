#include <algorithm>

#include <fmt/core.h>

#include <berth/environment/detail/calendar.hpp>
#include <berth/environment/detail/solar_activity.hpp>

namespace berth::detail {
namespace {

constexpr const char* weather_file_place = "/environment/atmosphere/file";

const SpaceWeatherTable::Day& weather_on(const SpaceWeatherTable& table, int day) {
  const auto next =
      std::partition_point(table.days.begin(), table.days.end(), [&](const auto& row) { return row.day < day; });
  if (next != table.days.end() && next->day == day) return *next;
  const std::string extent = table.days.empty()           ? "it is empty"
                             : next == table.days.begin() ? "it starts on " + date_text(next->day)
                             : next == table.days.end()
                                 ? "it ends on " + date_text(next[-1].day)
                                 : fmt::format("it skips from {} to {}", date_text(next[-1].day), date_text(next->day));
  throw Error::input("", weather_file_place,
                     fmt::format("{} has nothing for {}: {}. It must cover the run and the day before", table.name,
                                 date_text(day), extent));
}

void check_index(const char* key, double value, double least, double most) {
  if (value >= least && value <= most) return;
  throw Error::input("", std::string("/environment/atmosphere/") + key,
                     fmt::format("{} must be from {} to {}", value, least, most));
}

/// The fluxes reach past the lowest and highest ever measured. The geomagnetic scales end where these do.
void check_constants(const SolarActivity& activity) {
  check_index("f107", activity.f107, 40, 1000);
  check_index("f107_mean", activity.f107_mean, 40, 400);
  if (activity.kp) return check_index("kp", *activity.kp, 0, 9);
  check_index("ap", activity.ap, 0, 400);
}

}  // namespace

int ap_period_of(const DayAndTime& utc) {
  return std::min(static_cast<int>(utc.seconds * ap_periods / day_length), ap_periods - 1);
}

SolarActivity solar_activity(const MetAtmosphere& atmosphere, int day, int period) {
  if (!atmosphere.table) return atmosphere.activity;
  const SpaceWeatherTable::Day &today = weather_on(*atmosphere.table, day),
                               &yesterday = weather_on(*atmosphere.table, day - 1);
  constexpr int lag = 2;
  const SpaceWeatherTable::Day& of_ap = period >= lag ? today : yesterday;
  if (of_ap.ap.size() == ap_periods) {
    return {yesterday.f107, today.f107_mean,
            of_ap.ap[static_cast<std::size_t>((period + ap_periods - lag) % ap_periods)]};
  }
  if (atmosphere.forecast_ap) return {yesterday.f107, today.f107_mean, *atmosphere.forecast_ap};
  throw Error::input("", weather_file_place,
                     fmt::format("{} forecasts no ap for {}; give 'forecast_ap' for such days (15 is usual)",
                                 atmosphere.table->name, date_text(of_ap.day)));
}

void check_solar_activity(const MetAtmosphere& atmosphere, const DayAndTime& start, const DayAndTime& end,
                          std::vector<Warning>& warnings) {
  if (!atmosphere.table) return check_constants(atmosphere.activity);
  if (atmosphere.forecast_ap) check_index("forecast_ap", *atmosphere.forecast_ap, 0, 400);
  bool has_warned = false;
  for (int day = start.day; day <= end.day; ++day) {
    for (const int period :
         {day == start.day ? ap_period_of(start) : 0, day == end.day ? ap_period_of(end) : ap_periods - 1}) {
      static_cast<void>(solar_activity(atmosphere, day, period));
    }
    if (has_warned || !weather_on(*atmosphere.table, day).predicted) continue;
    warnings.push_back({"", weather_file_place,
                        fmt::format("{} holds forecasts, not measurements, for {} and after", atmosphere.table->name,
                                    date_text(day))});
    has_warned = true;
  }
}

}  // namespace berth::detail
