// What acts on every tree: the environment and the loads.
#pragma once

#include <optional>
#include <vector>

#include <berth/environment/detail/environment.hpp>
#include <berth/sim/detail/archive.hpp>
#include <berth/sim/simulation.hpp>

namespace berth::detail {

/// A Load with its names resolved.
struct AppliedLoad {
  std::size_t body = 0;
  Vector3d force = Vector3d::Zero();
  Vector3d torque = Vector3d::Zero();
  std::optional<Vector3d> point;
  double start = 0, stop = 0;

  void archive(Archive& archive) { archive(body, force, torque, point, start, stop); }
};

struct UserForce {
  std::size_t body = 0;
  ForceModel model;
};

struct Surroundings {
  Environment environment;
  IntegratorSpec integrator;
  double duration = 0;
  std::vector<AppliedLoad> loads;
  std::vector<std::size_t>
      acting;  ///< The loads that are now on, in order of their trees' roots, and then in their own.
  std::vector<UserForce> user_forces;
};

}  // namespace berth::detail
