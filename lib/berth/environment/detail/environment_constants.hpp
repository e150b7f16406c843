// Which forces an environment has, and those of its numbers that hold everywhere and always.
#pragma once

#include <berth/environment/detail/air_state.hpp>
#include <berth/support/detail/members.hpp>

namespace berth::detail {

template <class Scalar>
class EnvironmentConstants {
 public:
  using Vector = Vector3<Scalar>;

  [[nodiscard]] bool has_planet() const { return has_planet_; }
  [[nodiscard]] const Scalar& mu() const { return mu_; }
  [[nodiscard]] const Vector& uniform_gravity() const { return uniform_gravity_; }
  /// Whether the centre's gravity has terms of degree 2 and up, or tides.
  [[nodiscard]] bool has_harmonics() const { return has_harmonics_; }
  [[nodiscard]] bool has_relativity() const { return has_relativity_; }
  [[nodiscard]] bool has_third_bodies() const { return has_third_bodies_; }
  [[nodiscard]] bool has_gravity_torque() const { return has_gravity_torque_; }
  /// Whether the centre alone makes the torque, as a point mass.
  [[nodiscard]] bool gravity_torque_is_point_mass() const { return gravity_torque_is_point_mass_; }
  /// The velocity that the air has from the planet's turning.
  [[nodiscard]] Vector wind(const Vector& r) const { return cross(air_rate_, r); }
  /// The temperature and the gas that JEOD's plates take in place of the air's own.
  [[nodiscard]] const AirStateOf<Scalar>& free_stream() const { return free_stream_; }

  auto members() {
    return std::tie(mu_, uniform_gravity_, air_rate_, free_stream_, has_planet_, has_harmonics_, has_third_bodies_,
                    has_relativity_, has_gravity_torque_, gravity_torque_is_point_mass_, has_wind_);
  }

 protected:
  Scalar mu_ = 0.0;
  Vector uniform_gravity_ = Vector::Zero(), air_rate_ = Vector::Zero();
  AirStateOf<Scalar> free_stream_;
  bool has_planet_ = false, has_harmonics_ = false, has_third_bodies_ = false, has_relativity_ = false;
  bool has_gravity_torque_ = false, gravity_torque_is_point_mass_ = true;
  bool has_wind_ = false;  // Over the ground.
};

}  // namespace berth::detail
