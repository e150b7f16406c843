// A .trk file is a tag such as "Trick-10-L", the count of variables, then for each its name, unit, type and size, and
// then packed rows. Counts and lengths are 32-bit integers.
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>

#include <fmt/core.h>

#include <berth/io/logs/detail/cut_row.hpp>
#include <berth/io/logs/detail/table.hpp>
#include <berth/io/text/detail/numbers.hpp>
#include <berth/support/detail/limits.hpp>
#include <berth/support/detail/words.hpp>

namespace berth::detail {
namespace {

enum class Encoding { signed_integer, unsigned_integer, real, other };

/// Version 10 put a type in front of the list, and renumbered those from the boolean on.
Encoding encoding_of(std::uint64_t type, bool version_7) {
  constexpr std::uint64_t boolean = 17, enumeration = 21, old_enumeration = 102;
  if (type == boolean) return Encoding::unsigned_integer;
  if (type == (version_7 ? old_enumeration : enumeration)) return Encoding::signed_integer;
  switch (version_7 ? type + 1 : type) {
    case 1:
    case 4:
    case 6:
    case 8:
    case 12:
    case 14:  // char, short, int, long, bit field, long long
      return Encoding::signed_integer;
    case 2:
    case 5:
    case 7:
    case 9:
    case 13:
    case 15:  // The same, unsigned.
      return Encoding::unsigned_integer;
    case 10:
    case 11:  // float, double
      return Encoding::real;
    default:
      return Encoding::other;
  }
}

/// The number that was meant: 0.3, not the 0.300000012 that the float is.
double shortest_decimal_of(float value) {
  std::array<char, 32> digits{};
  const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr;
  return parse_number({digits.data(), end}).value_or(value);
}

class TrickBinary final : public Table {
 public:
  TrickBinary(std::string_view bytes, const std::string& file) : Table(file), rest_(bytes) {
    const std::string_view tag = take(10);
    const bool version_7 = tag.starts_with("Trick-07-");
    big_endian_ = tag.ends_with('B');
    if ((!version_7 && !tag.starts_with("Trick-10-")) || (!big_endian_ && !tag.ends_with('L'))) {
      fail(in_quotes(tag) + " is not a format that is read; those are Trick-07 and Trick-10, each -L or -B");
    }
    const std::uint64_t count = take_count();
    if (count == 0 || count > limits::csv_columns) {
      fail(fmt::format("the count of variables, {}, must be from 1 to {}", count, limits::csv_columns));
    }
    for (std::uint64_t i = 0; i < count; ++i) read_variable(version_7);
  }

  bool next() override {
    if (rest_.empty()) return false;
    ++row_number_;
    if (rest_.size() < row_size_) {
      warn(std::string(cut_row_warning));
      rest_ = {};
      return false;
    }
    row_ = take(row_size_);
    return true;
  }

  double number(std::size_t column) override {
    const Cell& cell = cells_[column];
    const bool real = cell.encoding == Encoding::real;
    if (cell.encoding == Encoding::other || cell.size > 8 || (real && cell.size != 4 && cell.size != 8)) {
      fail(in_quotes(columns_[column].name) + " is not recorded as a number");
    }
    const std::uint64_t bits = bits_of(row_.substr(cell.offset, cell.size));
    if (cell.encoding == Encoding::unsigned_integer) return static_cast<double>(bits);
    if (!real) {
      const std::size_t unused = 64 - 8 * cell.size;
      return static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
    }
    double value =
        cell.size == 8 ? std::bit_cast<double>(bits) : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    if (cell.size == 4 && column == 0) value = shortest_decimal_of(static_cast<float>(value));  // The time.
    if (!std::isfinite(value)) {
      fail(fmt::format("{} under {} must be a finite number", value, in_quotes(columns_[column].name)));
    }
    return value;
  }

  [[nodiscard]] std::string place() const override {
    return row_number_ == 0 ? "header" : fmt::format("row {}", row_number_);
  }

 private:
  struct Cell {
    Encoding encoding;
    std::size_t offset, size;
  };

  void read_variable(bool version_7) {
    const std::string_view name = take(take_count());
    const std::string_view unit = take(take_count());
    const Encoding encoding = encoding_of(take_count(), version_7);
    const std::size_t size = take_count();
    if (size == 0) fail(in_quotes(name) + " has a size of 0 bytes");
    columns_.push_back({std::string(name), std::string(unit)});
    cells_.push_back({encoding, row_size_, size});
    row_size_ += size;
  }

  std::string_view take(std::size_t size) {
    if (size > rest_.size()) fail("the file ends inside its list of variables");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::uint64_t take_count() { return bits_of(take(4)); }

  [[nodiscard]] std::uint64_t bits_of(std::string_view bytes) const {
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      bits = bits << 8 | static_cast<unsigned char>(bytes[big_endian_ ? i : bytes.size() - 1 - i]);
    }
    return bits;
  }

  std::string_view rest_, row_;
  std::vector<Cell> cells_;
  std::size_t row_size_ = 0, row_number_ = 0;
  bool big_endian_ = false;
};

}  // namespace

bool is_trick_binary(std::string_view bytes) {
  return bytes.size() > 8 && bytes.starts_with("Trick-") && bytes[8] == '-';
}

std::unique_ptr<Table> open_trick_binary(std::string_view bytes, const std::string& file) {
  return std::make_unique<TrickBinary>(bytes, file);
}

}  // namespace berth::detail
