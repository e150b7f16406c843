#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include <berth/environment/detail/body_settings.hpp>
#include <berth/environment/detail/celestial_bodies.hpp>
#include <berth/environment/detail/gravity_source.hpp>
#include <berth/environment/detail/point_mass.hpp>

namespace berth::detail {

GravitySource::GravitySource(const EnvironmentSpec& spec, CelestialBody body, double duration,
                             std::vector<Warning>& warnings)
    : body_(body), rotation_(spec, body, duration, warnings) {
  const BodySettings settings(spec, body);
  mu_ = settings.mu;
  makes_torque_ = settings.gravity_torque.has_value();
  if (const auto& [degree, order] = settings.gravity.truncation; degree >= 2) {
    harmonics_.emplace(*settings.gravity.field, mu_, degree, order.value_or(degree));
  }
  if (const auto [degree, order] = settings.gravity_torque.value_or(Truncation{}); degree >= 2) {
    gradient_.emplace(*settings.gravity.field, mu_, degree, order.value_or(degree));
  }
  if (settings.solid_tides) tide_.emplace(spec, body, rotation_, duration);
}

Matrix3d GravitySource::gradient(double t, const Vector3d& r) const {
  if (!gradient_) return point_mass_gradient(mu_, r);
  const Matrix3d& R_NP = rotation_.field_matrix(t);
  Matrix3d total = point_mass_gradient(mu_, r) + R_NP * gradient_->at(transposed_times(R_NP, r)) * R_NP.transpose();
  if (tide_) total += tide_->gradient(t, r);
  return total;
}

double GravitySource::longest_step(const Vector3d& r, const Vector3d& v) const {
  if (!harmonics_) return std::numeric_limits<double>::infinity();
  // A wave of degree n weakens as (R / r)^n. By e^-20 it is lost in the rounding of the central term.
  const double distance = r.norm(), ratio = distance / harmonics_->radius();
  double degree = harmonics_->degree();
  // The logarithm is under ratio - 1, so near the body it need not be taken.
  if ((degree - 2) * (ratio - 1) > 20) degree = std::min(degree, 2 + 20 / std::log(ratio));
  const double angular_speed = v.norm() / distance + std::abs(constants_of(body_).spin);
  // Two steps to a wave: with fewer, the error estimate of a method of order 8 is blind to it.
  return std::numbers::pi / (degree * angular_speed);
}

}  // namespace berth::detail
