// A body's tanks, thrusters, wheels and attitude hold, and the events that command them.
#include <berth/io/scenario/detail/mechanism_sections.hpp>
#include <berth/io/scenario/detail/sections.hpp>
#include <berth/support/detail/words.hpp>

namespace berth::detail {
namespace {

template <class Read>
auto read_list(const JsonNode& owner, std::string_view key, Read read) {
  std::vector<decltype(read(owner))> all;
  if (!owner.has(key)) return all;
  for (const JsonNode& item : owner.at(key).items()) all.push_back(read(item));
  return all;
}

MassPropertiesd read_table_row(const JsonNode& row) {
  row.allow({"mass", "center_of_mass", "inertia"});
  return {row.at("mass").not_negative(dimension::mass), row.vector_or_zero("center_of_mass", dimension::length),
          row.has("inertia") ? row.at("inertia").inertia() : Matrix3d::Zero()};
}

TankSpec read_tank(const JsonNode& node) {
  node.allow({"name", "model", "propellant", "capacity", "position", "orientation", "radius", "length", "table"});
  TankSpec tank{.name = read_name(node.at("name")),
                .model = node.has("table") ? TankSpec::Model::table : TankSpec::Model::uniform,
                .propellant = node.at("propellant").not_negative(dimension::mass),
                .pose = node.pose(),
                .radius = node.quantity_or("radius", dimension::length),
                .length = node.quantity_or("length", dimension::length),
                .table = read_list(node, "table", read_table_row)};
  if (node.has("model"))
    tank.model = static_cast<TankSpec::Model>(node.at("model").choice({"uniform", "settled", "table"}));
  if (node.has("capacity")) tank.capacity = node.at("capacity").positive(dimension::mass);
  return tank;
}

Burn read_burn(const JsonNode& node) {
  node.allow({"start", "stop", "throttle"});
  return {node.quantity_or("start", dimension::time), node.quantity_or("stop", dimension::time, Burn{}.stop),
          node.quantity_or("throttle", dimension::none, Burn{}.throttle)};
}

const Posed& named_point(const JsonNode& name, const BodySpec& body) {
  if (const auto found = body.points.find(name.text()); found != body.points.end()) return found->second;
  std::vector<std::string_view> names;
  names.reserve(body.points.size());
  for (const auto& entry : body.points) names.emplace_back(entry.first);
  name.refuse("is not among the 'points' of " + in_quotes(body.name) + suggestion(name.text(), names));
}

ThrusterSpec read_thruster(const JsonNode& node, const BodySpec& body) {
  node.allow({"name", "point", "direction", "thrust", "isp", "tank", "burns"});
  ThrusterSpec thruster{.name = read_name(node.at("name")),
                        .thrust = node.at("thrust").not_negative(dimension::force),
                        .specific_impulse = node.quantity_or("isp", dimension::time),
                        .tank = node.has("tank") ? read_name(node.at("tank")) : "",
                        .burns = read_list(node, "burns", read_burn)};
  const JsonNode point = node.at("point");
  if (point.is_text()) {
    const Posed& X_SP = named_point(point, body);
    thruster.position = X_SP.position;
    thruster.direction = X_SP.orientation * Vector3d(1, 0, 0);
  } else {
    thruster.position = point.vector(dimension::length);
  }
  if (node.has("direction") || !point.is_text()) thruster.direction = node.at("direction").direction();
  return thruster;
}

WheelSpec read_wheel(const JsonNode& node) {
  node.allow({"name", "axis", "inertia", "speed", "torque", "max_torque", "max_speed"});
  return {read_name(node.at("name")),
          node.at("axis").direction(),
          node.at("inertia").positive(dimension::inertia),
          node.quantity_or("speed", dimension::rate),
          node.quantity_or("torque", dimension::torque),
          node.quantity_or("max_torque", dimension::torque, WheelSpec{}.max_torque),
          node.quantity_or("max_speed", dimension::rate, WheelSpec{}.max_speed)};
}

AttitudeHoldSpec read_attitude_hold(const JsonNode& node) {
  node.allow({"body", "frame", "attitude", "actuator", "frequency", "damping_ratio", "max_torque", "start", "stop"});
  AttitudeHoldSpec hold;
  if (node.has("frame"))
    hold.frame = static_cast<AttitudeHoldSpec::Frame>(node.at("frame").choice({"inertial", "lvlh"}));
  if (node.has("attitude")) hold.attitude = node.at("attitude").rotation();
  if (node.has("actuator"))
    hold.actuator = static_cast<AttitudeHoldSpec::Actuator>(node.at("actuator").choice({"torque", "wheels"}));
  hold.frequency = node.quantity_or("frequency", dimension::rate, hold.frequency);
  hold.damping_ratio = node.quantity_or("damping_ratio", dimension::none, hold.damping_ratio);
  hold.max_torque = node.quantity_or("max_torque", dimension::torque, hold.max_torque);
  hold.start = node.quantity_or("start", dimension::time, hold.start);
  hold.stop = node.quantity_or("stop", dimension::time, hold.stop);
  return hold;
}

}  // namespace

Equipment read_equipment(const JsonNode& node, const BodySpec& body) {
  Equipment equipment{read_list(node, "tanks", read_tank),
                      read_list(node, "thrusters", [&](const JsonNode& item) { return read_thruster(item, body); }),
                      read_list(node, "wheels", read_wheel)};
  if (const std::optional<JsonNode> hold = node.find("attitude_hold")) {
    equipment.hold = read_attitude_hold(*hold);
    hold->forbid({"body"}, "in a body's own 'attitude_hold'");
  }
  return equipment;
}

Action read_throttle(const JsonNode& node) {
  node.allow({"thruster", "value"});
  return Throttle{read_name(node.at("thruster")), node.at("value").quantity()};
}

Action read_drive_wheel(const JsonNode& node) {
  node.allow({"wheel", "torque"});
  return DriveWheel{read_name(node.at("wheel")), node.at("torque").quantity(dimension::torque)};
}

Action read_hold_attitude(const JsonNode& node) {
  const AttitudeHoldSpec hold = read_attitude_hold(node);
  return HoldAttitude{read_name(node.at("body")), hold};
}

}  // namespace berth::detail
