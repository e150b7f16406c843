#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include <berth/io/parts/detail/mass_table.hpp>
#include <berth/support/detail/words.hpp>

namespace berth::detail {
namespace {

using Cells = std::vector<std::string>;

/// Writes numbers to the same decimal place, with six digits in the largest, so that they line up and noise is zero.
class Digits {
 public:
  Digits(double largest, const MassUnits::Unit& unit = {}) : unit_(unit.size) {
    const double shown = largest / unit_;
    const int leading = shown > 0 && std::isfinite(shown) ? static_cast<int>(std::floor(std::log10(shown))) : 2;
    decimals_ = std::max(5 - leading, 0);
    is_plain_ = leading > -7 && leading < 15;
  }

  [[nodiscard]] std::string operator()(double value) const {
    if (!is_plain_) return fmt::format("{:.5e}", value / unit_);
    const std::string text = fmt::format("{:.{}f}", value / unit_, decimals_);
    return text.starts_with('-') && text.find_first_not_of("-0.") == std::string::npos ? text.substr(1) : text;
  }

  [[nodiscard]] Cells operator()(const std::string& label, const Vector3d& values) const {
    return {label, (*this)(values[0]), (*this)(values[1]), (*this)(values[2])};
  }

 private:
  double unit_;
  int decimals_;
  bool is_plain_;
};

std::size_t width_of(std::string_view text) {
  return std::count_if(text.begin(), text.end(), [](char c) { return (c & 0xc0) != 0x80; });
}

/// The first `left` columns are set to the left, and the others to the right.
std::string lined_up(const std::vector<Cells>& rows, std::size_t left) {
  std::vector<std::size_t> widths;
  for (const Cells& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]));
  }
  std::string text;
  for (const Cells& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - width_of(row[i]), ' ');
      text += (i == 0 ? "" : "  ") + (i < left ? row[i] + padding : padding + row[i]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string with_unit(std::string_view label, const MassUnits::Unit& unit) {
  return fmt::format("{} ({})", label, unit.name);
}

/// A length that sets the digits of a centre, so that a centre at 1e-17 reads as zero.
double reach_of(const MassPropertiesd& body) {
  const double gyration = body.mass > 0 ? std::sqrt(std::abs(body.inertia.trace()) / body.mass) : 0;
  return std::max(gyration, body.center.cwiseAbs().maxCoeff());
}

/// The branches to the left of a name. `continues` says, for each depth, whether more rows follow at it.
std::string branches(const MassRow& row, std::vector<bool>& continues) {
  constexpr std::size_t deepest_drawn = 24;
  continues.resize(row.depth + 1);
  continues[row.depth] = !row.is_last;
  std::string text;
  for (std::size_t depth = 1; depth < std::min(row.depth, deepest_drawn); ++depth)
    text += continues[depth] ? "│  " : "   ";
  if (row.depth > deepest_drawn) return text + fmt::format("({} deep) ", row.depth);
  return row.depth == 0 ? text : text + (row.is_last ? "└─ " : "├─ ");
}

std::string tree_text(const MassTable& table, const MassUnits& units) {
  std::vector<Cells> lines = {{"body", with_unit("own", units.mass), with_unit("total", units.mass), "share",
                               with_unit("x", units.length), with_unit("y", units.length),
                               with_unit("z", units.length)}};
  double heaviest = 0, reach = 0;
  for (const MassRow& row : table.rows) {
    heaviest = std::max(heaviest, row.composite.mass);
    if (row.depth == 0) reach = std::max(reach, reach_of(row.composite));
  }
  const Digits mass(heaviest, units.mass), length(reach, units.length);
  std::vector<bool> continues;
  for (const MassRow& row : table.rows) {
    Cells line = length(branches(row, continues) + printable(row.name), row.center_in_top);
    if (row.composite.mass == 0) line.resize(1);
    line.insert(line.begin() + 1, {row.own.mass == 0 ? "" : mass(row.own.mass), mass(row.composite.mass),
                                   fmt::format("{:.1f}%", 100 * row.mass_share)});
    lines.push_back(std::move(line));
  }
  return lined_up(lines, 1);
}

void add_matrix(std::vector<Cells>& lines, const std::string& label, const Matrix3d& matrix, const Digits& digits) {
  for (int i = 0; i < 3; ++i) lines.push_back(digits(i == 0 ? label : "", matrix.row(i)));
}

void add_further_tensor(std::vector<Cells>& lines, const MassRow::Tensor& tensor, const Digits& length,
                        const MassUnits& units) {
  const Digits inertia(tensor.inertia.cwiseAbs().maxCoeff(), units.inertia);
  lines.emplace_back();
  lines.push_back(length(with_unit("  about the point", units.length), tensor.frame.position));
  add_matrix(lines, "  in the axes (columns)", tensor.frame.orientation.matrix(), Digits(1));
  add_matrix(lines, with_unit("  inertia", units.inertia), tensor.inertia, inertia);
  if (tensor.sigma) add_matrix(lines, "    1 sigma", *tensor.sigma, inertia);
}

std::string details_text(const MassRow& row, const MassUnits& units) {
  const MassPropertiesd& whole = row.composite;
  const Digits mass(whole.mass, units.mass), length(reach_of(whole), units.length);
  const Digits inertia(whole.inertia.cwiseAbs().maxCoeff(), units.inertia);
  std::vector<Cells> lines = {{with_unit("  mass", units.mass), mass(whole.mass)}};
  if (row.sigma) lines.push_back({"    1 sigma", mass(row.sigma->mass)});
  lines.push_back(length(with_unit("  centre of mass", units.length), whole.center));
  if (row.sigma) lines.push_back(length("    1 sigma", row.sigma->center));
  add_matrix(lines, with_unit("  inertia", units.inertia), whole.inertia, inertia);
  if (row.sigma) add_matrix(lines, "    1 sigma", row.sigma->inertia, inertia);
  lines.push_back(inertia(with_unit("  principal moments", units.inertia), row.principal.moments));
  add_matrix(lines, "  principal axes (columns)", row.principal.axes, Digits(1));
  if (row.tensor) add_further_tensor(lines, *row.tensor, length, units);
  return "\n" + printable(row.name) + "\n" + lined_up(lines, 1);
}

Cells phase_line(const MassRow& row, const MassUnits& units) {
  const MassPropertiesd& whole = row.composite;
  const Matrix3d& tensor = row.tensor ? row.tensor->inertia : whole.inertia;
  const Digits inertia(tensor.cwiseAbs().maxCoeff(), units.inertia);
  Cells line = Digits(reach_of(whole), units.length)(Digits(whole.mass, units.mass)(whole.mass), whole.center);
  for (const double term : {tensor(0, 0), tensor(1, 1), tensor(2, 2), tensor(0, 1), tensor(0, 2), tensor(1, 2)}) {
    line.push_back(inertia(term));
  }
  line.insert(line.begin(), "  " + printable(row.name));
  return line;
}

/// A row for each tree, under a heading for each phase.
std::string phases_text(const std::vector<MassTable>& tables, const MassUnits& units) {
  std::vector<Cells> lines = {{"  tree", with_unit("mass", units.mass), with_unit("x", units.length),
                               with_unit("y", units.length), with_unit("z", units.length), "Ixx", "Iyy", "Izz", "Ixy",
                               "Ixz", "Iyz"}};
  std::vector<std::string> headings = {""};
  for (const MassTable& table : tables) {
    for (const MassRow& row : table.rows) {
      if (row.depth > 0) continue;
      lines.push_back(phase_line(row, units));
      headings.push_back(&row == table.rows.data() ? fmt::format("{:g} s: {}\n", table.time, table.cause) : "");
    }
  }
  const std::string columns = lined_up(lines, 1);
  std::string text;
  std::size_t start = 0;
  for (const std::string& heading : headings) {
    const std::size_t end = columns.find('\n', start) + 1;
    text += heading + columns.substr(start, end - start);
    start = end;
  }
  const bool elsewhere = !tables.front().rows.empty() && tables.front().rows.front().tensor;
  return text + fmt::format("\nInertia is in {}, {}. Ixy is minus the integral of xy dm.\n", units.inertia.name,
                            elsewhere ? "in the frame asked for" : "about the centre of mass, in body axes");
}

}  // namespace

std::string mass_text(const std::vector<MassTable>& tables, bool as_phases, const MassUnits& units) {
  if (as_phases) return phases_text(tables, units);
  std::string text = tree_text(tables.front(), units);
  for (const MassRow& row : tables.front().rows) {
    if (row.depth == 0) text += details_text(row, units);
  }
  return text +
         "\nCentres are in the structure frame of the top body. Its inertia is about the centre of mass, in its body\n"
         "axes, and Ixy is minus the integral of xy dm.\n";
}

}  // namespace berth::detail
