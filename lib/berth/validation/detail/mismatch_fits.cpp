#include <algorithm>
#include <cmath>

#include <berth/environment/elements.hpp>
#include <berth/validation/detail/interpolation.hpp>
#include <berth/validation/detail/mismatch_fits.hpp>

namespace berth::detail {
namespace {

std::optional<double> median_of(std::vector<double> values) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  if (values.empty()) return std::nullopt;
  const auto middle = values.begin() + static_cast<std::ptrdiff_t>(values.size() / 2);
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

Vector3d change_in(StatePart part, const FrameStated& from, const FrameStated& to) {
  if (part == StatePart::position) return to.position - from.position;
  if (part == StatePart::velocity) return to.velocity - from.velocity;
  return part == StatePart::attitude ? (from.attitude.inverse() * to.attitude).log() : Vector3d(to.rate - from.rate);
}

/// The shift that would put one pair right if the motion were steady, beyond the shift so far.
std::optional<double> further_shift(const Trajectory& ours, const StatePair& pair, StatePart part, double shift,
                                    double nudge) {
  const auto here = interpolate(ours, pair.time + shift), next = interpolate(ours, pair.time + shift + nudge);
  if (!here || !next) return std::nullopt;
  const Vector3d change = change_in(part, here->state, next->state);
  return nudge * change.dot(change_in(part, here->state, pair.reference)) / change.squaredNorm();
}

/// On a Kepler orbit the velocity changes by mu / |h| times the change in the along-track direction, however far apart
/// the two states are.
double mu_between(const FrameStated& a, const FrameStated& b) {
  const Vector3d momentum = a.position.cross(a.velocity);
  const Vector3d turn = momentum.normalized().cross(b.position.normalized() - a.position.normalized());
  return momentum.norm() * turn.dot(b.velocity - a.velocity) / turn.squaredNorm();
}

FrameStated kepler_state(const FrameStated& start, double mu, double time) {
  Elements orbit = to_elements(start.position, start.velocity, mu);
  const double mean_motion = std::sqrt(mu / std::pow(std::abs(orbit.semi_major_axis), 3));
  const double mean_anomaly = mean_anomaly_from_true(orbit.true_anomaly, orbit.eccentricity) + mean_motion * time;
  orbit.true_anomaly = true_anomaly_from_mean(mean_anomaly, orbit.eccentricity);
  return to_state(orbit, mu);
}

/// What is left of each pair's error in position once that between two Kepler orbits from the first pair is taken off.
/// Both errors are in orbital axes, so the forces that a Kepler orbit lacks nearly cancel.
Eigen::VectorXd mu_residuals(const std::vector<StatePair>& pairs, double mu, double fraction) {
  Eigen::VectorXd residuals(3 * pairs.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const StatePair& pair = pairs[i];
    const FrameStated ours = kepler_state(pairs[0].ours, mu, pair.time - pairs[0].time);
    const FrameStated theirs = kepler_state(pairs[0].reference, mu * (1 + fraction), pair.time - pairs[0].time);
    residuals.segment<3>(static_cast<Eigen::Index>(3 * i)) =
        in_orbital_axes(pair.reference.position - pair.ours.position, pair.ours) -
        in_orbital_axes(theirs.position - ours.position, ours);
  }
  return residuals;
}

std::optional<MuFit> fit_mu_on_kepler_orbit(const std::vector<StatePair>& pairs, double mu) {
  constexpr double nudge = 1e-8;  // It moves a low orbit by metres: far above rounding, and still linear.
  const Eigen::VectorXd unexplained = mu_residuals(pairs, mu, 0);
  Eigen::VectorXd residuals = unexplained;
  double fraction = 0;
  for (int pass = 0; pass < 4; ++pass) {
    const Eigen::VectorXd slope = (mu_residuals(pairs, mu, fraction + nudge) - residuals) / nudge;
    fraction -= slope.dot(residuals) / slope.squaredNorm();
    if (!(std::abs(fraction) < 0.5)) return std::nullopt;
    residuals = mu_residuals(pairs, mu, fraction);
  }
  double squared_error = 0;
  for (const StatePair& pair : pairs) squared_error += (pair.reference.position - pair.ours.position).squaredNorm();
  // A wrong drag, the nearest look-alike, leaves a quarter of the error. The Earth's oblateness leaves under 1/50.
  const bool fits = residuals.norm() < std::min(unexplained.norm(), std::sqrt(squared_error)) / 20;
  return fits ? std::optional(MuFit{mu, fraction}) : std::nullopt;
}

}  // namespace

std::optional<double> fit_time_shift(const Trajectory& ours, const std::vector<StatePair>& pairs, StatePart part) {
  const double nudge = sample_spacing(ours) / 1000;
  if (!std::isfinite(nudge)) return std::nullopt;
  double shift = 0;
  for (int pass = 0; pass < 8; ++pass) {
    std::vector<double> corrections;
    for (const StatePair& pair : pairs) {
      if (const auto more = further_shift(ours, pair, part, shift, nudge)) corrections.push_back(*more);
    }
    const std::optional<double> correction = median_of(std::move(corrections));
    if (!correction) return std::nullopt;
    shift += *correction;
  }
  return shift;
}

std::optional<MuFit> fit_mu(const std::vector<StatePair>& pairs) {
  std::vector<double> estimates;
  for (std::size_t i = 1; i < pairs.size(); ++i) estimates.push_back(mu_between(pairs[i - 1].ours, pairs[i].ours));
  const std::optional<double> our_mu = median_of(std::move(estimates));
  if (!our_mu || *our_mu <= 0) return std::nullopt;
  try {
    return fit_mu_on_kepler_orbit(pairs, *our_mu);
  } catch (const Error&) {
    return std::nullopt;  // The motion is no orbit.
  }
}

}  // namespace berth::detail
