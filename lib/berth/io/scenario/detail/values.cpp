// Small values that several sections share.
#include <berth/io/scenario/detail/sections.hpp>

namespace berth::detail {

std::optional<InertiaSpec> read_inertia(const JsonNode& owner) {
  if (!owner.has("inertia")) {
    owner.forbid({"inertia_frame"}, "without 'inertia'");
    return std::nullopt;
  }
  InertiaSpec inertia{owner.at("inertia").inertia()};
  if (const std::optional<JsonNode> frame = owner.find("inertia_frame")) {
    frame->allow({"position", "orientation"});
    if (frame->has("position")) inertia.about = frame->at("position").vector(dimension::length);
    if (frame->has("orientation")) inertia.axes = frame->at("orientation").rotation();
  }
  return inertia;
}

WorldFrame read_world_frame(const JsonNode& owner, std::string_view key) {
  if (!owner.has(key)) return WorldFrame::inertial;
  return static_cast<WorldFrame>(owner.at(key).choice({"inertial", "planet_fixed", "lvlh"}));
}

std::string read_name(const JsonNode& name) {
  std::string text = name.text();
  if (text.empty()) name.refuse("must not be empty, since it is a name");
  return text;
}

Spot read_spot(const JsonNode& owner, std::string_view key) {
  const std::optional<JsonNode> spot = owner.find(key);
  if (!spot) return {};
  if (spot->is_text()) return read_name(*spot);
  return spot->vector(dimension::length);
}

}  // namespace berth::detail
