// What changes little in a twentieth of a second, and costs the most to evaluate.
#pragma once

#include <berth/core/types.hpp>
#include <berth/environment/detail/air_state.hpp>

namespace berth::detail {

template <class Scalar>
struct SlowFieldsOf {
  AirStateOf<Scalar> air;
  /// The two add up to all of gravity but the centre's point mass.
  Vector3<Scalar> harmonic_gravity = Vector3<Scalar>::Zero(), third_body_gravity = Vector3<Scalar>::Zero();
  Vector3<Scalar> light_pressure = Vector3<Scalar>::Zero();
  Vector3<Scalar> magnetic_field = Vector3<Scalar>::Zero();  ///< No force in lanes reads it.

  auto members() { return std::tie(air, harmonic_gravity, third_body_gravity, light_pressure); }
};

using SlowFields = SlowFieldsOf<double>;

}  // namespace berth::detail
