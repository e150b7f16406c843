#include <array>
#include <charconv>
#include <cmath>

#include <berth/io/text/detail/numbers.hpp>
#include <berth/support/detail/words.hpp>

namespace berth::detail {
namespace {

/// from_chars takes no plus sign.
std::string_view without_plus(std::string_view text) {
  return text.starts_with('+') && !text.starts_with("+-") ? text.substr(1) : text;
}

}  // namespace

std::optional<double> parse_number(std::string_view text) {
  text = without_plus(trimmed(text));
  const char* const end = text.data() + text.size();
  double value = 0;
  const std::from_chars_result read = std::from_chars(text.data(), end, value);
  if (read.ec != std::errc() || !std::isfinite(value)) return std::nullopt;
  if (read.ptr == end) return value;
  if (*read.ptr != 'D' && *read.ptr != 'd') return std::nullopt;
  std::string respelt(text);
  respelt[static_cast<std::size_t>(read.ptr - text.data())] = 'e';
  return parse_number(respelt);
}

std::optional<long long> parse_integer(std::string_view text) {
  text = without_plus(trimmed(text));
  const char* const end = text.data() + text.size();
  long long value = 0;
  const std::from_chars_result read = std::from_chars(text.data(), end, value);
  return read.ec == std::errc() && read.ptr == end ? std::optional(value) : std::nullopt;
}

void append_number(std::string& text, double value) {
  std::array<char, 32> digits{};
  // Adding zero turns -0 into 0.
  text.append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value + 0.0).ptr);
}

}  // namespace berth::detail
