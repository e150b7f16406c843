#include <algorithm>

#include <fmt/core.h>

#include <berth/environment/detail/calendar.hpp>
#include <berth/io/environment/detail/columns.hpp>
#include <berth/io/text/detail/numbers.hpp>
#include <berth/support/detail/words.hpp>

namespace berth::detail {

std::string_view columns_of(const LineReader& lines, std::string_view line, std::size_t first, std::size_t last) {
  const std::string_view field = trimmed(line.substr(std::min(first - 1, line.size()), last - first + 1));
  if (!field.empty() && line.size() < last)
    lines.fail(fmt::format("the line is cut off inside columns {} to {}", first, last));
  return field;
}

double number_in(const LineReader& lines, std::string_view field, std::string_view name, double least, double most) {
  const std::optional<double> value = parse_number(field);
  if (!value || *value < least || *value > most) {
    lines.fail(fmt::format("{} is {}, and must be a number from {} to {}", name, in_quotes(field), least, most));
  }
  return *value;
}

int day_in(const LineReader& lines, std::string_view year, std::string_view month, std::string_view day) {
  const auto whole = [](std::string_view field) {
    return static_cast<int>(std::clamp(parse_integer(field).value_or(0), 0LL, 10'000LL));
  };
  const std::optional<int> number = day_number({whole(year), whole(month), whole(day)});
  if (!number)
    lines.fail(
        fmt::format("year {}, month {} and day {} are no date", in_quotes(year), in_quotes(month), in_quotes(day)));
  return *number;
}

}  // namespace berth::detail
