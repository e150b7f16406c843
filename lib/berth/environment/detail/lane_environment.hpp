// The environments of the runs that share a vector.
#pragma once

#include <berth/environment/detail/environment.hpp>
#include <berth/environment/detail/point_mass.hpp>
#include <berth/support/detail/lanewise.hpp>

namespace berth::detail {

/// Its members mean what Environment's do. Each run is asked for its own fields: they come from tables that the runs
/// read at different places, and the harmonic kernel already fills a vector with the orders of one point.
template <class Scalar>
class LaneEnvironment : public EnvironmentConstants<Scalar> {
 public:
  using Vector = Vector3<Scalar>;

  [[nodiscard]] Vector harmonic_gravity(const Scalar& t, const Vector& r) const {
    return this->has_harmonics() ? ask(&Environment::harmonic_gravity, t, r) : Vector::Zero();
  }
  [[nodiscard]] Vector third_body_gravity(const Scalar& t, const Vector& r) const {
    return ask(&Environment::third_body_gravity, t, r);
  }
  [[nodiscard]] Vector relativity(const Scalar& t, const Vector& r, const Vector& v) const {
    return lane_by_lane<Scalar>(&Environment::relativity, runs_, t, r, v);
  }
  [[nodiscard]] Matrix3<Scalar> gravity_gradient(const Scalar& t, const Vector& r) const {
    return this->gravity_torque_is_point_mass() ? point_mass_gradient(this->mu(), r)
                                                : ask(&Environment::gravity_gradient, t, r);
  }
  [[nodiscard]] Scalar density(const Scalar& t, const Vector& r) const { return ask(&Environment::density, t, r); }
  [[nodiscard]] AirStateOf<Scalar> air(const Scalar& t, const Vector& r) const { return ask(&Environment::air, t, r); }
  [[nodiscard]] Vector air_velocity(const Scalar& t, const Vector& r) const {
    return this->has_wind_ ? sum(this->wind(r), ask(&Environment::wind_over_ground, t, r)) : this->wind(r);
  }
  [[nodiscard]] Vector light_pressure(const Scalar& t, const Vector& r) const {
    return ask(&Environment::light_pressure, t, r);
  }

  auto members() { return std::tuple_cat(EnvironmentConstants<Scalar>::members(), std::tie(runs_)); }

 private:
  template <class Field>
  [[nodiscard, gnu::noinline]] auto ask(Field field, const Scalar& t, const Vector& r) const {
    return lane_by_lane<Scalar>(field, runs_, t, r);
  }

  OfEachRun<Scalar, const Environment> runs_;
};

template <class Scalar>
using EnvironmentOf = std::conditional_t<is_one_lane<Scalar>, Environment, LaneEnvironment<Scalar>>;

}  // namespace berth::detail
