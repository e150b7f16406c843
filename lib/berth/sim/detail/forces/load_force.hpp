// Forces and torques that are constant in a body's axes.
#pragma once

#include <optional>
#include <vector>

#include <berth/sim/detail/dynamics/site.hpp>

namespace berth::detail {

/// In the structure frame of the site's body.
template <class Scalar>
struct PlacedLoad {
  SiteOf<Scalar> site;
  Vector3<Scalar> force, torque;
  std::optional<Vector3<Scalar>> point;  ///< With none, it acts at the centre of mass of the whole tree.

  auto members() { return std::tie(site, force, torque, point); }

  template <class S>
  void apply(S& stage) const {
    stage.push(Source::applied, site, stage.direction(site, force),
               point ? stage.point(site, *point) : stage.center(site).position, stage.direction(site, torque));
  }
};

template <class Scalar>
struct LoadForce {
  Wrench<Scalar> sum;                    ///< On a lone welded tree, about its centre of mass.
  std::vector<PlacedLoad<Scalar>> each;  ///< On any other island.

  auto members() { return std::tie(sum, each); }

  template <class S>
  void apply(S& stage) const {
    if constexpr (S::is_lone) {
      stage.push_on_lone_link(sum);
    } else {
      for (const PlacedLoad<Scalar>& load : each) load.apply(stage);
    }
  }
};

}  // namespace berth::detail
