// The one place where input files are opened and decoded.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include <berth/support/detail/limits.hpp>

namespace berth::detail {

/// A whole file. Throws if it cannot be read or is longer than `limit`.
[[nodiscard]] std::string read_bytes(const std::filesystem::path& path, std::size_t limit = limits::data_file_bytes);

/// Text as people save it, turned to UTF-8 with "\n" ending each line. It takes UTF-8 and UTF-16 with or without a
/// byte-order mark, Windows-1252, and any line ending. Throws, naming `file`, if the bytes are not text.
[[nodiscard]] std::string decode_text(std::string bytes, const std::string& file);

[[nodiscard]] std::string read_text(const std::filesystem::path& path, std::size_t limit = limits::data_file_bytes);

/// Hands out the lines of decoded text, and knows where it is.
class LineReader {
 public:
  LineReader(std::string_view text, std::string file) : rest_(text), file_(std::move(file)) {}

  /// The next line, without its ending.
  [[nodiscard]] std::optional<std::string_view> next();

  /// Whether the line last given ran into the end of the file with no line ending.
  [[nodiscard]] bool unfinished() const { return unfinished_; }
  [[nodiscard]] std::size_t number() const { return number_; }
  [[nodiscard]] const std::string& file() const { return file_; }
  [[nodiscard]] std::string place() const { return "line " + std::to_string(number_); }

  /// Throws an input error at the line last given.
  [[noreturn]] void fail(const std::string& reason) const;

 private:
  std::string_view rest_;
  std::string file_;
  std::size_t number_ = 0;
  bool unfinished_ = false;
};

}  // namespace berth::detail
