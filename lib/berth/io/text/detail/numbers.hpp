// Numbers to and from text, whatever the locale.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace berth::detail {

/// The finite number that is the whole of `text`, spaces around it aside. It may have a plus sign or a Fortran exponent
/// such as 1.5D-3. Nothing if only a part of the text is a number.
[[nodiscard]] std::optional<double> parse_number(std::string_view text);

/// As parse_number(), for a whole number in decimal digits.
[[nodiscard]] std::optional<long long> parse_integer(std::string_view text);

/// Appends the shortest text that reads back to the same double.
void append_number(std::string& text, double value);

}  // namespace berth::detail
