#include <algorithm>

#include <fmt/core.h>

#include <berth/environment/detail/sunlight.hpp>
#include <berth/sim/detail/elements/tree_surfaces.hpp>
#include <berth/sim/detail/quantities/probe.hpp>
#include <berth/support/detail/limits.hpp>
#include <berth/surfaces/detail/spec_checks.hpp>

namespace berth::detail {
namespace {

/// Below this, a temperature's error is not held to a share of its own size.
constexpr double least_temperature_scale = 100;

void warn_of_idle_surfaces(const BodySpec& body, const std::string& place, const Setup& setup) {
  const auto has_aero = [](const SurfaceSpec& surface) { return surface.aero.has_value(); };
  const bool meets_air = std::any_of(body.surfaces.begin(), body.surfaces.end(), has_aero);
  if (meets_air && !setup.environment.has_air()) {
    setup.warnings.push_back({"", place, "the 'environment' has no 'atmosphere', so no air pushes these surfaces"});
  }
  if (!meets_air && setup.environment.has_air() && !body.drag && body.aerodynamics.empty()) {
    setup.warnings.push_back(
        {"", place, "no surface here has 'aero', so the air does not push them; add \"aero\": {} if it should"});
  }
}

/// With too many temperatures to be implicit, the adaptive method stays stable by keeping its step under about six time
/// constants.
void check_heat_capacities(const BodySpec& body, const std::string& place, const Setup& setup) {
  if (setup.scenario.integrator.method != IntegratorSpec::Method::adaptive) return;
  std::ptrdiff_t velocities = 0;
  for (const BodySpec& one : setup.scenario.bodies) {
    velocities += 6 + std::count_if(one.surfaces.begin(), one.surfaces.end(), has_own_temperature);
  }
  if (velocities <= limits::implicit_velocities) return;
  const Vector3d sun = setup.environment.position_of(CelestialBody::sun, 0);
  const auto [rate, surface] = fastest_cooling(body.surfaces, sun.isZero(0) ? 0 : sunlight_pressure(sun, 1).norm());
  const double steps = rate * setup.scenario.duration.value_or(0) / 6;
  if (steps < 1e6) return;
  const Warning advice{"", fmt::format("{}/{}/optical/heat_capacity_per_area", place, surface),
                       fmt::format("{} lets the temperature settle in {:.2g} s, which can take {:.2g} steps; with 0, "
                                   "what is absorbed is emitted at once",
                                   body.surfaces[surface].optical.value().heat_capacity_per_area, 1 / rate, steps)};
  if (steps > limits::steps) throw Error::input("", advice.place, advice.reason);
  setup.warnings.push_back(advice);
}

}  // namespace

BodySkins::BodySkins(const Setup& setup) {
  for (std::size_t body = 0; body < setup.scenario.bodies.size(); ++body) {
    const BodySpec& spec = setup.scenario.bodies[body];
    if (spec.surfaces.empty()) continue;
    const std::string place = setup.assembly.place_of(body) + "/surfaces";
    check_surfaces(spec.surfaces, place);
    warn_of_idle_surfaces(spec, place, setup);
    by_body_.add(body, skinned_.size());
    Skinned& skinned = skinned_.emplace_back(Skinned{body, Skin(spec.surfaces, setup.scenario.shading.has_value())});
    if (skinned.skin.meets_light()) require_needs(Needs::sun, place, setup.environment);
    for (const SurfaceSpec& surface : spec.surfaces) {
      if (has_own_temperature(surface)) skinned.temperatures.push_back(surface.optical.value().temperature);
    }
    if (!skinned.temperatures.empty()) check_heat_capacities(spec, place, setup);
  }
}

std::shared_ptr<ShadowTable> BodySkins::table_for(std::size_t root, const std::vector<PlacedSkin>& skins,
                                                  double resolution) {
  std::shared_ptr<ShadowTable>& table = tables_[root];
  if (!table || table->skins() != skins) table = std::make_shared<ShadowTable>(skins, resolution);
  return table;
}

TreeSurfaces::TreeSurfaces(BodySkins& skins, std::span<const std::size_t> items, Layout& layout) {
  const std::optional<Shading>& shading = layout.assembly().scenario().shading;
  for (const std::size_t item : items) {
    auto& [body, skin, temperatures] = skins.all()[item];
    const Site at = layout.site(body);
    const Matrix3d R_LS = at.X_LS.orientation.matrix();
    pieces.push_back({at, &skin, R_LS, hidden_.size(), layout.states().size(), R_LS != Matrix3d::Identity()});
    for (double& temperature : temperatures) layout.add_state(temperature, least_temperature_scale, "temperature", "K");
    const bool in_air = skin.meets_air() && layout.environment().has_air();
    reads_density = reads_density || in_air;
    reads_gas = reads_gas || (in_air && skin.reads_gas());
    reads_light = reads_light || skin.meets_light();
    is_one_link_ = is_one_link_ && at.link == site().link;
    if (!shading) continue;
    poses_.push_back({&skin, R_LS, at.X_LS.position});
    hidden_.resize(hidden_.size() + skin.face_count());
  }
  if (!shading) return;
  if (is_one_link_ && shading->resolution > 0) {
    table_ = skins.table_for(site().tree->root(), poses_, shading->resolution);
  } else {
    caster_.reserve(poses_);
  }
}

void TreeSurfaces::shade(const Vector3d& toward) {
  if (hidden_.empty()) return;
  if (is_one_link_) return cast(in_link(pieces[0], toward), false);
  bool has_moved = false;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const Piece& piece = pieces[i];
    const Link& link = Stage::link_of(piece.site);
    const PlacedSkin pose{piece.skin, link.axes * piece.R_LS,
                          sum(link.origin, times(link.axes, piece.site.X_LS.position))};
    has_moved = std::exchange(poses_[i], pose) != pose || has_moved;
  }
  cast(toward, has_moved);
}

void TreeSurfaces::cast(const Vector3d& toward, bool has_moved) {
  if (std::exchange(cast_from_, toward) == toward && !has_moved) return;
  if (table_) return table_->blend(toward, hidden_);
  caster_.cast(poses_, toward, hidden_);
}

double TreeSurfaces::projected_area(const Assembly& assembly, std::size_t top, const Vector3d& toward) {
  shade(toward);
  double area = 0;
  for (const Piece& piece : pieces) {
    std::optional<std::size_t> above = assembly.parent(top) ? piece.site.body : top;
    while (above && *above != top) above = assembly.parent(*above);
    if (above) area += piece.skin->projected_area(piece.in_structure(in_link(piece, toward)), hidden_of(piece));
  }
  return area;
}

double TreeSurfaces::temperature(Stage& stage, std::size_t body, std::size_t surface) {
  const Piece& piece =
      *std::partition_point(pieces.begin(), pieces.end(), [&](const Piece& one) { return one.site.body < body; });
  const Vector3d light = stage.light_pressure(piece.site), toward = -light.normalized();
  shade(toward);
  return piece.skin->temperature(surface, light.norm(), piece.in_structure(in_link(piece, toward)), hidden_of(piece),
                                 piece.own(stage.states().values));
}

}  // namespace berth::detail
