#include <berth/sim/reports.hpp>

namespace berth {

Totals& Totals::operator+=(const Totals& other) {
  if (mass == 0) return *this = other;
  // Only differences enter, so nothing is lost at orbital distance and speed.
  const double share = other.mass / (mass + other.mass), reduced_mass = mass * share;
  const Vector3d separation = other.center - center, closing = other.velocity - velocity;
  angular_momentum += other.angular_momentum + reduced_mass * separation.cross(closing);
  internal_energy += other.internal_energy + reduced_mass * closing.squaredNorm() / 2;
  center += share * separation;
  velocity += share * closing;
  mass += other.mass;
  return *this;
}

}  // namespace berth
