#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include <berth/sim/detail/elements/thick_air.hpp>
#include <berth/sim/detail/elements/tree_surfaces.hpp>

namespace berth::detail {
namespace {

/// The mean free path times the density, in kg/m2, for hard spheres of air's mean mass and a diameter of 0.365 nm.
constexpr double free_path_by_density = 8.1e-8;

/// One whose coefficients are all the user's own holds in whatever air they were meant for.
bool needs_thin_air(const SurfaceSpec& surface) {
  if (!surface.aero) return false;
  using enum AeroMaterial::Model;
  const AeroMaterial& aero = *surface.aero;
  return aero.model == sentman || aero.model == calculated || (aero.model != diffuse && !aero.cd_specular) ||
         (aero.model != specular && !aero.cd_diffuse);
}

}  // namespace

std::optional<Warning> thick_air_warning(World& world, std::size_t root, double time) {
  TreeSurfaces* surfaces = world.island(root).elements().of<SurfaceLoads>().of_tree_with(root);
  if (surfaces == nullptr || !surfaces->reads_density || surfaces->has_met_thick_air) return std::nullopt;
  double area = 0;
  for (const TreeSurfaces::Piece& piece : surfaces->pieces) area += piece.skin->area();
  // A convex body shows a quarter of its area, on average.
  const double size = std::sqrt(area / 4);
  Tree& tree = world.tree(root, time);
  const double free_path = free_path_by_density / tree.environment().density(time, tree.center().position);
  if (!(free_path < size)) return std::nullopt;
  surfaces->has_met_thick_air = true;
  for (const TreeSurfaces::Piece& piece : surfaces->pieces) {
    const std::vector<SurfaceSpec>& specs = world.assembly().spec(piece.site.body).surfaces;
    if (std::none_of(specs.begin(), specs.end(), needs_thin_air)) continue;
    return Warning{"", world.assembly().place_of(piece.site.body) + "/surfaces",
                   fmt::format("by t = {:g} s the air's mean free path, {:.2g} m, is less than the size of the tree of "
                               "{}, {:.2g} m; the flow is not free-molecular, so the drag on these surfaces is up to "
                               "twice too large; stop the run higher, or give 'aerodynamics' in their place",
                               time, free_path, world.assembly().quoted_name(root), size)};
  }
  return std::nullopt;
}

}  // namespace berth::detail
