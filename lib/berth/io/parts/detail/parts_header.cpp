#include <algorithm>

#include <fmt/core.h>

#include <berth/io/parts/detail/parts_header.hpp>
#include <berth/io/text/detail/units.hpp>
#include <berth/support/detail/words.hpp>

namespace berth::detail {
namespace {

// Headings are matched in lower case, with all but their letters and digits left out.
constexpr std::array<std::string_view, PartsHeader::numbers> number_headings = {
    "mass m weight wt partmass",
    "x cx cgx xcg cogx xcog comx xcom cmx xcm centerx centrex centerofmassx centreofmassx centerofgravityx",
    "y cy cgy ycg cogy ycog comy ycom cmy ycm centery centrey centerofmassy centreofmassy centerofgravityy",
    "z cz cgz zcg cogz zcog comz zcom cmz zcm centerz centrez centerofmassz centreofmassz centerofgravityz",
    "ixx jxx lxx ix moix moixx",
    "iyy jyy lyy iy moiy moiyy",
    "izz jzz lzz iz moiz moizz",
    "ixy iyx jxy lxy pxy poixy",
    "ixz izx jxz jzx lxz lzx pxz pzx poixz poizx",
    "iyz izy jyz lyz pyz poiyz"};
/// The best first, since a sheet may have several.
constexpr std::string_view name_headings = "name partname part component item description partnumber partno id";
constexpr std::string_view parent_headings = "parent parentassembly parentname assembly subassembly subsystem group";
constexpr std::string_view quantity_headings = "quantity qty count numberofunits pcs pieces";
constexpr std::string_view sign_headings = "products productsign poi poiconv poiconvention poisign convention";
constexpr std::string_view remark_headings = "note notes comment comments remark remarks material source status";

std::optional<std::size_t> rank_among(std::string_view headings, std::string_view key) {
  const std::vector<std::string_view> known = words_of(headings);
  const auto found = std::find(known.begin(), known.end(), key);
  return found == known.end() ? std::nullopt : std::optional<std::size_t>(found - known.begin());
}

std::string heading_key(std::string_view text) {
  std::string key;
  for (const std::string& word : plain_words(text)) key += word;
  return key;
}

std::optional<std::size_t> number_named(std::string_view text) {
  const std::string key = heading_key(text);
  for (std::size_t i = 0; i < number_headings.size(); ++i) {
    if (rank_among(number_headings[i], key)) return i;
  }
  return std::nullopt;
}

const Dimension& dimension_of(std::size_t number) {
  if (number == PartsHeader::mass) return dimension::mass;
  return number < PartsHeader::moments ? dimension::length : dimension::inertia;
}

std::string_view without_brackets(std::string_view text) {
  constexpr std::string_view wrapping = " \t\n()[]{},:_/-";
  text.remove_prefix(std::min(text.find_first_not_of(wrapping), text.size()));
  return text.substr(0, text.find_last_not_of(wrapping) + 1);
}

/// Headings write kg*m2 also as kg.m2, kg-m2, kg_m2 and kgm2. Throws UnitError.
double heading_unit(std::string_view text, const Dimension& of) {
  std::string unit = lower_case(without_brackets(text));
  std::replace_if(
      unit.begin(), unit.end(), [](char c) { return c == '.' || c == '-' || c == '_'; }, '*');
  if (of.powers == dimension::inertia.powers && unit.find_first_of("* ") == std::string::npos) {
    for (const std::string_view mass : {"kg", "g", "lb", "oz", "slug"}) {
      const bool length_follows = unit.starts_with(mass) && unit.find_first_of("cfim", mass.size()) == mass.size();
      if (length_follows) unit.insert(unit.starts_with("lbm") ? 3 : mass.size(), "*");
    }
  }
  return si_factor(unit, of);
}

struct NumberHeading {
  std::size_t number = 0;
  bool is_sigma = false;
  std::string unit;
};

bool is_unit_of(std::string_view text, std::size_t number) {
  try {
    return without_brackets(text) == "%" || heading_unit(text, dimension_of(number)) > 0;
  } catch (const UnitError&) {
    return false;
  }
}

bool take_sigma_mark(std::string& text) {
  for (const std::string_view mark : {"1-sigma", "1 sigma", "1sigma", "sigma", "1-σ", "1 σ", "1σ", "σ", "1Σ", "Σ",
                                      "std dev", "stddev", "uncertainty"}) {
    if (const std::size_t at = text.find(mark); at != std::string::npos) {
      text.erase(at, mark.size());
      return true;
    }
  }
  return false;
}

/// "Mass (kg)", "CG x [mm]", "ixx_kg_m2", "mass 1σ, kg".
std::optional<NumberHeading> number_heading(std::string_view heading) {
  constexpr std::size_t longest = 80;
  if (heading.size() > longest) return std::nullopt;
  std::string text = lower_case(heading);
  const bool is_sigma = take_sigma_mark(text);
  for (std::size_t end = text.size(); end != 0 && end != std::string::npos;
       end = text.find_last_of(" \n_,/([{", end - 1)) {
    const std::optional<std::size_t> number = number_named(text.substr(0, end));
    const std::string_view rest = trimmed(std::string_view(text).substr(end));
    std::string_view unit = without_brackets(rest);
    // The name has run on into the unit if it takes in a percent sign, or the centimetres of "x (cm)".
    const bool took_unit = text.find('%') < end || (unit.empty() && heading_key(text).ends_with("cm"));
    if (!number || took_unit) continue;
    if (unit.starts_with("in ") && is_unit_of(unit.substr(3), *number)) unit.remove_prefix(3);
    if (unit.empty() || rest.find_first_of("([{") == 0 || is_unit_of(unit, *number)) {
      if (unit == "%" && !is_sigma) return std::nullopt;
      return NumberHeading{*number, is_sigma, std::string(unit)};
    }
  }
  return std::nullopt;
}

void set_unit(PartsColumn& column, std::string_view unit, std::size_t number, bool is_sigma, const CsvReader& reader) {
  if (without_brackets(unit).empty()) return;
  try {
    column.is_percentage = is_sigma && without_brackets(unit) == "%";
    const double to_si = column.is_percentage ? 0.01 : heading_unit(unit, dimension_of(number));
    if (column.to_si.value_or(to_si) != to_si) throw UnitError(in_quotes(unit) + " is not the unit of its heading");
    column.to_si = to_si;
  } catch (const UnitError& error) {
    reader.fail(fmt::format("column {}: {}", in_quotes(column.heading), error.what()));
  }
}

template <class Visit>
void for_each_number_column(PartsHeader& header, Visit&& visit) {
  for (std::size_t number = 0; number < PartsHeader::numbers; ++number) {
    if (header.values[number]) visit(*header.values[number], number, false);
    if (header.sigmas[number]) visit(*header.sigmas[number], number, true);
  }
}

/// Of several columns that would do, keeps the best. Gives whether this one would.
bool offer_column(std::optional<PartsColumn>& chosen, std::string_view headings, const PartsColumn& column) {
  const std::optional<std::size_t> rank = rank_among(headings, heading_key(column.heading));
  if (rank && (!chosen || rank < rank_among(headings, heading_key(chosen->heading)))) chosen = column;
  return rank.has_value();
}

void add_column(PartsHeader& header, PartsColumn column, const CsvReader& reader) {
  if (const std::optional<NumberHeading> found = number_heading(column.heading)) {
    std::optional<PartsColumn>& slot = (found->is_sigma ? header.sigmas : header.values)[found->number];
    if (slot) {
      reader.fail(fmt::format("the columns {} and {} mean the same; rename the one that is not to be used",
                              in_quotes(slot->heading), in_quotes(column.heading)));
    }
    set_unit(column, found->unit, found->number, found->is_sigma, reader);
    slot = std::move(column);
  } else if (!offer_column(header.name, name_headings, column) &&
             !offer_column(header.parent, parent_headings, column) &&
             !offer_column(header.quantity, quantity_headings, column) &&
             !offer_column(header.sign, sign_headings, column) && !column.heading.empty() &&
             !rank_among(remark_headings, heading_key(column.heading))) {
    header.unused.push_back(column.heading);
  }
}

void require_columns(const PartsHeader& header, const CsvReader& reader) {
  const auto refuse_missing = [&](std::string_view example) {
    std::string headings;
    for (const std::string& heading : header.unused) headings += (headings.empty() ? "" : ", ") + heading;
    reader.fail(fmt::format("the header needs a column such as '{}'{}", example,
                            headings.empty() ? "" : "; these are not understood: " + printable(headings)));
  };
  if (!header.name) refuse_missing("name");
  constexpr std::array<std::string_view, PartsHeader::numbers> examples = {
      "mass (kg)",   "x (m)",       "y (m)",       "z (m)",       "Ixx (kg*m2)",
      "Iyy (kg*m2)", "Izz (kg*m2)", "Ixy (kg*m2)", "Ixz (kg*m2)", "Iyz (kg*m2)"};
  const bool has_inertia = std::any_of(header.values.begin() + PartsHeader::moments, header.values.end(),
                                       [](const auto& column) { return column.has_value(); });
  for (std::size_t i = 0; i < (has_inertia ? PartsHeader::products : PartsHeader::moments); ++i) {
    if (!header.values[i]) refuse_missing(examples[i]);
  }
}

/// A list with no unit at all is in SI, like any bare number. One with some has lost the others.
void require_units(PartsHeader& header, Warning at_header, std::vector<Warning>& warnings) {
  const PartsColumn* with = nullptr;
  const PartsColumn* without = nullptr;
  for_each_number_column(header, [&](PartsColumn& column, std::size_t number, bool is_sigma) {
    if (is_sigma && !column.to_si && header.values[number]) column.to_si = header.values[number]->to_si;
    const PartsColumn*& first = column.to_si ? with : without;
    if (first == nullptr) first = &column;
  });
  if (without == nullptr) return;
  if (with != nullptr) {
    throw Error::input(at_header.file, at_header.place,
                       fmt::format("column {} needs a unit in brackets after its name, since column {} has one",
                                   in_quotes(without->heading), in_quotes(with->heading)));
  }
  at_header.reason = "the header gives no units, so kg, m and kg*m2 are taken; state them as in 'mass (kg)'";
  warnings.push_back(std::move(at_header));
}

}  // namespace

std::vector<std::string> plain_words(std::string_view text) {
  std::vector<std::string> words;
  bool in_word = false;
  for (const char c : lower_case(text)) {
    const bool letter = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
    if (letter && !in_word) words.emplace_back();
    if (letter) words.back() += c;
    in_word = letter;
  }
  return words;
}

std::optional<ProductSign> product_sign_named(std::string_view text) {
  const std::string key = heading_key(text);
  const bool minus = text.find('-') != std::string_view::npos || text.find("−") != std::string_view::npos;
  if (minus) return key.empty() ? std::optional(ProductSign::tensor) : std::nullopt;
  if (rank_among("tensor negative negativeintegral negativeintegrals", key)) return ProductSign::tensor;
  if (text == "+" || rank_among("integral integrals positive positiveintegral positiveintegrals", key)) {
    return ProductSign::integral;
  }
  return std::nullopt;
}

bool is_parts_header(const CsvReader& reader) {
  // A title may hold a word such as "mass", but hardly in a cell of its own beside two more such words.
  constexpr std::size_t enough = 3, most_looked_at = 1000;
  std::size_t known = 0;
  for (std::size_t i = 0; i < std::min(reader.size(), most_looked_at); ++i) {
    known += number_heading(reader.field(i)) || rank_among(name_headings, heading_key(reader.field(i))) ? 1 : 0;
  }
  return known >= enough;
}

PartsHeader read_parts_header(CsvReader& reader, std::vector<Warning>& warnings) {
  PartsHeader header{.width = reader.size()};
  const Warning at_header{reader.file(), reader.place(), ""};
  for (std::size_t i = 0; i < reader.size(); ++i) add_column(header, {i, std::string(reader.field(i))}, reader);
  require_columns(header, reader);
  if (reader.next() && is_unit_of(reader.field(header.values[PartsHeader::mass]->index), PartsHeader::mass)) {
    for_each_number_column(header, [&](PartsColumn& column, std::size_t number, bool is_sigma) {
      set_unit(column, reader.field(column.index), number, is_sigma, reader);
    });
    static_cast<void>(reader.next());
  }
  require_units(header, at_header, warnings);
  constexpr std::size_t most_named = 20;
  for (std::size_t i = 0; i < std::min(header.unused.size(), most_named); ++i) {
    warnings.push_back({at_header.file, at_header.place, "column " + in_quotes(header.unused[i]) + " is not used"});
  }
  return header;
}

}  // namespace berth::detail
