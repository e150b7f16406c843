// Delimited text, as programs and spreadsheets write it.
#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace berth::detail {

/// Hands out the rows of decoded text, which must outlive it. Quoting is RFC 4180's. The delimiter is a comma, a
/// semicolon or a tab: the one that a first line "sep=;" names, or else the commonest in the first line that has any.
/// It skips rows whose fields are all empty, and lines that start with '#' and hold no delimiter.
class CsvReader {
 public:
  CsvReader(std::string_view text, std::string file);

  /// Moves to the next row, or says that there is none. Throws on broken quoting.
  [[nodiscard]] bool next();

  /// The number of fields in the row, less any empty ones at its end.
  [[nodiscard]] std::size_t size() const { return fields_.size(); }

  /// With the empty ones at its end.
  [[nodiscard]] std::size_t written_size() const { return written_size_; }

  /// Without its quotes and padding, and empty past the end of the row. It lasts until the next row.
  [[nodiscard]] std::string_view field(std::size_t index) const { return index < size() ? fields_[index] : ""; }

  /// The finite number in a field, with a decimal point or a decimal comma; nothing if the field is not one. Throws if
  /// the file mixes the two marks, or if a comma may as well group thousands.
  [[nodiscard]] std::optional<double> number(std::size_t index);

  /// Whether the row ran into the end of the file with no line ending.
  [[nodiscard]] bool unfinished() const { return unfinished_; }
  [[nodiscard]] const std::string& file() const { return file_; }
  /// The line on which the row starts.
  [[nodiscard]] std::size_t line() const { return line_; }
  [[nodiscard]] std::string place() const { return "line " + std::to_string(line_); }

  /// Throws an input error at the row.
  [[noreturn]] void fail(const std::string& reason) const;

 private:
  void read_row();
  void skip_padding();
  [[nodiscard]] std::string_view quoted_field();
  [[nodiscard]] bool shows_decimal_comma() const;
  void note_decimal_mark(char mark, std::string_view text);

  std::string_view text_, rest_;
  std::string file_;
  char delimiter_ = ',';
  char decimal_mark_ = 0;
  std::vector<std::string_view> fields_;
  std::deque<std::string> unescaped_;  ///< The row's fields that had doubled quotes.
  std::string respelt_;
  std::size_t written_size_ = 0;
  std::size_t line_ = 0, next_line_ = 1;
  bool unfinished_ = false;
};

/// Appends one field of text to a comma-separated row, quoted if it needs to be. Text that a spreadsheet would take for
/// a formula gets an apostrophe in front.
void append_text_field(std::string& row, std::string_view text);

}  // namespace berth::detail
