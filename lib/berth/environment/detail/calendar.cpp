#include <algorithm>
#include <charconv>
#include <iterator>

#include <erfa.h>
#include <fmt/core.h>

#include <berth/environment/detail/calendar.hpp>
#include <berth/support/detail/words.hpp>
#include <berth/support/error.hpp>

namespace berth::detail {
namespace {

constexpr int first_day_of_utc = 36934;  // 1960-01-01

/// Takes the fields of a date off the front of a text.
class DateScanner {
 public:
  explicit DateScanner(std::string_view text) : whole_(text), rest_(text) {}

  [[nodiscard]] std::size_t digits_ahead() const {
    return std::min(rest_.find_first_not_of("0123456789"), rest_.size());
  }

  bool skip_any_of(std::string_view marks) {
    if (rest_.empty() || marks.find(rest_.front()) == std::string_view::npos) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void expect(std::string_view mark) {
    if (!skip_any_of(mark)) refuse();
  }

  int field(std::size_t width) {
    if (digits_ahead() != width) refuse();
    int value = 0;
    std::from_chars(rest_.data(), rest_.data() + width, value);
    rest_.remove_prefix(width);
    return value;
  }

  double decimals() {
    const std::size_t count = digits_ahead();
    if (count == 0) refuse();
    const std::string number = "0." + std::string(rest_.substr(0, std::min<std::size_t>(count, 30)));
    double value = 0;
    std::from_chars(number.data(), number.data() + number.size(), value);
    rest_.remove_prefix(count);
    return std::min(value, 1 - 0x1p-53);  // A long run of nines must not round up into the next second.
  }

  void finish() const {
    if (!rest_.empty()) refuse();
  }

 private:
  [[noreturn]] void refuse() const {
    throw Error::input("", "", in_quotes(whole_) + " is not an ISO 8601 date such as 2007-11-20T06:30:00.5");
  }

  std::string_view whole_, rest_;
};

std::optional<int> scan_day(DateScanner& scanner) {
  const int year = scanner.field(4);
  scanner.expect("-");
  if (scanner.digits_ahead() == 3) {
    const std::optional<int> new_year = day_number({year, 1, 1});
    const int day = new_year.value_or(0) + scanner.field(3) - 1;
    return new_year && calendar_date(day).year == year ? std::optional(day) : std::nullopt;
  }
  const int month = scanner.field(2);
  scanner.expect("-");
  return day_number({year, month, scanner.field(2)});
}

}  // namespace

std::optional<int> day_number(const CalendarDate& date) {
  double origin = 0, day = 0;
  if (date.year < 1 || date.year > 9999 || eraCal2jd(date.year, date.month, date.day, &origin, &day) != 0) return {};
  return static_cast<int>(day);
}

CalendarDate calendar_date(int day) {
  CalendarDate date{};
  double fraction = 0;
  eraJd2cal(julian_date_of_day_zero, day, &date.year, &date.month, &date.day, &fraction);
  return date;
}

int day_of_year(int day) { return day - day_number({calendar_date(day).year, 1, 1}).value_or(day) + 1; }

std::string date_text(int day) {
  const CalendarDate date = calendar_date(day);
  return fmt::format("{:04}-{:02}-{:02}", date.year, date.month, date.day);
}

double tai_minus_utc(const TimeRules& rules, int day, double seconds) {
  if (rules.tai_minus_utc) return *rules.tai_minus_utc;
  if (rules.leap_seconds) {
    const auto& steps = rules.leap_seconds->steps;
    const auto next =
        std::partition_point(steps.begin(), steps.end(), [&](const auto& step) { return step.day <= day; });
    if (next != steps.begin()) return std::prev(next)->tai_minus_utc;
  }
  if (day < first_day_of_utc) {
    throw Error::input("", "", date_text(day) + " is before UTC began in 1960; use TT, or give 'tai_minus_utc'");
  }
  // ERFA fills in its table on first use without a lock, so that use is made under one.
  [[maybe_unused]] static const int first_use = [] {
    double unused = 0;
    return eraDat(2000, 1, 1, 0, &unused);
  }();
  const CalendarDate date = calendar_date(day);
  double offset = 0;
  eraDat(date.year, date.month, date.day, std::clamp(seconds / day_length, 0.0, 1.0), &offset);
  return offset;
}

std::optional<int> leap_seconds_expiry(const TimeRules& rules) {
  if (rules.tai_minus_utc) return std::nullopt;
  if (rules.leap_seconds) return rules.leap_seconds->expires;
  // ERFA calls a year dubious, with the status 1, from some years after its own release.
  double offset = tai_minus_utc(rules, first_day_of_2000);
  int year = 2020;
  while (year < 2200 && eraDat(year, 1, 1, 0, &offset) == 0) ++year;
  return day_number({year, 1, 1});
}

WrittenTime parse_iso_8601(std::string_view text) {
  DateScanner scanner(text);
  const std::optional<int> day = scan_day(scanner);
  WrittenTime time{};
  if (scanner.skip_any_of("Tt ")) {
    time.hour = scanner.field(2);
    scanner.expect(":");
    time.minute = scanner.field(2);
    if (scanner.skip_any_of(":")) {
      time.second = scanner.field(2);
      if (scanner.skip_any_of(".,")) time.fraction = scanner.decimals();
    }
  }
  scanner.skip_any_of("Zz");
  scanner.finish();
  if (!day) throw Error::input("", "", in_quotes(text) + " does not exist: the calendar has no such day");
  if (time.hour > 23 || time.minute > 59 || time.second > (time.hour == 23 && time.minute == 59 ? 60 : 59)) {
    throw Error::input("", "", in_quotes(text) + " does not exist: a day has no such time");
  }
  time.day = *day;
  return time;
}

}  // namespace berth::detail
