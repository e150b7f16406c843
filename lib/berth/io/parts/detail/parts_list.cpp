#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include <berth/io/parts/detail/parts_assemblies.hpp>
#include <berth/io/parts/detail/parts_header.hpp>
#include <berth/io/parts/detail/parts_list.hpp>
#include <berth/io/text/detail/text_file.hpp>
#include <berth/sim/detail/inertia_checks.hpp>
#include <berth/support/detail/words.hpp>

namespace berth::detail {
namespace {

using PartNumbers = std::array<std::optional<double>, PartsHeader::numbers>;

bool heads_a_list(std::string_view text) {
  try {
    CsvReader reader(text, "");
    return reader.next() && reader.line() == 1 && is_parts_header(reader);
  } catch (const Error&) {
    return false;  // A title may hold a stray quote.
  }
}

/// From a title such as "Products of inertia: tensor".
std::optional<ProductSign> sign_in_title(std::string_view line) {
  const std::string lower = lower_case(line);
  const std::size_t start = lower.find_first_not_of("# \t\",;");
  if (start == std::string::npos || lower.compare(start, 8, "products") != 0) return std::nullopt;
  std::string_view rest = trimmed(std::string_view(lower).substr(start + 8));
  if (rest.starts_with("of inertia")) rest.remove_prefix(10);
  return plain_words(rest).empty() ? std::nullopt : product_sign_named(rest);
}

void agree_on_sign(std::optional<ProductSign>& sign, std::optional<ProductSign> stated, const Warning& where) {
  if (sign && stated && sign != stated) {
    throw Error::input(where.file, where.place, "the sign of the products is stated both as tensor and as integral");
  }
  if (stated) sign = stated;
}

/// Empties the lines above the header, so that what is in a title cannot be taken for the delimiter.
std::string without_titles(const std::string& text, const std::string& file, std::optional<ProductSign>& sign) {
  constexpr std::size_t most_titles = 100, longest_header = 1 << 16;
  LineReader lines(text, file);
  while (const std::optional<std::string_view> line = lines.next()) {
    const std::string_view rest = std::string_view(text).substr(line->data() - text.data());
    if (heads_a_list(rest.substr(0, longest_header))) return std::string(lines.number() - 1, '\n').append(rest);
    agree_on_sign(sign, sign_in_title(*line), {file, lines.place(), ""});
    if (lines.number() > most_titles) break;
  }
  throw Error::input(file, "",
                     "no header was found; a parts list needs one such as 'name,mass (kg),x (m),y (m),z (m)'");
}

bool is_blank(std::string_view field) {
  return field.empty() || field == "-" || field == "–" || field == "—" || lower_case(field) == "n/a";
}

std::optional<double> number_in(CsvReader& reader, const std::optional<PartsColumn>& column) {
  if (!column || is_blank(reader.field(column->index))) return std::nullopt;
  const std::optional<double> number = reader.number(column->index);
  // Beyond this, a mass times the square of a length would overflow.
  constexpr double largest = 1e50;
  if (!number || std::abs(*number) > largest) {
    reader.fail(fmt::format("column {}: {} must be a plain number, with no unit or thousands separator",
                            in_quotes(column->heading), in_quotes(reader.field(column->index))));
  }
  return *number * column->to_si.value_or(1);
}

PartNumbers numbers_in(CsvReader& reader, const PartsHeader::Columns& columns, bool are_sigmas) {
  PartNumbers numbers;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    numbers[i] = number_in(reader, columns[i]);
    const bool has_sign =
        !are_sigmas && i != PartsHeader::mass && (i < PartsHeader::moments || i >= PartsHeader::products);
    if (!has_sign && numbers[i].value_or(0) < 0) {
      reader.fail(fmt::format("column {}: {} must not be negative", in_quotes(columns[i]->heading),
                              in_quotes(reader.field(columns[i]->index))));
    }
  }
  return numbers;
}

/// Whether the three numbers from `first` on are given. Refuses some without the others.
bool has_all_three(const PartNumbers& numbers, std::size_t first, const PartsHeader& header, const CsvReader& reader) {
  const bool any = numbers[first] || numbers[first + 1] || numbers[first + 2];
  for (std::size_t i = first; any && i < first + 3; ++i) {
    if (!numbers[i]) {
      reader.fail(fmt::format("column {} is empty, though its neighbours are not; write 0 if that is meant",
                              in_quotes(header.values[i]->heading)));
    }
  }
  return any;
}

MassPropertiesd as_properties(const PartNumbers& numbers, double product_factor) {
  const auto value = [&](std::size_t i) { return numbers[i].value_or(0); };
  const auto three = [&](std::size_t first) { return Vector3d(value(first), value(first + 1), value(first + 2)); };
  const Vector3d moments = three(PartsHeader::moments), products = product_factor * three(PartsHeader::products);
  Matrix3d inertia;
  inertia << moments[0], products[0], products[1], products[0], moments[1], products[2], products[1], products[2],
      moments[2];
  return {value(PartsHeader::mass), three(PartsHeader::center), inertia};
}

double product_factor(const PartNumbers& values, const PartsHeader& header, std::optional<ProductSign> sign,
                      const CsvReader& reader) {
  if (std::all_of(values.begin() + PartsHeader::products, values.end(), [](auto v) { return v.value_or(0) == 0; })) {
    return 1;
  }
  if (const std::string_view text = header.sign ? reader.field(header.sign->index) : ""; !text.empty()) {
    sign = product_sign_named(text);
    if (!sign) reader.fail(in_quotes(text) + " must be 'tensor' or 'integral', as the sign of the row's products");
  }
  if (!sign) {
    reader.fail(
        "the row has products of inertia, whose sign differs between CAD tools. State it above the header, as "
        "'products: integral' if Ixy is the integral of xy dm, or 'products: tensor' if it is minus that");
  }
  return sign == ProductSign::tensor ? 1 : -1;
}

void check_row_shape(CsvReader& reader, const PartsHeader& header) {
  if (reader.size() > header.width) {
    reader.fail(fmt::format("the row has {} fields and the header {}; a name or a number with a comma needs quotes",
                            reader.size(), header.width));
  }
  const std::string_view first = reader.field(0);
  if (first.starts_with('#') && first.find_first_of("0123456789") != 1) {
    reader.fail(in_quotes(first) + " may be a part or a row that is commented out; remove the '#' or the row");
  }
  if (number_in(reader, header.quantity).value_or(1) != 1) {
    reader.fail(
        fmt::format("column {} must be 1, since a row gives the centre of one part; list each by itself, or "
                    "remove the column if the row's numbers are those of the whole set",
                    in_quotes(header.quantity->heading)));
  }
}

PartsRow read_parts_row(CsvReader& reader, const PartsHeader& header, std::optional<ProductSign> sign) {
  const auto text = [&](const std::optional<PartsColumn>& column) {
    return std::string(!column || is_blank(reader.field(column->index)) ? "" : reader.field(column->index));
  };
  PartsRow row{.parent_name = text(header.parent)};
  row.part.name = text(header.name);
  row.part.line = reader.line();
  if (reader.size() == 1 && header.name->index != 0 && !reader.number(0)) {
    row.part.name = reader.field(0);
    row.parent_name.clear();
    row.is_remark = true;
    return row;
  }
  const PartNumbers values = numbers_in(reader, header.values, false);
  row.has_mass = values[PartsHeader::mass].has_value();
  row.is_remark = row.parent_name.empty() && values == PartNumbers{};
  if (row.is_remark) return row;
  check_row_shape(reader, header);
  row.has_center = has_all_three(values, PartsHeader::center, header, reader);
  static_cast<void>(has_all_three(values, PartsHeader::moments, header, reader));
  row.part.properties = as_properties(values, product_factor(values, header, sign, reader));

  PartNumbers sigmas = numbers_in(reader, header.sigmas, true);
  for (std::size_t i = 0; i < sigmas.size(); ++i) {
    if (sigmas[i] && header.sigmas[i]->is_percentage) *sigmas[i] *= std::abs(values[i].value_or(0));
  }
  const MassPropertiesd sigma = as_properties(sigmas, 1);
  row.part.sigma = {sigma.mass, sigma.center, sigma.inertia};
  return row;
}

}  // namespace

MassPropertiesd PartsList::total() const {
  MassPropertiesd sum;
  for (const ListedPart& part : parts) sum += part.properties;
  return sum;
}

PartsList parse_parts_list(std::string_view bytes, const std::string& file, std::optional<ProductSign> products) {
  const std::string text = without_titles(decode_text(std::string(bytes), file), file, products);
  CsvReader reader(text, file);
  if (!reader.next()) throw Error::input(file, "", "the header cannot be read");
  PartsList list;
  const PartsHeader header = read_parts_header(reader, list.warnings);
  std::vector<PartsRow> rows;
  for (bool more = reader.size() > 0; more; more = reader.next()) {
    if (rows.size() == limits::listed_parts) reader.fail(fmt::format("the list has over {} rows", rows.size()));
    rows.push_back(read_parts_row(reader, header, products));
    const ListedPart& part = rows.back().part;
    if (const auto fault = triangle_inequality_warning(part.properties.inertia)) {
      list.warnings.push_back({file, reader.place(), in_quotes(part.name) + ": " + *fault});
    }
  }
  list.parts = assemble(std::move(rows), file, list.warnings);
  if (list.parts.empty()) throw Error::input(file, "", "the list has a header but no parts");
  list.has_sigmas =
      std::any_of(header.sigmas.begin(), header.sigmas.end(), [](const auto& c) { return c.has_value(); });
  return list;
}

}  // namespace berth::detail
