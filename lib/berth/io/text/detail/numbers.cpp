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
  if (read.ec == std::errc() && read.ptr == end) return std::isfinite(value) ? std::optional(value) : std::nullopt;
  // Spreadsheets in some languages save the typeset minus, U+2212.
  constexpr std::string_view typeset_minus = "\xe2\x88\x92";
  if (text.find(typeset_minus) != std::string_view::npos) {
    std::string plain;
    for (; !text.empty(); text.remove_prefix(text.starts_with(typeset_minus) ? typeset_minus.size() : 1)) {
      plain += text.starts_with(typeset_minus) ? '-' : text[0];
    }
    return parse_number(plain);
  }
  if (read.ec != std::errc()) return std::nullopt;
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
