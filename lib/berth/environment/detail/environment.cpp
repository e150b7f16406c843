#include <limits>

#include <berth/environment/detail/environment.hpp>
#include <berth/environment/detail/point_mass.hpp>

namespace berth::detail {

struct Environment::Models {
  std::vector<Warning> warnings;
};

Environment::Environment(const EnvironmentSpec& spec, double)
    : uniform_gravity_(spec.uniform_gravity), models_(std::make_unique<Models>()) {
  if (spec.gravity.truncation.degree > 0 || !spec.third_bodies.empty() || spec.atmosphere.index() != 0) {
    throw Error::input("", "/environment", "only a point mass is supported");
  }
  if (!spec.central_body) return;
  mu_ = spec.gravity.mu.value_or(3.986004415e14);
  ellipsoid_ = {6378137, 1 / 298.257223563};
  has_gravity_torque_ = spec.gravity_torque.has_value();
}
Environment::Environment(const Environment& other)
    : mu_(other.mu_),
      ellipsoid_(other.ellipsoid_),
      uniform_gravity_(other.uniform_gravity_),
      has_gravity_torque_(other.has_gravity_torque_),
      models_(std::make_unique<Models>()) {}
Environment::Environment(Environment&& other) noexcept = default;
Environment& Environment::operator=(const Environment& other) { return *this = Environment(other); }
Environment& Environment::operator=(Environment&& other) noexcept = default;
Environment::~Environment() = default;
void Environment::require_sun() { throw Error::input("", "/environment", "only a point mass is supported"); }
void Environment::require_planet_frame() {}
const std::vector<Warning>& Environment::warnings() const { return models_->warnings; }
Vector3d Environment::harmonic_gravity(double, const Vector3d&) const { return Vector3d::Zero(); }
Vector3d Environment::third_body_gravity(double, const Vector3d&) const { return Vector3d::Zero(); }
Vector3d Environment::gravity(double, const Vector3d& r) const {
  return has_planet() ? point_mass_gravity(mu_, r) : uniform_gravity_;
}
Matrix3d Environment::gravity_gradient(double, const Vector3d& r) const {
  return has_gravity_torque_ ? point_mass_gradient(mu_, r) : Matrix3d::Zero();
}
double Environment::density(double, const Vector3d&) const { return 0; }
Vector3d Environment::light_pressure(double, const Vector3d&) const { return Vector3d::Zero(); }
double Environment::lit_fraction(double, const Vector3d&) const { return 1; }
double Environment::shadow_margin(double, const Vector3d&) const { return 1; }
FrameStated Environment::planet_frame(double t) const {
  const Vector3d rate(0, 0, 7.292115146706388e-5);
  return {.attitude = Rotationd::exp(t * rate), .rate = rate};
}
Geodetic Environment::geodetic(double t, const Vector3d& r) const {
  return ellipsoid_.to_geodetic(planet_frame(t).attitude.inverse() * r);
}
double Environment::height(double, const Vector3d& r) const { return ellipsoid_.to_geodetic(r).height; }
double Environment::longest_step(const Vector3d&, const Vector3d&) const {
  return std::numeric_limits<double>::infinity();
}
Environment::Switches Environment::switches(double, const Vector3d&, bool, bool) const { return {1, 1, 1, 1, 1, 1}; }
double Environment::next_break(double) const { return std::numeric_limits<double>::infinity(); }

}  // namespace berth::detail
