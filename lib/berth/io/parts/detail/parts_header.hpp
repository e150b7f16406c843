// What the headings of a parts list mean.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <berth/io/parts/detail/parts_list.hpp>
#include <berth/io/text/detail/csv.hpp>

namespace berth::detail {

struct PartsColumn {
  std::size_t index = 0;
  std::string heading;
  std::optional<double> to_si;  ///< Empty where no unit is given.
  bool is_percentage = false;   ///< Of a sigma, which is then relative to its value.
};

struct PartsHeader {
  /// The numbers of a part, in this order: mass; x, y, z; Ixx, Iyy, Izz; Ixy, Ixz, Iyz.
  static constexpr std::size_t mass = 0, center = 1, moments = 4, products = 7, numbers = 10;
  using Columns = std::array<std::optional<PartsColumn>, numbers>;

  Columns values, sigmas;
  std::optional<PartsColumn> name, parent, quantity, sign;
  std::size_t width = 0;
  std::vector<std::string> unused;  ///< The headings that mean nothing here.
};

/// Whether the reader's row heads a parts list, and is not a title above it.
[[nodiscard]] bool is_parts_header(const CsvReader& reader);

/// Reads the reader's row, and a row of units if one follows. Leaves the reader on the first row of parts.
[[nodiscard]] PartsHeader read_parts_header(CsvReader& reader, std::vector<Warning>& warnings);

/// From "tensor", "integral", "negative integral", "+" and the like.
[[nodiscard]] std::optional<ProductSign> product_sign_named(std::string_view text);

/// The runs of letters and digits, in lower case.
[[nodiscard]] std::vector<std::string> plain_words(std::string_view text);

}  // namespace berth::detail
