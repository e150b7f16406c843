// Seeded random values for property tests.
#pragma once

#include <cstdint>
#include <random>

#include <berth/core/frame_state.hpp>
#include <berth/core/mass_properties.hpp>

namespace berth::test {

class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  double uniform(double least, double most) { return std::uniform_real_distribution(least, most)(engine_); }
  std::size_t index(std::size_t count) { return std::uniform_int_distribution<std::size_t>(0, count - 1)(engine_); }
  Vector3d vector(double size = 1) { return {uniform(-size, size), uniform(-size, size), uniform(-size, size)}; }
  Rotationd rotation() { return Rotationd::exp(vector(2)); }
  Posed pose(double size = 2) { return {vector(size), rotation()}; }
  FrameStated state() { return {vector(5), vector(1), rotation(), vector(0.5)}; }

  /// A turned box with three unequal sides, away from the origin.
  MassPropertiesd body() {
    const double mass = uniform(10, 200), a = uniform(0.1, 1), b = uniform(0.1, 1), c = uniform(0.1, 1);
    return MassPropertiesd{mass, Vector3d::Zero(), (mass * Vector3d(b + c, a + c, a + b)).asDiagonal()}.transformed(
        pose());
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace berth::test
