// The air at one place and time.
#pragma once

#include <tuple>

#include <berth/environment/air.hpp>

namespace berth::detail {

/// JEOD's free stream, which also serves an atmosphere that has no temperature or gas of its own.
inline constexpr double default_air_temperature = 1487, default_gas_constant = 287;

/// J/(mol K), as the U.S. Standard Atmosphere of 1976 and the Marshall Engineering Thermosphere have it.
inline constexpr double molar_gas_constant = 8.31432;

template <class Scalar>
struct AirStateOf {
  Scalar density = 0.0;
  Scalar temperature = default_air_temperature;
  Scalar gas_constant = default_gas_constant;

  auto members() { return std::tie(density, temperature, gas_constant); }
};

using AirState = AirStateOf<double>;

}  // namespace berth::detail
