// The pressure of sunlight on each tree's one constant area.
#pragma once

#include <berth/sim/detail/elements/lumped_surface.hpp>

namespace berth::detail {

class Radiation : public Element {
 public:
  Radiation(Shared& /*shared*/, Layout& layout) : force_{lumped_surfaces(layout, &BodySpec::radiation)} {}

  [[nodiscard]] Traits traits() const {
    Traits traits = traits_of(force_.surfaces);
    traits.reads_light = true;
    return traits;
  }

  void apply(Stage& stage) const { force_.apply(stage); }
  [[nodiscard]] bool add_to(Forces<double>& forces) const {
    forces.radiation = &force_;
    return true;
  }

 private:
  RadiationForce<double> force_;
};

}  // namespace berth::detail
