#include <berth/support/detail/cosine_and_sine.hpp>
#include <berth/support/detail/lanewise.hpp>

namespace berth::detail {

std::array<double, 2> plain_half_angle(double angle_squared) {
  const HalfAngle<double> half = half_angle(angle_squared);
  return {half.cosine, half.sine_over_angle};
}

std::array<double, 2> plain_cosine_and_sine(double angle) { return {std::cos(angle), std::sin(angle)}; }

Vector3d plain_log(const Rotationd& rotation) { return rotation.log(); }

}  // namespace berth::detail
