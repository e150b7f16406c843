// The element of gravity, which acts on every island.
#pragma once

#include <berth/sim/detail/dynamics/element.hpp>

namespace berth::detail {

class Gravity : public Element {
 public:
  Gravity(Shared& /*shared*/, Layout& layout) : environment_(layout.environment()) {}

  [[nodiscard]] Traits traits() const {
    const bool turns = environment_.has_gravity_torque();
    return {.oriented = turns, .turns = turns, .external = environment_.has_planet(), .dissipates = false};
  }

  void apply(Stage& stage) const { apply_gravity(stage); }
  [[nodiscard]] bool add_to(Forces<double>& /*forces*/) const { return true; }

 private:
  const Environment& environment_;
};

}  // namespace berth::detail
