#include <algorithm>
#include <charconv>
#include <cmath>

#include <berth/io/sweep/detail/rows.hpp>
#include <berth/io/text/detail/csv.hpp>
#include <berth/io/text/detail/numbers.hpp>

namespace berth::detail {
namespace {

/// Takes a number and the comma after it from the front of a line.
template <class Number>
bool take_field(std::string_view& line, Number& value) {
  const std::from_chars_result read = std::from_chars(line.data(), line.data() + line.size(), value);
  line.remove_prefix(static_cast<std::size_t>(read.ptr - line.data()));
  if (read.ec != std::errc() || !line.starts_with(',')) return false;
  line.remove_prefix(1);
  return true;
}

bool take_text(std::string_view& line, std::string_view text) {
  if (!line.starts_with(text)) return false;
  line.remove_prefix(text.size());
  return true;
}

}  // namespace

std::string runs_header(const std::vector<SweepColumn>& columns) {
  std::string text = "run,status";
  for (const SweepColumn& column : columns) append_text_field(text += ',', column.name);
  return text += ",message\n";
}

void append_run_row(std::string& text, const RunRow& row) {
  text += std::to_string(row.run);
  text += row.ok ? ",ok," : ",failed,";
  for (const double number : row.numbers) {
    if (std::isfinite(number)) append_number(text, number);
    text += ',';
  }
  const auto message = static_cast<std::ptrdiff_t>(text.size());
  append_text_field(text, row.message);
  std::replace_if(
      text.begin() + message, text.end(), [](char c) { return c == '\n' || c == '\r'; }, ' ');
  text += '\n';
}

bool parse_run_row(std::string_view line, std::size_t numbers, RunRow& row) {
  if (!take_field(line, row.run)) return false;
  row.ok = take_text(line, "ok,");
  if (!row.ok && !take_text(line, "failed,")) return false;
  row.numbers.assign(numbers, Statistics::none);
  for (double& number : row.numbers) {
    if (!take_text(line, ",") && !(take_field(line, number) && std::isfinite(number))) return false;
  }
  row.message.clear();
  const bool quoted = take_text(line, "\"");
  if (quoted ? !line.ends_with('"') : line.find(',') != std::string_view::npos) return false;
  line.remove_suffix(quoted ? 1 : 0);
  for (std::size_t i = 0; i < line.size(); i += line[i] == '"' ? 2 : 1) row.message += line[i];
  return row.message.find('\0') == std::string::npos;
}

}  // namespace berth::detail
