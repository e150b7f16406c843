// Drag on each tree's one constant area.
#pragma once

#include <berth/sim/detail/elements/lumped_surface.hpp>

namespace berth::detail {

class Drag : public Element {
 public:
  Drag(Shared& /*shared*/, Layout& layout) : assembly_(layout.assembly()) {
    if (layout.environment().has_air()) force_.surfaces = lumped_surfaces(layout, &BodySpec::drag);
  }

  [[nodiscard]] Traits traits() const {
    Traits traits = traits_of(force_.surfaces);
    traits.reads_density = true;
    return traits;
  }

  void apply(Stage& stage) const { force_.apply(stage); }
  [[nodiscard]] bool add_to(Forces<double>& forces) const {
    forces.drag = &force_;
    return true;
  }

  [[nodiscard]] FastestRate fastest_rate(Stage& stage) const {
    FastestRate fastest;
    for (const LumpedSurface<double>& surface : force_.surfaces) {
      // The force goes as the square of the speed, so its slope is twice their ratio.
      const double resistance = DragForce<double>::resistance(stage, surface, airspeed_of(stage, surface.root));
      const double rate = 2 * resistance / surface.root.tree->local_totals().mass;
      if (rate > fastest.rate) fastest = {rate, "the drag on " + assembly_.quoted_name(surface.root.body)};
    }
    return fastest;
  }

 private:
  const Assembly& assembly_;
  DragForce<double> force_;
};

}  // namespace berth::detail
