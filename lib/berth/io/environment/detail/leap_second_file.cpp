#include <algorithm>
#include <array>
#include <cmath>

#include <berth/environment/detail/calendar.hpp>
#include <berth/io/environment/detail/columns.hpp>
#include <berth/io/environment/detail/iers.hpp>
#include <berth/support/detail/words.hpp>
#include <berth/support/error.hpp>

namespace berth::detail {
namespace {

constexpr int first_day_of_leap_seconds = 41317;  // 1972-01-01

int day_of_ntp_time(const LineReader& lines, std::string_view field) {
  constexpr int first_day_of_1900 = 15020;
  const double seconds = number_in(lines, field, "the time in seconds from 1900", 2e9, 2e10);
  if (std::fmod(seconds, day_length) != 0) lines.fail("the time " + in_quotes(field) + " must be a midnight");
  return first_day_of_1900 + static_cast<int>(seconds / day_length);
}

/// From "#@ 3802291200" or "# File expires on 28 June 2027".
std::optional<int> expiry_in(const LineReader& lines, std::string_view comment) {
  if (comment.starts_with("#@")) return day_of_ntp_time(lines, trimmed(comment.substr(2)));
  const std::string text = lower_case(comment);
  const std::size_t phrase = text.find("file expires on");
  if (phrase == std::string::npos) return std::nullopt;
  const std::vector<std::string_view> words = words_of(std::string_view(text).substr(phrase));
  if (words.size() < 6) lines.fail("the date of expiry must be written as in '28 June 2027'");
  constexpr std::array<std::string_view, 12> months{"jan", "feb", "mar", "apr", "may", "jun",
                                                    "jul", "aug", "sep", "oct", "nov", "dec"};
  const auto month = std::find(months.begin(), months.end(), words[4].substr(0, 3)) - months.begin() + 1;
  return day_in(lines, words[5], std::to_string(month), words[3]);
}

LeapSecondTable::Step leap_step(const LineReader& lines, const std::vector<std::string_view>& words) {
  if (words.size() != 2 && words.size() != 5) {
    lines.fail(
        "this is no row of leap-seconds.list (time, TAI-UTC) or of Leap_Second.dat (MJD, day, month, year, TAI-UTC)");
  }
  const double offset = number_in(lines, words.back(), "TAI-UTC", -1000, 1000);
  if (words.size() == 2) return {day_of_ntp_time(lines, words[0]), offset};
  const int day = day_in(lines, words[3], words[2], words[1]);
  if (number_in(lines, words[0], "the MJD", least_table_date, greatest_table_date) != day)
    lines.fail("the date and the MJD disagree");
  return {day, offset};
}

}  // namespace

LeapSecondTable parse_leap_seconds(std::string_view text, const std::string& file) {
  LeapSecondTable table;
  LineReader lines(text, file);
  while (const auto line = lines.next()) {
    const std::size_t comment = std::min(line->find('#'), line->size());
    if (const std::optional<int> expiry = expiry_in(lines, line->substr(comment))) table.expires = expiry;
    const std::vector<std::string_view> words = words_of(line->substr(0, comment));
    if (words.empty()) continue;
    const LeapSecondTable::Step step = leap_step(lines, words);
    if (!table.steps.empty() &&
        (step.day <= table.steps.back().day || std::abs(step.tai_minus_utc - table.steps.back().tai_minus_utc) != 1)) {
      lines.fail("each row must be later than the one before it, and change TAI-UTC by one second");
    }
    table.steps.push_back(step);
  }
  if (table.steps.empty()) throw Error::input(file, "", "the file lists no leap seconds");
  // The header dates a file, so one that has lost its last rows would pass for current. ERFA's table shows it up.
  const int last_day = table.expires.value_or(table.steps.back().day + 1) - 1;
  if (last_day >= std::max(table.steps.back().day, first_day_of_leap_seconds) &&
      tai_minus_utc({}, last_day) > table.steps.back().tai_minus_utc) {
    throw Error::input(file, "",
                       "the file seems to be cut off: it lacks leap seconds between " +
                           date_text(table.steps.back().day) + " and its expiry");
  }
  return table;
}

}  // namespace berth::detail
