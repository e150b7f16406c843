#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/core.h>

#include <berth/environment/elements.hpp>
#include <berth/support/error.hpp>

namespace berth {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;

/// An eccentricity or a sine of the inclination below this is rounding, and has no direction to measure from.
constexpr double no_direction = 1e-14;

[[noreturn]] void refuse_orbit(const std::string& reason) { throw Error::input("", "", reason); }

void check_eccentricity(double e) {
  if (!(e >= 0 && std::isfinite(e))) refuse_orbit(fmt::format("the eccentricity {} must not be negative", e));
  if (e == 1)
    refuse_orbit("an eccentricity of 1 is a parabola, which has no semi-major axis; give position and velocity");
}

/// 1 + e cos(anomaly), which is p / r, in a form that keeps its digits at the far end of a long ellipse.
double closeness(double true_anomaly, double e) {
  const double half_cosine = std::cos(true_anomaly / 2), value = (1 - e) + 2 * e * half_cosine * half_cosine;
  if (!(value > 0)) {
    refuse_orbit(fmt::format("the true anomaly {:g} rad is beyond the asymptote, at {:g} rad for an eccentricity of {}",
                             true_anomaly, std::acos(-1 / e), e));
  }
  return value;
}

/// x - sin x, or sinh x - x, by its series where the difference would cancel.
double sine_excess(double x, bool hyperbolic) {
  if (std::abs(x) > 1) return hyperbolic ? std::sinh(x) - x : x - std::sin(x);
  double series = 1;
  for (int k = 19; k > 3; k -= 2) series = 1 + (hyperbolic ? x * x : -x * x) / (k * (k - 1)) * series;
  return x * x * x / 6 * series;
}

/// Kepler's equation, from the eccentric or the hyperbolic anomaly.
double kepler_mean(double anomaly, double e) { return std::abs(1 - e) * anomaly + e * sine_excess(anomaly, e > 1); }

/// For a mean anomaly that is not negative. The function is convex there, so Newton's method falls to the root from any
/// start above it, and has arrived when it stops falling.
double solve_kepler(double mean, double e) {
  double anomaly = e < 1 ? std::numbers::pi : std::asinh(mean / e + std::cbrt(6 * mean));
  for (int i = 0; i < 200; ++i) {
    const double half_sine = e < 1 ? std::sin(anomaly / 2) : std::sinh(anomaly / 2);
    const double next = anomaly - (kepler_mean(anomaly, e) - mean) / (std::abs(1 - e) + 2 * e * half_sine * half_sine);
    if (!(next < anomaly)) return std::isfinite(next) ? next : anomaly;
    anomaly = next;
  }
  return anomaly;
}

double in_one_turn(double angle) {
  const double wrapped = angle < 0 ? angle + full_turn : angle;
  return wrapped < full_turn ? wrapped : 0;
}

double angle_about(const Vector3d& axis, const Vector3d& from, const Vector3d& to) {
  return std::atan2(axis.dot(from.cross(to)), from.dot(to));
}

Vector3d orbit_normal(const Vector3d& position, const Vector3d& momentum) {
  if (momentum.norm() > 0) return momentum.normalized();
  const Vector3d northward = position.cross(Vector3d::UnitZ().cross(position));
  return northward.norm() > 0 ? northward.normalized() : Vector3d(-Vector3d::UnitY());
}

}  // namespace

FrameStated to_state(const Elements& elements, double mu) {
  const auto& [a, e, inclination, raan, periapsis, anomaly] = elements;
  if (!(mu > 0)) refuse_orbit("an orbit needs a central body with a positive mu");
  check_eccentricity(e);
  const double p = a * (1 - e) * (1 + e);
  if (!(p > 0)) {
    refuse_orbit(fmt::format("the semi-major axis {} m and the eccentricity {} disagree: the axis must be {}", a, e,
                             e < 1 ? "positive for an ellipse" : "negative for a hyperbola"));
  }
  // The slack lets in a half turn that was typed to four digits.
  if (!(inclination >= 0 && inclination <= std::numbers::pi + 1e-3)) {
    refuse_orbit(fmt::format("the inclination {} rad must be from 0 to pi; for degrees, write \"{} deg\"", inclination,
                             std::abs(inclination)));
  }
  const double p_over_r = closeness(anomaly, e), speed = std::sqrt(mu / p), latitude = periapsis + anomaly;
  const Vector3d node(std::cos(raan), std::sin(raan), 0);
  const Vector3d crest(-node.y() * std::cos(inclination), node.x() * std::cos(inclination), std::sin(inclination));
  const Vector3d outward = std::cos(latitude) * node + std::sin(latitude) * crest;
  const Vector3d forward = std::cos(latitude) * crest - std::sin(latitude) * node;
  FrameStated state{.position = p / p_over_r * outward,
                    .velocity = speed * (e * std::sin(anomaly) * outward + p_over_r * forward)};
  if (!state.is_finite()) refuse_orbit("these elements give no finite position and velocity");
  return state;
}

Elements to_elements(const Vector3d& position, const Vector3d& velocity, double mu) {
  const Vector3d momentum = position.cross(velocity), normal = orbit_normal(position, momentum);
  const Vector3d eccentricity = velocity.cross(momentum) / mu - position.normalized();
  const double e = eccentricity.norm(), tilt = std::hypot(normal.x(), normal.y());
  const Vector3d node = tilt > no_direction ? Vector3d(-normal.y() / tilt, normal.x() / tilt, 0) : Vector3d(1, 0, 0);
  const Vector3d periapsis = e > no_direction ? Vector3d(eccentricity / e) : node;
  const double anomaly = angle_about(normal, periapsis, position);
  return {1 / (2 / position.norm() - velocity.squaredNorm() / mu),
          e,
          std::atan2(tilt, normal.z()),
          in_one_turn(std::atan2(node.y(), node.x())),
          in_one_turn(angle_about(normal, node, periapsis)),
          e > 1 ? anomaly : in_one_turn(anomaly)};
}

double true_anomaly_from_mean(double mean_anomaly, double eccentricity) {
  const double e = eccentricity;
  check_eccentricity(e);
  if (!std::isfinite(mean_anomaly)) refuse_orbit("the mean anomaly must be finite");
  const double mean = e < 1 ? std::remainder(mean_anomaly, full_turn) : mean_anomaly;
  const double half = std::copysign(solve_kepler(std::abs(mean), e), mean) / 2;
  if (e > 1) return 2 * std::atan(std::sqrt((e + 1) / (e - 1)) * std::tanh(half));
  return 2 * std::atan2(std::sqrt(1 + e) * std::sin(half), std::sqrt(1 - e) * std::cos(half));
}

double mean_anomaly_from_true(double true_anomaly, double eccentricity) {
  const double e = eccentricity;
  check_eccentricity(e);
  const double half = std::remainder(true_anomaly, full_turn) / 2;
  if (e < 1)
    return kepler_mean(2 * std::atan2(std::sqrt(1 - e) * std::sin(half), std::sqrt(1 + e) * std::cos(half)), e);
  return kepler_mean(std::asinh(std::sqrt((e - 1) * (e + 1)) * std::sin(true_anomaly) / closeness(true_anomaly, e)), e);
}

}  // namespace berth
