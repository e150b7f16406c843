#include <helpers/checks.hpp>
#include <helpers/random.hpp>

#include <berth/environment/detail/body_path.hpp>
#include <berth/environment/detail/environment.hpp>
#include <berth/environment/detail/sunlight.hpp>

namespace berth::test {
namespace {

detail::Shadow shadow_at(double x, double y) { return {{1.495978707e11, 0, 0}, {x, y, 0}, 6378137}; }

}  // namespace

TEST_CASE("the shadow and the pressure of light are JEOD's") {
  CHECK(std::abs(shadow_at(-3e6, 6391000).lit_fraction() - 0.98329271) < 1e-8);
  CHECK(std::abs(shadow_at(-3e6, 6378000).lit_fraction() - 0.48828796) < 1e-8);
  CHECK(std::abs(shadow_at(-3e6, 6370000).lit_fraction() - 0.14912073) < 1e-8);
  CHECK(std::abs(shadow_at(-2e9, 1e6).lit_fraction() - 0.52026330) < 1e-8);
  CHECK(std::abs(shadow_at(-2e9, 8e6).lit_fraction() - 0.73416287) < 1e-8);
  CHECK(shadow_at(-7e6, 0).lit_fraction() == 0);
  CHECK(shadow_at(7e6, 0).lit_fraction() == 1);
  CHECK(std::abs(13 * shadow_at(-3e6, 6378000).pressure().norm() - 2.8812373e-5) < 1e-12);
  CHECK(gap(shadow_at(1, 7e6).pressure(), Vector3d(-4.53918e-6, 2.124e-10, 0)) < 1e-11);
}

TEST_CASE("the shadow's edges are where its switches change sign, and its margin is zero half way") {
  for (int i = 0; i < 1000; ++i) {
    const double angle = i < 500 ? 0.0126 * i : 1.985 + 4e-5 * (i - 500);  // The whole orbit, then its dusk.
    const detail::Shadow shadow = shadow_at(7e6 * std::cos(angle), 7e6 * std::sin(angle));
    CHECK((shadow.outside_penumbra() >= 0) == (shadow.lit_fraction() == 1));
    if (shadow.outside_umbra() <= 0) CHECK(shadow.lit_fraction() == 0);
    if (std::abs(shadow.lit_fraction() - 0.5) > 0.02)
      CHECK((shadow.sun_above_limb() > 0) == (shadow.lit_fraction() > 0.5));
  }
  CHECK(std::abs(shadow_at(-1e-3, 7e6).outside_penumbra() - shadow_at(1e-3, 7e6).outside_penumbra()) < 1e-4);
}

TEST_CASE("the interpolated Sun and Moon are within 5 cm of ERFA's series") {
  const EnvironmentSpec spec{.epoch = Epoch::parse("2024-03-20T03:06 UTC"), .central_body = CelestialBody::earth};
  Random random(8);
  for (const CelestialBody body : {CelestialBody::sun, CelestialBody::moon}) {
    const detail::BodyPath path(spec, body, 3e6);
    for (int i = 0; i < 60; ++i) {
      const double t = random.uniform(0, 3e6);
      CHECK(gap(path.position(t), Vector3d::Map(path.exact(t).data())) < 0.05);
    }
  }
  // The epoch is an equinox, so the Sun is on the x axis, but for 24 years of precession.
  const Vector3d sun = detail::BodyPath(spec, CelestialBody::sun, 1).position(0);
  CHECK(gap(sun / 1.4898e11, Vector3d(1, -0.0053, -0.0023)) < 3e-4);
}

}  // namespace berth::test
