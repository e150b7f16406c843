#include <berth/io/text/detail/csv.hpp>

#include "helpers/checks.hpp"

namespace berth::test {
namespace {

using CsvRows = std::vector<std::vector<std::string>>;

CsvRows csv_rows(std::string_view text) {
  CsvRows rows;
  for (detail::CsvReader reader(text, "a.csv"); reader.next();) {
    rows.emplace_back();
    for (std::size_t i = 0; i < reader.size(); ++i) rows.back().emplace_back(reader.field(i));
  }
  return rows;
}

std::vector<double> csv_numbers(std::string_view text) {
  std::vector<double> numbers;
  for (detail::CsvReader reader(text, "a.csv"); reader.next();) {
    for (std::size_t i = 0; i < reader.size(); ++i) {
      if (const auto number = reader.number(i)) numbers.push_back(*number);
    }
  }
  return numbers;
}

TEST_CASE("CSV: every dialect gives the same rows") {
  for (const char* text : {"a,b\n1,2\n", "a;b\n1;2", "a\tb\n1\t2\n", "sep=|\na|b\n1|2\n", " a ,\tb \n\n,\n1, 2,,\n",
                           "# a remark\n\"a\", \"b\" \n\"1\",\"2\"\n"}) {
    CAPTURE(text);
    CHECK(csv_rows(text) == CsvRows{{"a", "b"}, {"1", "2"}});
  }
}

TEST_CASE("CSV: quoted fields hold delimiters, quotes and line ends, and lines are still counted") {
  const std::string_view text = "\"a,\"\"b\"\"\",\"c\nd\",e\nf,,g\n";
  CHECK(csv_rows(text) == CsvRows{{"a,\"b\"", "c\nd", "e"}, {"f", "", "g"}});
  detail::CsvReader reader(text, "a.csv");
  REQUIRE((reader.next() && reader.next()));
  CHECK(reader.line() == 3);
  check_refusal([] { return csv_rows("a,b\n\"c,d\n"); }, {"a.csv: line 2", "never closed"});
  check_refusal([] { return csv_rows("\"3\" bolt,b\n"); }, {"line 1", "written twice"});
}

TEST_CASE("CSV: a decimal comma is read unless it may group thousands") {
  CHECK(csv_numbers("a;b\n1,234;-2,5e1\n") == std::vector{1.234, -25.0});
  CHECK(csv_numbers("a;b\n−1,5E−1;2\n") == std::vector{-0.15, 2.0});
  CHECK(csv_numbers("a\tb\n1,234\t0,5\n") == std::vector{1.234, 0.5});
  check_refusal([] { return csv_numbers("a,b\n\"1,234\",5\n"); }, {"line 2", "'1,234'", "thousands separator"});
  check_refusal([] { return csv_numbers("a;b\n1.234;0,5\n"); }, {"'0,5'", "decimal mark"});
}

TEST_CASE("CSV: written text reads back, and is never a formula") {
  std::string row;
  for (const char* text : {"plain", "a,\"b\"", "=1+1", " @x", "#1"}) {
    detail::append_text_field(row, text);
    row += ',';
  }
  CHECK(csv_rows(row) == CsvRows{{"plain", "a,\"b\"", "'=1+1", "' @x", "#1"}});
}

}  // namespace
}  // namespace berth::test
