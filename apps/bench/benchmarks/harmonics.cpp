// The gradient of a harmonic field, against GeographicLib.
#include <cmath>
#include <random>

#include <GeographicLib/SphericalHarmonic.hpp>
#include <bench/harness.hpp>
#include <fmt/core.h>

#include <berth/environment/detail/harmonics.hpp>

namespace berth::bench::harmonics {
namespace {

using detail::VectorUnit;

/// Time does not depend on the coefficients, so they are drawn, with the sizes of the Earth's (Kaula's rule).
GravityField drawn_field(int degree) {
  const std::vector<double> zeros(GravityField::index(degree + 1, 0));
  GravityField field{"drawn", 3.986004415e14, 6378136.3, degree, zeros, zeros};
  std::mt19937_64 engine(1);
  std::normal_distribution<double> normal;
  for (int n = 2; n <= degree; ++n) {
    for (int m = 0; m <= n; ++m) {
      field.cosine[GravityField::index(n, m)] = normal(engine) * 1e-5 / (n * n);
      field.sine[GravityField::index(n, m)] = m > 0 ? normal(engine) * 1e-5 / (n * n) : 0;
    }
  }
  return field;
}

void race(int degree, VectorUnit unit, const char* unit_name, std::optional<Target> target) {
  const std::string work = fmt::format("harmonic gradient, degree {}, {}", degree, unit_name);
  if (!detail::is_available(unit)) return skip(work, "this processor lacks it");
  const GravityField field = drawn_field(degree);
  std::vector<double> cosine, sine;
  for (int m = 0; m <= degree; ++m) {
    for (int n = m; n <= degree; ++n) {
      cosine.push_back(field.cosine[GravityField::index(n, m)]);
      if (m > 0) sine.push_back(field.sine[GravityField::index(n, m)]);
    }
  }
  const GeographicLib::SphericalHarmonic peer(cosine, sine, degree, field.radius);
  const detail::Harmonics harmonics(field, field.mu, degree, degree, unit);
  const auto peers_gravity = [&](const Vector3d& r) {
    Vector3d gradient;
    peer(r.x(), r.y(), r.z(), gradient.x(), gradient.y(), gradient.z());
    return Vector3d(field.mu / field.radius * gradient);
  };
  const Vector3d start(4e6, -3e6, 4.6e6);
  require_agreement(work, (harmonics.gravity(start) - peers_gravity(start)).norm() / peers_gravity(start).norm(),
                    1e-13);

  // Each point depends on the answer before it, as in an integrator, so that calls cannot overlap.
  const int calls = 4'000'000 / (degree * degree + 50);
  const auto walk = [&](const auto& gravity) {
    Vector3d r = start;
    for (int i = 0; i < calls; ++i) r = detail::sum(r, gravity(r));
    keep(r);
  };
  const PairedTimes times = time_in_turn([&] { walk([&](const Vector3d& r) { return harmonics.gravity(r); }); },
                                         [&] { walk(peers_gravity); }, 11);
  report(work, duration_text(times.ours.median / calls), times.speedup, "× GeographicLib's speed", target);
}

void run() {
  race(8, VectorUnit::avx512, "AVX-512", at_least(4));
  race(70, VectorUnit::avx512, "AVX-512", at_least(10));
  race(200, VectorUnit::avx512, "AVX-512", at_least(10));
  race(70, VectorUnit::avx2, "AVX2", at_least(6));
  race(70, VectorUnit::baseline, "two lanes", {});
}

const Benchmark registered("harmonics", run);

}  // namespace
}  // namespace berth::bench::harmonics
