#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include <berth/environment/detail/calendar.hpp>
#include <berth/environment/detail/solar_activity.hpp>
#include <berth/io/environment/detail/columns.hpp>
#include <berth/io/environment/detail/space_weather.hpp>
#include <berth/io/text/detail/csv.hpp>
#include <berth/support/detail/words.hpp>

namespace berth::detail {
namespace {

using WeatherDay = SpaceWeatherTable::Day;

/// Flares have taken a day's flux past 900. ap's scale ends at 400.
constexpr double least_flux = 40, greatest_flux = 2000, greatest_ap = 400;

/// The first monthly forecast may be two months after the last daily one.
constexpr int longest_forecast_gap = 62;

/// Says whether the day is later than the last, and so was added.
bool add_weather(SpaceWeatherTable& table, WeatherDay next) {
  if (!table.days.empty()) {
    const WeatherDay last = table.days.back();
    if (next.day <= last.day) return false;
    const int gap = next.day - last.day;
    for (int i = 1; next.ap.empty() && gap <= longest_forecast_gap && i < gap; ++i) {
      const double share = static_cast<double>(i) / gap;
      table.days.push_back({last.day + i,
                            std::lerp(last.f107, next.f107, share),
                            std::lerp(last.f107_mean, next.f107_mean, share),
                            {},
                            true});
    }
  }
  table.days.push_back(std::move(next));
  return true;
}

WeatherDay weather_in_columns(const LineReader& lines, std::string_view line, const std::string& section) {
  const auto at = [&](std::size_t first, std::size_t last) { return columns_of(lines, line, first, last); };
  WeatherDay day{
      .day = day_in(lines, at(1, 4), at(5, 7), at(8, 10)),
      .f107 = number_in(lines, at(113, 118), "the observed F10.7, in columns 113 to 118,", least_flux, greatest_flux),
      .f107_mean = number_in(lines, at(119, 124), "the centred mean of F10.7", least_flux, greatest_flux),
      .predicted = section != "observed"};
  if (section.starts_with("monthly") && at(47, 78).empty()) return day;
  for (std::size_t i = 0; i < ap_periods; ++i)
    day.ap.push_back(number_in(lines, at(47 + 4 * i, 50 + 4 * i), "an ap", 0, greatest_ap));
  return day;
}

void read_weather_text(SpaceWeatherTable& table, std::string_view text) {
  LineReader lines(text, table.name);
  std::string section;
  while (const auto line = lines.next()) {
    const std::string start = lower_case(trimmed(*line));
    if (start.empty() || start.starts_with('#')) continue;
    if (start.starts_with("begin")) {
      section = trimmed(std::string_view(start).substr(5));
    } else if (start.starts_with("end")) {
      section.clear();
    } else if (!section.empty()) {
      if (!add_weather(table, weather_in_columns(lines, *line, section)))
        lines.fail("the rows must be in order of date");
    } else if (start.front() >= '0' && start.front() <= '9') {
      lines.fail("a row must be inside a section, such as the one that 'BEGIN OBSERVED' starts");
    }
  }
  if (!section.empty()) lines.fail("the file is cut off: its last section has no END");
}

class WeatherCsv {
 public:
  WeatherCsv(std::string_view text, const std::string& file) : rows_(text, file) {
    if (!rows_.next()) return;
    for (std::size_t i = 0; i < rows_.size(); ++i) names_.push_back(lower_case(rows_.field(i)));
  }

  void read(SpaceWeatherTable& table) {
    while (rows_.next()) {
      if (rows_.unfinished() && rows_.size() < names_.size()) rows_.fail("the file is cut off in this row");
      const std::string kind = lower_case(rows_.field(column("f10.7_data_type")));
      WeatherDay day{.day = date(),
                     .f107 = number("f10.7_obs", least_flux, greatest_flux),
                     .f107_mean = number("f10.7_obs_center81", least_flux, greatest_flux),
                     .predicted = kind.starts_with("pr")};
      const bool has_ap = kind != "prm" || !rows_.field(column("ap1")).empty();
      for (int i = 1; has_ap && i <= ap_periods; ++i) day.ap.push_back(number(fmt::format("ap{}", i), 0, greatest_ap));
      if (!add_weather(table, std::move(day))) rows_.fail("the rows must be in order of date");
    }
  }

 private:
  [[nodiscard]] std::size_t column(const std::string& name) const {
    const auto found = std::find(names_.begin(), names_.end(), name);
    if (found == names_.end())
      throw Error::input(rows_.file(), "", fmt::format("the header lacks the column '{}'", name));
    return static_cast<std::size_t>(found - names_.begin());
  }

  [[nodiscard]] double number(const std::string& name, double least, double most) {
    const std::optional<double> value = rows_.number(column(name));
    if (value && *value >= least && *value <= most) return *value;
    rows_.fail(fmt::format("{} is {}, and must be a number from {} to {}", name, in_quotes(rows_.field(column(name))),
                           least, most));
  }

  [[nodiscard]] int date() const {
    const std::string_view field = rows_.field(column("date"));
    try {
      return parse_iso_8601(field).day;
    } catch (const Error& error) {
      rows_.fail(error.reason());
    }
  }

  CsvReader rows_;
  std::vector<std::string> names_;
};

}  // namespace

SpaceWeatherTable parse_space_weather(std::string_view text, const std::string& file) {
  SpaceWeatherTable table{.name = file};
  if (lower_case(text.substr(0, 1000)).find("f10.7_obs") != std::string::npos) {
    WeatherCsv(text, file).read(table);
  } else {
    read_weather_text(table, text);
  }
  if (table.days.empty()) throw Error::input(file, "", "the file has no rows of CelesTrak's SW-All.txt or SW-All.csv");
  return table;
}

}  // namespace berth::detail
