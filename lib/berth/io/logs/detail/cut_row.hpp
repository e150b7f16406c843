// A log whose writer stopped in the middle of a row.
#pragma once

#include <algorithm>
#include <string_view>

namespace berth::detail {

inline constexpr std::string_view cut_row_warning =
    "the file ends in the middle of this row, so it is used up to the row before";

/// Whether a number that ends a file with no line ending is written as fully as the one above it, if there is one.
/// Nothing else tells a whole number from one that was cut.
[[nodiscard]] inline bool looks_whole(std::string_view number, std::string_view above) {
  const auto exponent_size = [](std::string_view text) {
    return text.size() - std::min(text.find_first_of("eEdD"), text.size());
  };
  const auto unsigned_size = [](std::string_view text) { return text.size() - (text.starts_with('-') ? 1 : 0); };
  // A writer may drop trailing zeros. From this length on, a cut could change only the last digits anyway.
  constexpr std::size_t nearly_exact = 14;
  return above.empty() || (exponent_size(number) == exponent_size(above) &&
                           unsigned_size(number) >= std::min(unsigned_size(above), nearly_exact));
}

}  // namespace berth::detail
