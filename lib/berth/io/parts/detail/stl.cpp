#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include <fmt/core.h>

#include <berth/io/parts/detail/mesh_file.hpp>
#include <berth/io/text/detail/numbers.hpp>
#include <berth/io/text/detail/text_file.hpp>
#include <berth/support/detail/words.hpp>
#include <berth/support/error.hpp>

namespace berth::detail {
namespace {

// A binary file is 80 bytes of anything, a count, and for each triangle a normal, three corners and two spare bytes.
constexpr std::size_t stl_count_at = 80, stl_header_bytes = 84, stl_record_bytes = 50, stl_vector_bytes = 12;

std::uint32_t little_endian_word(const char* bytes) {
  const auto byte = [&](int i) { return std::uint32_t{static_cast<unsigned char>(bytes[i])}; };
  return byte(0) | byte(1) << 8 | byte(2) << 16 | byte(3) << 24;
}

Mesh binary_stl(std::string_view records, const std::string& file) {
  const std::size_t count = records.size() / stl_record_bytes;
  Mesh mesh(count);
  constexpr std::size_t batch = 1024;
  std::vector<Vector3d> corners;
  for (std::size_t triangle = 0; triangle < count; ++triangle) {
    for (std::size_t k = 1; k <= 3; ++k) {
      const char* at = records.data() + triangle * stl_record_bytes + k * stl_vector_bytes;
      const auto number = [&](std::size_t i) { return std::bit_cast<float>(little_endian_word(at + 4 * i)); };
      if (!corners.emplace_back(number(0), number(1), number(2)).allFinite()) {
        throw Error::input(file, fmt::format("triangle {}", triangle + 1), "a corner is not a finite number");
      }
    }
    if (corners.size() == 3 * batch || triangle + 1 == count) {
      mesh.add_triangles(corners);
      corners.clear();
    }
  }
  return mesh;
}

/// The words of a text STL, however they are spread over lines.
class StlWords {
 public:
  StlWords(std::string_view text, const std::string& file) : lines_(text, file) {}

  /// Empty at the end of the file.
  std::string_view next() {
    while ((line_ = trimmed(line_)).empty()) {
      const std::optional<std::string_view> line = lines_.next();
      if (!line) return {};
      line_ = *line;
    }
    const auto length = std::find_if(line_.begin(), line_.end(), [](char c) { return c == ' ' || c == '\t'; });
    const std::string_view word(line_.begin(), length);
    line_.remove_prefix(word.size());
    return word;
  }

  void skip_rest_of_line() { line_ = {}; }

  [[noreturn]] void refuse(std::string_view word, std::string_view wanted) const {
    lines_.fail(word.empty() ? fmt::format("the file is cut short: it ends where {} should come", wanted)
                             : fmt::format("{} stands where an STL file has {}", in_quotes(word), wanted));
  }

  void expect(std::string_view keyword) {
    if (const std::string_view word = next(); lower_case(word) != keyword) refuse(word, in_quotes(keyword));
  }

  Vector3d corner() {
    Vector3d point;
    for (double& coordinate : point) {
      const std::string_view word = next();
      const std::optional<double> number = parse_number(word);
      if (!number) refuse(word, "a finite number, with a decimal point");
      coordinate = *number;
    }
    return point;
  }

 private:
  LineReader lines_;
  std::string_view line_;
};

/// The order of the corners says which way a face points, so its normal is not used, and may even be "nan".
void read_facet(StlWords& words, Mesh& mesh) {
  constexpr int words_of_a_normal = 4;
  for (int skipped = 0;; ++skipped) {
    const std::string_view word = words.next();
    if (lower_case(word) == "outer") break;
    if (word.empty() || skipped == words_of_a_normal) words.refuse(word, "'outer loop'");
  }
  words.expect("loop");
  std::array<Vector3d, 3> corners;
  for (Vector3d& corner : corners) {
    words.expect("vertex");
    corner = words.corner();
  }
  words.expect("endloop");
  words.expect("endfacet");
  mesh.add_triangles(corners);
}

Mesh text_stl(std::string_view text, const std::string& file) {
  Mesh mesh;
  StlWords words(text, file);
  for (std::string_view word = words.next(); !word.empty(); word = words.next()) {
    if (lower_case(word) != "solid") words.refuse(word, "'solid'");
    words.skip_rest_of_line();
    while (lower_case(word = words.next()) != "endsolid") {
      if (lower_case(word) != "facet") words.refuse(word, "'facet' or 'endsolid'");
      read_facet(words, mesh);
    }
    words.skip_rest_of_line();
  }
  return mesh;
}

/// A triangle's numbers are full of control characters, which text has none of but for the zeros of UTF-16.
bool has_binary_bytes(std::string_view bytes) {
  const std::string_view start = bytes.substr(0, 4096);
  return start.find(std::string_view("\0\0", 2)) != std::string_view::npos ||
         std::any_of(start.begin(), start.end(), [](char c) { return c > 0 && c < '\t'; });
}

}  // namespace

Mesh parse_stl(std::string_view bytes, const std::string& file) {
  if (bytes.size() >= stl_header_bytes) {
    const std::size_t count = little_endian_word(bytes.data() + stl_count_at);
    const std::size_t length = stl_header_bytes + count * stl_record_bytes;
    // Some programs leave a line ending or padding after the last triangle.
    const bool fits = length <= bytes.size() && bytes.size() - length < stl_record_bytes;
    if (fits) return binary_stl(bytes.substr(stl_header_bytes), file);
    if (has_binary_bytes(bytes)) {
      throw Error::input(file, "",
                         fmt::format("a binary STL of {} triangles has {} bytes, but this file has {}; it is {}", count,
                                     length, bytes.size(), length > bytes.size() ? "cut short" : "damaged"));
    }
  }
  return text_stl(decode_text(std::string(bytes), file), file);
}

}  // namespace berth::detail
