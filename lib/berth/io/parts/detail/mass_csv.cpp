#include <cmath>

#include <berth/io/parts/detail/mass_table.hpp>
#include <berth/io/text/detail/csv.hpp>
#include <berth/io/text/detail/numbers.hpp>

namespace berth::detail {
namespace {

/// Builds the header and a row side by side, so that the two cannot differ.
class CsvRow {
 public:
  void text(const std::string& name, std::string_view value) {
    start(name);
    append_text_field(row_, value);
  }

  /// What is not known is an empty field.
  void number(const std::string& name, double value, const MassUnits::Unit& unit = {}) {
    start(unit.name.empty() ? name : name + " (" + unit.name + ")");
    if (!std::isnan(value)) append_number(row_, value / unit.size);
  }

  void vector(const std::string& prefix, const Vector3d& value, const MassUnits::Unit& unit = {}) {
    for (int i = 0; i < 3; ++i) number(prefix + "xyz"[i], value[i], unit);
  }

  void tensor(const std::string& prefix, const Matrix3d& value, const MassUnits::Unit& unit) {
    for (const auto& [i, j] : {std::pair{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}}) {
      number(prefix + "I" + "xyz"[i] + "xyz"[j], value(i, j), unit);
    }
  }

  [[nodiscard]] std::string header() const { return header_ + "\n"; }
  [[nodiscard]] std::string row() const { return row_ + "\n"; }

 private:
  void start(const std::string& name) {
    if (!header_.empty()) row_ += ',';
    header_ += header_.empty() ? name : "," + name;
  }

  std::string header_, row_;
};

void add_row_fields(CsvRow& fields, const MassRow& row, const MassUnits& units) {
  fields.text("name", row.name);
  fields.text("parent", row.parent.value_or(""));
  fields.number("own_mass", row.own.mass, units.mass);
  fields.number("composite_mass", row.composite.mass, units.mass);
  fields.vector("", row.composite.center, units.length);
  fields.tensor("", row.composite.inertia, units.inertia);
  for (int i = 0; i < 3; ++i) fields.number("I" + std::to_string(i + 1), row.principal.moments[i], units.inertia);
  for (int i = 0; i < 3; ++i) fields.vector("axis" + std::to_string(i + 1) + "_", row.principal.axes.col(i));
  fields.number("share_mass", row.mass_share);
  fields.vector("share_moment_", row.moment_shares);
  if (row.sigma) {
    fields.number("sigma_mass", row.sigma->mass, units.mass);
    fields.vector("sigma_", row.sigma->center, units.length);
    fields.tensor("sigma_", row.sigma->inertia, units.inertia);
  }
}

}  // namespace

std::string mass_csv(const std::vector<MassTable>& tables, bool as_phases, const MassUnits& units) {
  const Matrix3d unknown = Matrix3d::Constant(NAN);
  std::string text;
  for (const MassTable& table : tables) {
    for (const MassRow& row : table.rows) {
      CsvRow fields;
      if (as_phases) {
        fields.number("time", table.time, {"s"});
        fields.text("cause", table.cause);
      }
      add_row_fields(fields, row, units);
      if (const std::optional<MassRow::Tensor>& first = table.rows.front().tensor) {
        fields.tensor("about_", row.tensor ? row.tensor->inertia : unknown, units.inertia);
        if (first->sigma) fields.tensor("about_sigma_", row.tensor ? *row.tensor->sigma : unknown, units.inertia);
      }
      if (text.empty()) text = fields.header();
      text += fields.row();
    }
  }
  return text;
}

}  // namespace berth::detail
