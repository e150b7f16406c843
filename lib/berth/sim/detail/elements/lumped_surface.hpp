// What the elements of drag and of radiation share.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include <berth/sim/detail/dynamics/element.hpp>

namespace berth::detail {

/// One for each tree of an island whose root has that key.
[[nodiscard]] inline std::vector<LumpedSurface<double>> lumped_surfaces(const Layout& layout,
                                                                        std::optional<Surface> BodySpec::*key) {
  std::vector<LumpedSurface<double>> surfaces;
  for (const Tree* tree : layout.trees()) {
    const std::optional<Surface>& spec = layout.assembly().spec(tree->root()).*key;
    if (spec) surfaces.push_back({layout.site(tree->root()), spec->coefficient * spec->area, spec->center_of_pressure});
  }
  return surfaces;
}

[[nodiscard]] inline Traits traits_of(const std::vector<LumpedSurface<double>>& surfaces) {
  const bool off_center = std::any_of(surfaces.begin(), surfaces.end(),
                                      [](const LumpedSurface<double>& surface) { return surface.center_of_pressure; });
  return {.acts = !surfaces.empty(), .oriented = off_center, .turns = off_center};
}

}  // namespace berth::detail
