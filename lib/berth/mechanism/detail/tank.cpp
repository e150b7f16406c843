#include <algorithm>

#include <berth/mechanism/detail/tank.hpp>

namespace berth::detail {
namespace {

/// A cylinder along z, with its centre at `height`.
MassPropertiesd propellant_column(double mass, double radius, double length, double height) {
  const double across = mass * (radius * radius / 4 + length * length / 12);
  return {mass, {0, 0, height}, Vector3d(across, across, mass * radius * radius / 2).asDiagonal()};
}

MassPropertiesd uniform_propellant(const TankSpec& tank, double mass) {
  if (tank.length > 0) return propellant_column(mass, tank.radius, tank.length, 0);
  return {mass, Vector3d::Zero(), 0.4 * mass * tank.radius * tank.radius * Matrix3d::Identity()};
}

double settled_depth(const TankSpec& tank, double mass) { return mass > 0 ? tank.length * mass / *tank.capacity : 0; }

/// The change in a table's centre and inertia for each kilogram, below a row.
MassPropertiesd table_slope(const TankSpec& tank, std::size_t row) {
  const MassPropertiesd &below = tank.table[row - 1], &above = tank.table[row];
  const double span = above.mass - below.mass;
  return {1, (above.center - below.center) / span, (above.inertia - below.inertia) / span};
}

MassPropertiesd tabulated(const TankSpec& tank, double mass, std::size_t row) {
  const MassPropertiesd &below = tank.table[row - 1], slope = table_slope(tank, row);
  return {mass, below.center + (mass - below.mass) * slope.center, below.inertia + (mass - below.mass) * slope.inertia};
}

}  // namespace

std::size_t row_above(const TankSpec& tank, double mass) {
  if (tank.model != TankSpec::Model::table) return 0;
  const auto row = std::partition_point(tank.table.begin() + 1, tank.table.end() - 1,
                                        [&](const MassPropertiesd& entry) { return entry.mass < mass; });
  return static_cast<std::size_t>(row - tank.table.begin());
}

MassPropertiesd propellant_in_tank(const TankSpec& tank, double mass) {
  if (tank.model == TankSpec::Model::uniform) return uniform_propellant(tank, mass);
  if (tank.model == TankSpec::Model::table) return tabulated(tank, mass, row_above(tank, mass));
  const double depth = settled_depth(tank, mass);
  return propellant_column(mass, tank.radius, depth, (depth - tank.length) / 2);
}

MassPropertiesd leaving_tank(const TankSpec& tank, double mass, std::size_t row) {
  if (tank.model == TankSpec::Model::uniform) return uniform_propellant(tank, 1);
  if (tank.model == TankSpec::Model::settled) {
    return propellant_column(1, tank.radius, 0, settled_depth(tank, mass) - tank.length / 2);
  }
  const MassPropertiesd slope = table_slope(tank, row);
  const Vector3d shift = mass * slope.center;
  return {1, tabulated(tank, mass, row).center + shift, slope.inertia - point_inertia(1.0, shift)};
}

MassPropertiesd with_tank(const MassPropertiesd& body, const TankSpec& tank, double mass) {
  return mass > 0 ? body + propellant_in_tank(tank, mass).transformed(tank.pose) : body;
}

MassPropertiesd with_propellant(const MassPropertiesd& dry, const std::vector<TankSpec>& tanks) {
  MassPropertiesd wet = dry;
  for (const TankSpec& tank : tanks) wet = with_tank(wet, tank, tank.propellant);
  return wet;
}

}  // namespace berth::detail
