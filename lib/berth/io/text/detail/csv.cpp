#include <algorithm>
#include <array>

#include <fmt/core.h>

#include <berth/io/text/detail/csv.hpp>
#include <berth/io/text/detail/numbers.hpp>
#include <berth/support/detail/limits.hpp>
#include <berth/support/detail/words.hpp>
#include <berth/support/error.hpp>

namespace berth::detail {
namespace {

/// A tie goes to the earlier: a comma may be a decimal mark, and a tab may be padding.
constexpr std::string_view csv_delimiters = ";,\t";

char commonest_delimiter(std::string_view text) {
  std::array<std::size_t, csv_delimiters.size()> counts{};
  bool quoted = false, any_text = false, any_delimiter = false;
  for (const char c : text) {
    const std::size_t which = csv_delimiters.find(c);
    if (c == '"') quoted = !quoted;
    if (!quoted && c == '\n') {
      if (any_text && any_delimiter) break;
      counts = {};
      any_text = any_delimiter = false;
    } else if (!quoted && which != std::string_view::npos) {
      ++counts[which];
      any_delimiter = any_delimiter || any_text;
    } else if (c != ' ') {
      any_text = true;
    }
  }
  const auto most = std::max_element(counts.begin(), counts.end());
  return *most == 0 ? ',' : csv_delimiters[static_cast<std::size_t>(most - counts.begin())];
}

/// From the line that Excel reads: sep=; with or without quotes.
std::optional<char> declared_delimiter(std::string_view line) {
  if (line.starts_with('"')) line.remove_prefix(1);
  if (line.size() < 5 || lower_case(line.substr(0, 4)) != "sep=") return std::nullopt;
  return line[4];
}

/// As "1,234" does.
bool may_group_thousands(std::string_view text) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const std::size_t comma = text.find(',');
  return comma >= 1 && comma <= 3 && text[0] != '0' && text.size() == comma + 4 &&
         text.find_first_not_of("0123456789,") == std::string_view::npos;
}

std::optional<double> parse_with_comma(std::string_view text, std::string& scratch) {
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos) return std::nullopt;
  scratch.assign(text);
  scratch[comma] = '.';
  return parse_number(scratch);
}

}  // namespace

CsvReader::CsvReader(std::string_view text, std::string file) : text_(text), rest_(text), file_(std::move(file)) {
  const std::string_view first_line = text.substr(0, text.find('\n'));
  if (const std::optional<char> declared = declared_delimiter(first_line)) {
    delimiter_ = *declared;
    rest_.remove_prefix(std::min(first_line.size() + 1, rest_.size()));
    ++next_line_;
  } else {
    delimiter_ = commonest_delimiter(text);
  }
}

bool CsvReader::next() {
  while (!rest_.empty()) {
    const bool marked = rest_[0] == '#';
    read_row();
    if (fields_.size() > (marked ? 1 : 0)) return true;
  }
  fields_.clear();
  return false;
}

void CsvReader::read_row() {
  fields_.clear();
  if (!unescaped_.empty()) unescaped_.clear();
  line_ = next_line_++;
  std::string_view line = rest_.substr(0, rest_.find('\n'));
  for (bool more = true; more;) {
    if (fields_.size() == limits::csv_columns) fail(fmt::format("the row has over {} fields", limits::csv_columns));
    const char* const line_end = line.data() + line.size();
    skip_padding();
    if (rest_.starts_with('"')) {
      fields_.push_back(quoted_field());
      if (rest_.data() > line_end) line = rest_.substr(0, rest_.find('\n'));
    } else {
      const std::string_view ahead(rest_.data(), static_cast<std::size_t>(line_end - rest_.data()));
      const std::string_view text = ahead.substr(0, ahead.find(delimiter_));
      fields_.push_back(trimmed(text));
      rest_.remove_prefix(text.size());
    }
    unfinished_ = rest_.empty();
    more = !unfinished_ && rest_[0] != '\n';
    if (!unfinished_) rest_.remove_prefix(1);
  }
  written_size_ = fields_.size();
  while (!fields_.empty() && fields_.back().empty()) fields_.pop_back();
}

void CsvReader::skip_padding() {
  while (!rest_.empty() && (rest_[0] == ' ' || rest_[0] == '\t') && rest_[0] != delimiter_) rest_.remove_prefix(1);
}

std::string_view CsvReader::quoted_field() {
  std::size_t close = rest_.find('"', 1);
  while (close != std::string_view::npos && rest_.substr(close).starts_with("\"\"")) close = rest_.find('"', close + 2);
  if (close == std::string_view::npos) fail("a field opens with a quote (\") that is never closed");
  std::string_view text = rest_.substr(1, close - 1);
  rest_.remove_prefix(close + 1);
  next_line_ += static_cast<std::size_t>(std::count(text.begin(), text.end(), '\n'));
  skip_padding();
  if (!rest_.empty() && rest_[0] != delimiter_ && rest_[0] != '\n') {
    fail(fmt::format("text follows the quoted field {}; a quote inside a field is written twice", in_quotes(text)));
  }
  if (text.find('"') != std::string_view::npos) {
    std::string& plain = unescaped_.emplace_back();
    for (std::size_t i = 0; i < text.size(); i += text[i] == '"' ? 2 : 1) plain += text[i];
    text = plain;
  }
  return trimmed(text);
}

std::optional<double> CsvReader::number(std::size_t index) {
  const std::string_view text = field(index);
  if (const std::optional<double> value = parse_number(text)) {
    if (decimal_mark_ != '.' && text.find('.') != std::string_view::npos) note_decimal_mark('.', text);
    return value;
  }
  const std::optional<double> value = parse_with_comma(text, respelt_);
  if (value && decimal_mark_ != ',') note_decimal_mark(',', text);
  return value;
}

void CsvReader::note_decimal_mark(char mark, std::string_view text) {
  if (decimal_mark_ != 0) {
    fail(
        fmt::format("{} has '{}' where earlier numbers have '{}' as the decimal mark; write numbers with one mark "
                    "and no thousands separator",
                    in_quotes(text), mark, decimal_mark_));
  }
  // Semicolons are what spreadsheets use where the comma is the decimal mark.
  if (mark == ',' && delimiter_ != ';' && !shows_decimal_comma()) {
    fail(in_quotes(text) + " may have a decimal comma or a thousands separator; write it without the comma");
  }
  decimal_mark_ = mark;
}

bool CsvReader::shows_decimal_comma() const {
  std::string scratch;
  for (CsvReader whole(text_, file_); whole.next();) {
    for (const std::string_view text : whole.fields_) {
      if (parse_with_comma(text, scratch) && !may_group_thousands(text)) return true;
    }
  }
  return false;
}

void CsvReader::fail(const std::string& reason) const { throw Error::input(file_, place(), reason); }

void append_text_field(std::string& row, std::string_view text) {
  const std::string_view bare = trimmed(text);
  const bool formula = bare.find_first_of("=+-@") == 0;
  const bool quoted = text.find_first_of(",;\t\"\r\n#") != std::string_view::npos || bare.size() != text.size();
  if (quoted) row += '"';
  if (formula) row += '\'';
  for (const char c : text) {
    row += c;
    if (c == '"') row += c;
  }
  if (quoted) row += '"';
}

}  // namespace berth::detail
