// How propellant lies in a tank.
#pragma once

#include <berth/mechanism/specs.hpp>

namespace berth::detail {

/// The propellant when `mass` of it is left, in the tank's frame. A settled tank must have its capacity.
[[nodiscard]] MassPropertiesd propellant_in_tank(const TankSpec& tank, double mass);

/// The next kilogram to leave: the derivative by mass of the propellant's mass and its first and second moments.
/// A table's slope jumps at its rows, so `row` names the upper row of the span to use.
[[nodiscard]] MassPropertiesd leaving_tank(const TankSpec& tank, double mass, std::size_t row);

/// The first row of a table, past the first, whose mass is at least `mass`.
[[nodiscard]] std::size_t row_above(const TankSpec& tank, double mass);

/// A body with `mass` of propellant added in a tank, in its structure frame.
[[nodiscard]] MassPropertiesd with_tank(const MassPropertiesd& body, const TankSpec& tank, double mass);

/// A body's own mass and the propellant that its tanks hold, in its structure frame.
[[nodiscard]] MassPropertiesd with_propellant(const MassPropertiesd& dry, const std::vector<TankSpec>& tanks);

}  // namespace berth::detail
