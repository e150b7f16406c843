#include <fmt/core.h>

#include <berth/io/logs/detail/column_map.hpp>

namespace berth::detail {
namespace {

std::vector<std::string> indexed(const std::string& name) { return {name + "[0]", name + "[1]", name + "[2]"}; }

/// Names alone, or {"columns": names, "unit": ...}. One name need not be in an array.
ColumnMap::Group read_group(const JsonNode& node, std::size_t count, const Dimension& of) {
  ColumnMap::Group group;
  const JsonNode names = node.is_object() ? node.at("columns") : node;
  for (const JsonNode& name : names.is_array() ? names.items() : std::vector{names}) group.names.push_back(name.text());
  if (group.names.size() != count) names.refuse(fmt::format("must name {} column{}", count, count == 1 ? "" : "s"));
  if (const auto unit = node.is_object() ? node.find("unit") : std::nullopt) {
    group.unit = unit->text();
    try {
      static_cast<void>(si_factor(group.unit, of));
    } catch (const UnitError& error) {
      unit->fail(error.what());
    }
  }
  return group;
}

}  // namespace

ColumnMap berth_columns() {
  return {.time = {{"time"}},
          .position = {{"x", "y", "z"}},
          .velocity = {{"vx", "vy", "vz"}},
          .rate = {{"wx", "wy", "wz"}},
          .quaternion = {{"qw", "qx", "qy", "qz"}}};
}

std::string_view jeod_name_of(Frame frame) {
  return frame == Frame::body ? "core_body" : frame == Frame::composite ? "composite_body" : "structure";
}

ColumnMap jeod_columns(std::string_view vehicle, Frame frame) {
  const std::string state = fmt::format("{}.{}.state.", vehicle, jeod_name_of(frame));
  ColumnMap map{.time = {{std::string(trick_time_name)}},
                .position = {indexed(state + "trans.position")},
                .velocity = {indexed(state + "trans.velocity")},
                .rate = {indexed(state + "rot.ang_vel_this")},
                .quaternion = {indexed(state + "rot.Q_parent_this.vector")},
                .inverse = true};
  map.quaternion.names.insert(map.quaternion.names.begin(), state + "rot.Q_parent_this.scalar");
  for (const std::string& row : indexed(state + "rot.T_parent_this")) {
    for (std::string& name : indexed(row)) map.matrix.names.push_back(std::move(name));
  }
  return map;
}

std::shared_ptr<const ColumnMap> read_column_map(const JsonNode& node) {
  node.allow({"time", "position", "velocity", "quaternion", "matrix", "euler", "sequence", "inverse", "rate"});
  const auto group = [&](std::string_view key, std::size_t count, const Dimension& of) {
    const std::optional<JsonNode> entry = node.find(key);
    if (entry && entry->is_object()) entry->allow({"columns", "unit"});
    return entry ? read_group(*entry, count, of) : ColumnMap::Group{};
  };
  ColumnMap map{group("time", 1, dimension::time),       group("position", 3, dimension::length),
                group("velocity", 3, dimension::speed),  group("rate", 3, dimension::rate),
                group("quaternion", 4, dimension::none), group("matrix", 9, dimension::none),
                group("euler", 3, dimension::angle)};
  if (map.time.names.empty()) map.time = berth_columns().time;

  const std::string_view attitude = node.at_most_one_of({"quaternion", "matrix", "euler"});
  if (attitude == "euler") {
    const JsonNode::Keys sequences(euler_names.begin(), euler_names.end());
    map.sequence = static_cast<EulerSequence>(node.at("sequence").choice(sequences));
  } else {
    node.forbid({"sequence"}, "without 'euler'");
  }
  if (attitude.empty()) node.forbid({"inverse"}, "without an attitude");
  if (const auto inverse = node.find("inverse")) map.inverse = inverse->flag();
  if (attitude.empty() && !node.has("position") && !node.has("velocity") && !node.has("rate")) {
    node.fail("the column map names no position, velocity, attitude or rate");
  }
  return std::make_shared<const ColumnMap>(std::move(map));
}

}  // namespace berth::detail
