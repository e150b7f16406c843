#include <fmt/core.h>

#include <berth/io/parts/detail/body_parts.hpp>
#include <berth/io/scenario/detail/avionics_sections.hpp>
#include <berth/io/scenario/detail/contact_sections.hpp>
#include <berth/io/scenario/detail/mechanism_sections.hpp>
#include <berth/io/scenario/detail/mode_section.hpp>
#include <berth/io/scenario/detail/sections.hpp>
#include <berth/io/scenario/detail/surface_sections.hpp>
#include <berth/support/detail/limits.hpp>

namespace berth::detail {
namespace {

std::optional<Surface> read_surface(const JsonNode& body, std::string_view key, std::string_view coefficient) {
  const std::optional<JsonNode> node = body.find(key);
  if (!node) return std::nullopt;
  node->allow({coefficient, "area", "center_of_pressure"});
  Surface surface{node->at(coefficient).not_negative(), node->at("area").not_negative(dimension::area)};
  if (const std::optional<JsonNode> center = node->find("center_of_pressure")) {
    surface.center_of_pressure = center->vector(dimension::length);
  }
  return surface;
}

void read_lumped_surfaces(const JsonNode& node, BodySpec& body) {
  body.drag = read_surface(node, "drag", "cd");
  body.radiation = read_surface(node, "radiation", "cr");
}

MassPropertiesd read_given_mass(const JsonNode& node, const Rotationd& body_axes) {
  if ((has_parts(node) || node.has("modes")) && !node.has("mass") && !node.has("center_of_mass") && !read_inertia(node))
    return {};
  const double mass = node.at("mass").not_negative(dimension::mass);
  const Vector3d center = node.vector_or_zero("center_of_mass", dimension::length);
  return read_inertia(node).value_or(InertiaSpec{}).properties(mass, center, body_axes);
}

/// A pose in the frame is the body's state.
void start_held(const JsonNode& node, const Hold& hold, ReadContext& context, BodySpec& body) {
  body.held = hold.frame;
  if (!hold.pose) return;
  const std::optional<CelestialBody> center = body.state ? body.state->center : std::nullopt;
  if (const std::optional<JsonNode> state = node.find("state")) {
    state->forbid({"from"}, "beside an 'attach' that gives the pose");
    if (state->members().size() > (center ? 1 : 0))
      context.warnings.push_back(state->warning("the body's 'attach' gives its pose, so this is not used"));
  }
  body.state = {.of = Frame::structure,
                .frame = hold.frame,
                .position = hold.pose->position,
                .attitude = hold.pose->orientation,
                .attitude_frame = hold.frame,
                .center = center};
}

BodySpec read_body(const JsonNode& node, const EnvironmentSpec& environment, ReadContext& context,
                   std::vector<BodySpec>& links) {
  node.allow({"name",
              "description",
              "mass",
              "center_of_mass",
              "body_axes",
              "inertia",
              "inertia_frame",
              "points",
              "attach",
              "state",
              "drag",
              "radiation",
              "parts",
              "grid",
              "parts_list",
              "cad",
              "urdf",
              "tanks",
              "thrusters",
              "wheels",
              "attitude_hold",
              "surfaces",
              "aerodynamics",
              "translation",
              "rotation",
              "colliders",
              "modes",
              "sensors",
              "magnetic_torquers",
              "residual_dipole",
              "reaction_control",
              "laws"});
  BodySpec body{.name = read_name(node.at("name")), .place = node.pointer()};
  if (node.has("description")) static_cast<void>(node.at("description").text());
  if (node.has("body_axes")) body.body_axes = node.at("body_axes").rotation();
  body.properties = read_given_mass(node, body.body_axes);
  const std::size_t first_link = links.size();
  read_body_parts(node, context, body, links);
  if (const std::optional<JsonNode> points = node.find("points")) {
    for (const auto& [name, point] : points->members()) {
      point.allow({"position", "orientation"});
      body.points.emplace(name, point.pose());
    }
  }
  if (const auto list = node.find("colliders"))
    read_colliders(*list, context, body, std::span(links).subspan(first_link));
  read_body_surfaces(node, context, body, std::span(links).subspan(first_link));
  if (node.has("state")) body.state = read_state(node.at("state"), environment, context);
  if (const std::optional<JsonNode> attach = node.find("attach")) {
    Action action = read_attach(*attach, body.name);
    if (const auto* hold = std::get_if<Hold>(&action)) start_held(node, *hold, context, body);
    if (auto* joined = std::get_if<Attach>(&action)) body.attach = std::move(*joined);
  }
  if (node.has("translation")) body.translates = node.at("translation").flag();
  if (node.has("rotation")) body.rotates = node.at("rotation").flag();
  read_lumped_surfaces(node, body);
  body.equipment = read_equipment(node, body, context);
  if (node.has("modes")) read_modes(node, context, body);
  body.avionics = read_avionics(node);
  return body;
}

}  // namespace

BodySpec read_body_without_links(const JsonNode& body, const EnvironmentSpec& environment, ReadContext& context) {
  std::vector<BodySpec> links;
  return read_body(body, environment, context, links);
}

bool reread_body_key(const JsonNode& node, std::string_view key, const EnvironmentSpec& environment,
                     ReadContext& context, BodySpec& body) {
  if (key == "mass" || key == "center_of_mass" || key == "inertia") {
    if (has_parts(node) || node.has("modes")) return false;
    body.properties = read_given_mass(node, body.body_axes);
  } else if (key == "state" && !body.held) {
    body.state = read_state(node.at("state"), environment, context);
  } else if (key == "drag" || key == "radiation") {
    read_lumped_surfaces(node, body);
  } else {
    return false;
  }
  return true;
}

std::vector<BodySpec> read_bodies(const JsonNode& bodies, const EnvironmentSpec& environment, ReadContext& context) {
  const std::vector<JsonNode> nodes = bodies.items();
  if (nodes.empty()) bodies.refuse("must have at least one body");
  if (nodes.size() > limits::bodies)
    bodies.fail(fmt::format("{} bodies are more than the limit of {}", nodes.size(), limits::bodies));
  std::vector<BodySpec> specs, links;
  specs.reserve(nodes.size());
  for (const JsonNode& node : nodes) specs.push_back(read_body(node, environment, context, links));
  // Last, so that the file's own bodies keep their indices.
  specs.insert(specs.end(), links.begin(), links.end());
  return specs;
}

}  // namespace berth::detail
