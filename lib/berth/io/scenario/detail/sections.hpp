// The readers of a scenario's sections.
#pragma once

#include <berth/io/text/detail/read_context.hpp>
#include <berth/sim/scenario.hpp>

namespace berth::detail {

[[nodiscard]] std::vector<BodySpec> read_bodies(const JsonNode& bodies, const EnvironmentSpec& environment,
                                                ReadContext& context);
/// For a body that has no "urdf".
[[nodiscard]] BodySpec read_body_without_links(const JsonNode& body, const EnvironmentSpec& environment,
                                               ReadContext& context);
/// Takes a change under one key into a body that was read before. False if other keys depend on that one.
[[nodiscard]] bool reread_body_key(const JsonNode& node, std::string_view key, const EnvironmentSpec& environment,
                                   ReadContext& context, BodySpec& body);
[[nodiscard]] StartState read_state(const JsonNode& state, const EnvironmentSpec& world, ReadContext& context);
/// The keys of a `set_state` event.
[[nodiscard]] Action read_set_state(const JsonNode& node, const EnvironmentSpec& environment);
[[nodiscard]] Load read_load(const JsonNode& load);
[[nodiscard]] Connector read_connector(const JsonNode& node);
[[nodiscard]] ControllerSpec read_controller(const JsonNode& node, ReadContext& context);
/// All but its condition.
[[nodiscard]] Event read_event(const JsonNode& event, const EnvironmentSpec& environment);
/// Gives the events their conditions. A quantity's unit can depend on all else, so this comes last.
void read_conditions(const JsonNode& events, Scenario& scenario);

/// An Attach or a Hold. A body's own `attach` has no "body" key, and gives its name as `body` instead.
[[nodiscard]] Action read_attach(const JsonNode& attach, const std::optional<std::string>& body = std::nullopt);
/// From an object's "inertia" and "inertia_frame", if it has them.
[[nodiscard]] std::optional<InertiaSpec> read_inertia(const JsonNode& owner);
/// The frame that a key names, or the inertial one if the key is left out.
[[nodiscard]] WorldFrame read_world_frame(const JsonNode& owner, std::string_view key);
/// A name, which cannot be empty.
[[nodiscard]] std::string read_name(const JsonNode& name);
/// The point's name or the position under a key, if there is one.
[[nodiscard]] Spot read_spot(const JsonNode& owner, std::string_view key);

/// What `read` makes of each item of the list under a key, which may be left out.
template <class Read>
[[nodiscard]] auto read_each(const JsonNode& owner, std::string_view key, Read read) {
  std::vector<decltype(read(owner))> values;
  if (const std::optional<JsonNode> list = owner.find(key)) {
    for (const JsonNode& item : list->items()) values.push_back(read(item));
  }
  return values;
}

}  // namespace berth::detail
