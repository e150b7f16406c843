// Motions known in closed form, sampled as trajectories.
#pragma once

#include <cmath>
#include <functional>

#include <berth/environment/elements.hpp>
#include <berth/validation/comparison.hpp>

#include "helpers/checks.hpp"

namespace berth::test {

/// An inclined ellipse, flown by a body that precesses as it spins.
inline FrameStated orbiting_top(double time, double mu = earth_mu) {
  const FrameStated start = to_state({7e6, 0.02, 0.9, 0.3, 1.1, 0.4}, earth_mu);
  Elements orbit = to_elements(start.position, start.velocity, mu);
  const double mean_anomaly = mean_anomaly_from_true(orbit.true_anomaly, orbit.eccentricity) +
                              std::sqrt(mu / std::pow(orbit.semi_major_axis, 3)) * time;
  orbit.true_anomaly = true_anomaly_from_mean(mean_anomaly, orbit.eccentricity);
  FrameStated state = to_state(orbit, mu);
  const Vector3d precession(1e-3, -2e-3, 5e-4), spin(0, 0, 2e-3);
  state.attitude = Rotationd::exp(time * precession) * Rotationd::exp({0.3, -0.8, 0.5}) * Rotationd::exp(time * spin);
  state.rate = state.attitude.inverse() * precession + spin;
  return state;
}

inline std::vector<Trajectory> sampled(const std::function<FrameStated(double)>& motion, double every, double start = 0,
                                       double end = 6000) {
  Trajectory trajectory{"a.csv", "sat", Frame::body, {{true, true, true, true}}};
  for (int i = 0; start + i * every <= end; ++i)
    trajectory.samples.push_back({start + i * every, motion(start + i * every)});
  return {trajectory};
}

inline std::vector<Trajectory> sampled_top(double every, double start = 0, double end = 6000) {
  return sampled([](double time) { return orbiting_top(time); }, every, start, end);
}

}  // namespace berth::test
