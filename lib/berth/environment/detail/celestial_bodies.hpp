// The constants of the Sun, the Earth, the Moon and Mars.
#pragma once

#include <array>
#include <numbers>
#include <string_view>

#include <berth/environment/environment_spec.hpp>
#include <berth/environment/frames.hpp>

namespace berth::detail {

inline constexpr double radians_per_degree = std::numbers::pi / 180;

struct BodyConstants {
  std::string_view name;  ///< As a scenario writes it.
  int naif_number;
  double mu;
  Ellipsoid figure;
  double spin;  ///< rad/s
};

/// In the order of CelestialBody. The Earth's values, and the mu of the Moon and the Sun, are JEOD's. The other figures
/// and spins are the IAU's of 2009. The Sun's radius is the one that JEOD's shadow uses.
inline constexpr std::array<BodyConstants, 4> celestial_bodies{{
    {"earth", 399, 3.986004415e14, {6378137, 1 / 298.257223563}, 7.292115146706388e-5},
    {"moon", 301, 4.902801076e12, {1737400, 0}, 13.17635815 * radians_per_degree / 86400},
    {"mars", 499, 4.282837e13, {3396190, 1 - 3376200.0 / 3396190}, 350.89198226 * radians_per_degree / 86400},
    {"sun", 10, 1.32712440e20, {6.98e8, 0}, 14.1844 * radians_per_degree / 86400},
}};

[[nodiscard]] constexpr const BodyConstants& constants_of(CelestialBody body) {
  return celestial_bodies[static_cast<std::size_t>(body)];
}

}  // namespace berth::detail
