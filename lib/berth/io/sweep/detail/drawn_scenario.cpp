#include <algorithm>
#include <array>

#include <fmt/core.h>

#include <berth/io/scenario/detail/avionics_sections.hpp>
#include <berth/io/scenario/detail/idle_values.hpp>
#include <berth/io/scenario/detail/scenario_document.hpp>
#include <berth/io/scenario/detail/sections.hpp>
#include <berth/io/sweep/detail/drawn_document.hpp>
#include <berth/io/sweep/detail/drawn_scenario.hpp>

namespace berth::detail {
namespace {

constexpr std::array<const char*, 4> drawn_lists{"bodies", "loads", "connectors", "events"};

/// A URDF file adds bodies, and a state from a recording depends on the masses of others.
bool reaches_other_bodies(const nlohmann::json& body) {
  return body.contains("urdf") || (body.contains("state") && body["state"].contains("from"));
}

}  // namespace

DrawnScenario::DrawnScenario(const SweepPlan& plan, FileCache& cache)
    : plan_(plan), cache_(cache), source_(plan.path.string()), reads_whole_(!find_drawn_items()) {}

bool DrawnScenario::find_drawn_items() {
  if (std::any_of(plan_.document["bodies"].begin(), plan_.document["bodies"].end(), reaches_other_bodies)) return false;
  const auto may_change_shape = [](const Dispersion& dispersion) {
    return dispersion.target.numbers.empty() && dispersion.effect != Dispersion::Effect::turn;
  };
  if (std::any_of(plan_.dispersions.begin(), plan_.dispersions.end(), may_change_shape)) return false;
  for (const std::string& pointer : drawn_pointers(plan_)) {
    if (pointer == "/noise") {
      reads_noise_ = true;
      continue;
    }
    const auto* list = std::find_if(drawn_lists.begin(), drawn_lists.end(),
                                    [&](const char* name) { return pointer.starts_with(fmt::format("/{}/", name)); });
    if (list == drawn_lists.end()) return false;
    const std::size_t index = pointer.find('/', 1) + 1, key = pointer.find('/', index) + 1;
    items_[{static_cast<List>(list - drawn_lists.begin()), std::stoul(pointer.substr(index))}].insert(
        pointer.substr(key, pointer.find('/', key) - key));
  }
  return true;
}

ScenarioFile DrawnScenario::read(const nlohmann::json& document) const {
  const JsonNode root(document, source_);
  if (reads_whole_) return read_nominal_scenario(root, plan_.path, cache_);
  ReadContext context{plan_.path.parent_path(), cache_};
  ScenarioFile file{.scenario = plan_.nominal.scenario};
  Scenario& scenario = file.scenario;
  if (reads_noise_) scenario.noise = read_noise(root.at("noise"));
  for (const auto& [place, keys] : items_) {
    const auto [list, index] = place;
    const char* name = drawn_lists[static_cast<std::size_t>(list)];
    const JsonNode item(document[name][index], source_, fmt::format("/{}/{}", name, index));
    if (list == List::bodies) {
      BodySpec& body = scenario.bodies[index];
      const auto reread = [&](const std::string& key) {
        return reread_body_key(item, key, scenario.environment, context, body);
      };
      if (!std::all_of(keys.begin(), keys.end(), reread))
        body = read_body_without_links(item, scenario.environment, context);
    }
    if (list == List::loads) scenario.loads[index] = read_load(item);
    if (list == List::connectors) scenario.connectors[index] = read_connector(item);
    if (list == List::events) scenario.events[index] = read_event(item, scenario.environment);
  }
  if (!items_.empty() && items_.rbegin()->first.first == List::events) read_conditions(root.at("events"), scenario);
  warn_of_idle_values(scenario, context.warnings);
  file.warnings = std::move(context.warnings);
  return file;
}

}  // namespace berth::detail
