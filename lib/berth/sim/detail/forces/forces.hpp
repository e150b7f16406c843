// The forces that are written for any scalar and any stage, and so also act in the lanes of a sweep.
#pragma once

#include <berth/sim/detail/forces/connector_force.hpp>
#include <berth/sim/detail/forces/gravity_force.hpp>
#include <berth/sim/detail/forces/load_force.hpp>
#include <berth/sim/detail/forces/lumped_forces.hpp>
#include <berth/sim/detail/forces/surface_force.hpp>

namespace berth::detail {

/// Gravity, and whichever of these act on an island. Each belongs to an element, which keeps it up to date.
template <class Scalar>
struct Forces {
  Held<Scalar, DragForce<Scalar>> drag{};
  Held<Scalar, RadiationForce<Scalar>> radiation{};
  Held<Scalar, SurfaceForce<Scalar>> surfaces{};
  Held<Scalar, LoadForce<Scalar>> loads{};
  Held<Scalar, ConnectorForce<Scalar>> connectors{};

  auto members() { return std::tie(drag, radiation, surfaces, loads, connectors); }

  [[nodiscard]] bool has_only_loads() const { return !drag && !radiation && !surfaces && !connectors; }

  template <class S>
  void apply(S& stage) const {
    apply_gravity(stage);
    if (drag) drag->apply(stage);
    if (radiation) radiation->apply(stage);
    if (surfaces) surfaces->apply(stage);
    if (loads) loads->apply(stage);
    if constexpr (!S::is_lone) {
      if (connectors) connectors->apply(stage);
    }
  }
};

}  // namespace berth::detail
