#include <algorithm>

#include <fmt/core.h>

#include <berth/environment/detail/sunlight.hpp>
#include <berth/sim/detail/elements/surface_loads.hpp>
#include <berth/sim/detail/elements/tree_surfaces.hpp>
#include <berth/sim/detail/quantities/air_and_sun.hpp>
#include <berth/surfaces/detail/spec_checks.hpp>

namespace berth::detail {

SurfaceLoads::Shared::Shared(const Setup& setup) : Element::Shared(setup) {
  const Scenario& scenario = setup.scenario;
  if (scenario.shading) check_shading(*scenario.shading, "/shading");
  const auto has_surfaces = [](const BodySpec& body) { return !body.surfaces.empty(); };
  if (std::any_of(scenario.bodies.begin(), scenario.bodies.end(), has_surfaces)) {
    skins_ = std::make_shared<BodySkins>(setup);
  } else if (scenario.shading) {
    setup.warnings.push_back({"", "/shading", "no body has 'surfaces', so nothing is shaded"});
  }
}

void SurfaceLoads::Shared::fields(Fields& field) {
  if (!skins_) return;
  field.each("surface temperatures", skins_->all(), [](Archive& archive, BodySkins::Skinned& skinned) {
    for (double& temperature : skinned.temperatures) archive(temperature);
  });
}

void SurfaceLoads::declare(const Scenario& scenario, Catalog& catalog) { declare_air_and_sun(scenario, catalog); }

SurfaceLoads::SurfaceLoads(Shared& shared, Layout& layout)
    : assembly_(layout.assembly()), environment_(layout.environment()) {
  if (!shared.skins_) return;
  for (const Tree* tree : layout.trees()) {
    std::vector<std::size_t> items;
    shared.skins_->by_body().append_in_tree(assembly_, tree->root(), items);
    if (items.empty()) continue;
    std::sort(items.begin(), items.end());
    const Traits own =
        force_.trees.emplace_back(std::make_shared<TreeSurfaces>(*shared.skins_, items, layout))->traits();
    if (own.acts) traits_.add(own);
  }
}

void SurfaceLoads::apply(Stage& stage) const { force_.apply(stage); }

FastestRate SurfaceLoads::fastest_rate(Stage& stage) const {
  FastestRate fastest;
  for (const std::shared_ptr<TreeSurfaces>& tree : force_.trees) {
    for (const TreeSurfaces::Piece& piece : tree->pieces) {
      if (piece.skin->temperature_count() == 0) continue;
      const Vector3d from_sun = stage.origin().position - environment_.position_of(CelestialBody::sun, stage.time());
      const std::vector<SurfaceSpec>& surfaces = assembly_.spec(piece.site.body).surfaces;
      const auto [rate, surface] = fastest_cooling(surfaces, sunlight_pressure(from_sun, 1).norm());
      if (!(rate > fastest.rate)) continue;
      fastest = {rate,
                 fmt::format("the small heat capacity of '{}' on {}", surface_label(surfaces, surface),
                             assembly_.quoted_name(piece.site.body)),
                 true};
    }
  }
  return fastest;
}

TreeSurfaces* SurfaceLoads::of_tree_with(std::size_t body) const {
  for (const std::shared_ptr<TreeSurfaces>& surfaces : force_.trees) {
    if (surfaces->site().tree->root() == assembly_.root(body)) return surfaces.get();
  }
  return nullptr;
}

}  // namespace berth::detail
