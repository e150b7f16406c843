#include <berth/io/environment/detail/environment_section.hpp>

namespace berth::detail {

EnvironmentSpec read_environment(const JsonNode& scenario, ReadContext&) {
  EnvironmentSpec spec;
  if (const auto epoch = scenario.find("epoch")) spec.epoch = Epoch::parse(epoch->text());
  const auto node = scenario.find("environment");
  if (!node) return spec;
  node->allow({"central_body", "gravity", "earth_orientation", "gravity_torque", "uniform_gravity"});
  spec.uniform_gravity = node->vector_or_zero("uniform_gravity", dimension::acceleration);
  if (node->has("central_body")) spec.central_body = CelestialBody::earth;
  if (node->has("gravity_torque")) spec.gravity_torque = Truncation{};
  if (const auto gravity = node->find("gravity")) {
    spec.gravity.mu = gravity->quantity_or("mu", dimension::gravitational_parameter, 3.98600436e14);
    spec.gravity.truncation.degree = static_cast<int>(gravity->quantity_or("degree", dimension::none));
  }
  return spec;
}

}  // namespace berth::detail
