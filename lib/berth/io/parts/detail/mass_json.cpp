#include <algorithm>

#include <nlohmann/json.hpp>

#include <berth/io/parts/detail/mass_table.hpp>

namespace berth::detail {
namespace {

using Json = nlohmann::json;

/// Adding zero turns -0 into 0.
Json json_of(const Vector3d& vector) { return {vector[0] + 0.0, vector[1] + 0.0, vector[2] + 0.0}; }

Json rows_json(const Matrix3d& matrix) {
  return {json_of(matrix.row(0)), json_of(matrix.row(1)), json_of(matrix.row(2))};
}

Json properties_json(const MassPropertiesd& properties, const MassUnits& units) {
  Json object;
  object["mass"] = properties.mass / units.mass.size;
  object["center_of_mass"] = json_of(properties.center / units.length.size);
  object["inertia"] = rows_json(properties.inertia / units.inertia.size);
  return object;
}

void add_pose(Json& object, const Posed& pose, const MassUnits& units) {
  object["position"] = json_of(pose.position / units.length.size);
  object["orientation"]["matrix"] = rows_json(pose.orientation.matrix());
}

Json row_json(const MassRow& row, const MassUnits& units) {
  Json body;
  body["name"] = row.name;
  body["parent"] = row.parent ? Json(*row.parent) : Json();
  if (row.parent) add_pose(body["in_parent"], row.pose_in_parent, units);
  body["own"] = properties_json(row.own, units);
  Json& composite = body["composite"] = properties_json(row.composite, units);
  composite["principal_moments"] = json_of(row.principal.moments / units.inertia.size);
  composite["principal_axes"] = rows_json(row.principal.axes);
  if (row.sigma) composite["sigma"] = properties_json({row.sigma->mass, row.sigma->center, row.sigma->inertia}, units);
  body["share"]["mass"] = row.mass_share;
  body["share"]["moments"] = json_of(row.moment_shares);
  if (row.tensor) {
    Json& about = body["about"];
    add_pose(about, row.tensor->frame, units);
    about["inertia"] = rows_json(row.tensor->inertia / units.inertia.size);
    if (row.tensor->sigma) about["sigma"] = rows_json(*row.tensor->sigma / units.inertia.size);
  }
  return body;
}

std::string one_line(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

/// A body to a line, in the order in which they were given.
std::string table_members(const MassTable& table, const MassUnits& units) {
  std::vector<std::pair<std::size_t, const MassRow*>> given;
  given.reserve(table.rows.size());
  for (const MassRow& row : table.rows) given.emplace_back(row.index, &row);
  std::sort(given.begin(), given.end());
  std::string text = "\"time\": " + one_line(table.time) + ", \"bodies\": [";
  for (const auto& [index, row] : given)
    text += (text.ends_with('[') ? "\n  " : ",\n  ") + one_line(row_json(*row, units));
  return text + "\n]";
}

}  // namespace

std::string mass_json(const std::vector<MassTable>& tables, bool as_phases, const MassUnits& units) {
  Json names;
  names["mass"] = units.mass.name;
  names["length"] = units.length.name;
  names["inertia"] = units.inertia.name;
  std::string text = "{\"units\": " + one_line(names) + ", ";
  if (!as_phases) return text + table_members(tables.front(), units) + "}\n";
  text += "\"phases\": [";
  for (const MassTable& table : tables) {
    text += text.ends_with('[') ? "{" : ", {";
    text += "\"cause\": " + one_line(table.cause) + ", " + table_members(table, units) + "}";
  }
  return text + "]}\n";
}

}  // namespace berth::detail
