// The fields of a table's line, by position or as words, with refusals that name the line.
#pragma once

#include <string_view>

#include <berth/io/text/detail/text_file.hpp>

namespace berth::detail {

/// Columns `first` to `last`, counted from 1 as Fortran's formats are, without their padding. Throws if the line ends
/// inside them: a number that lacks its last digits is still a number.
[[nodiscard]] std::string_view columns_of(const LineReader& lines, std::string_view line, std::size_t first,
                                          std::size_t last);

/// A field that must be a number from `least` to `most`. `name` says what it is.
[[nodiscard]] double number_in(const LineReader& lines, std::string_view field, std::string_view name, double least,
                               double most);

/// The modified Julian date that three fields give.
[[nodiscard]] int day_in(const LineReader& lines, std::string_view year, std::string_view month, std::string_view day);

/// The modified Julian dates of 1858 and of 2680, which bound those of any table.
inline constexpr double least_table_date = 0, greatest_table_date = 300'000;

}  // namespace berth::detail
