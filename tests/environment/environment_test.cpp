#include <helpers/allocations.hpp>
#include <helpers/checks.hpp>
#include <helpers/random.hpp>

#include <berth/environment/detail/environment.hpp>

namespace berth::test {
namespace {

EnvironmentSpec whole_earth() {
  return {.epoch = Epoch::parse("2007-11-20T20:00 UTC"),
          .central_body = CelestialBody::earth,
          .gravity = {GravityField::gem_t1(), {8}},
          .gravity_torque = Truncation{4},
          .third_bodies = {CelestialBody::sun, CelestialBody::moon},
          .atmosphere = MetAtmosphere{{150, 150, 15}}};
}

Vector3d every_force(const detail::Environment& environment, double t, const Vector3d& r) {
  return environment.gravity(t, r) + 1e6 * environment.light_pressure(t, r) + environment.gravity_gradient(t, r) * r +
         1e12 * environment.density(t, r) * environment.wind(r);
}

template <class Edit>
void check_spec_refusal(const Edit& edit, std::initializer_list<std::string_view> phrases) {
  EnvironmentSpec spec = whole_earth();
  edit(spec);
  check_refusal([&] { return detail::Environment(spec, 1000); }, phrases);
}

}  // namespace

TEST_CASE("an environment's answers do not depend on what it was asked before, or on the run's length") {
  detail::Environment used(whole_earth(), 1e6);
  used.require_sun();
  Random random(9);
  for (int i = 0; i < 40; ++i) {
    const double t = i % 2 == 0 ? random.uniform(0, 3e5) : 2048.0 * i;
    const Vector3d r = random.uniform(6.6e6, 7e6) * random.vector().normalized();
    static_cast<void>(every_force(used, std::nextafter(t, 0.0), r));
    detail::Environment fresh(whole_earth(), t);
    fresh.require_sun();
    CHECK(every_force(used, t, r) == every_force(fresh, t, r));
    CHECK(every_force(detail::Environment(used), t, r) == every_force(fresh, t, r));
  }
}

TEST_CASE("an environment does not allocate once it is made") {
  detail::Environment environment(whole_earth(), 1e6);
  environment.require_sun();
  Vector3d total = Vector3d::Zero();
  const auto climb = [&] {
    for (int i = 0; i < 100; ++i) total += every_force(environment, 3000.0 * i, {6.5e6 + 1e4 * i, 0, 0});
  };
  CHECK(allocations_in(climb) == 0);
  CHECK(total.allFinite());
}

TEST_CASE("the defaults are empty space, and a point mass") {
  const detail::Environment empty({}, 1), earth({.central_body = CelestialBody::earth}, 1);
  CHECK(!empty.has_planet());
  CHECK(empty.gravity(0, {1, 2, 3}) == Vector3d::Zero());
  CHECK(gap(earth.gravity(0, {0, 1e7, 0}), Vector3d(0, -3.986004415, 0)) < 1e-15);
  CHECK(std::isinf(earth.longest_step({7e6, 0, 0}, {0, 7500, 0})));
  CHECK(std::isinf(earth.next_break(0)));
}

TEST_CASE("a spec that cannot hold is refused at its key") {
  using Spec = EnvironmentSpec;
  check_spec_refusal([](Spec& s) { s.epoch.reset(); }, {"/epoch", "is needed for"});
  check_spec_refusal([](Spec& s) { s.gravity.truncation.degree = 9; },
                     {"/environment/gravity/degree", "past degree 8", "icgem.gfz.de"});
  check_spec_refusal([](Spec& s) { s.gravity.truncation.order = 9; },
                     {"/environment/gravity/order", "from 0 to the degree"});
  check_spec_refusal([](Spec& s) { s.gravity = {}; }, {"/environment/gravity_torque/degree", "needs a field"});
  check_spec_refusal([](Spec& s) { s.gravity.mu = -1; }, {"/environment/gravity/mu", "positive"});
  check_spec_refusal([](Spec& s) { s.central_body = CelestialBody::mars; },
                     {"/environment/atmosphere", "needs 'earth'"});
  check_spec_refusal([](Spec& s) { s.central_body = CelestialBody::mars, s.atmosphere = {}; },
                     {"GEM-T1", "no field of 'mars'"});
  check_spec_refusal([](Spec& s) { s.central_body.reset(), s.atmosphere = {}; },
                     {"/environment/gravity", "needs a 'central_body'"});
  check_spec_refusal([](Spec& s) { s.third_bodies.push_back(CelestialBody::sun); },
                     {"/environment/third_bodies/2", "listed twice"});
  check_spec_refusal([](Spec& s) { s.third_bodies = {CelestialBody::earth}; }, {"is the central body"});
  check_spec_refusal([](Spec& s) { s.uniform_gravity.z() = -9.81; }, {"/environment/uniform_gravity"});
  check_spec_refusal([](Spec& s) { s.earth_orientation.polar_motion = {0.2, 0.3}; }, {"polar_motion", "arcsec"});
  check_spec_refusal(
      [](Spec& s) {
        s.atmosphere = MetAtmosphere{{150, 150, 500}};
      },
      {"/environment/atmosphere/ap", "from 0 to 400"});
  check_spec_refusal([](Spec& s) { s.epoch = Epoch::parse("2150-01-01 TT"); }, {"/epoch", "from 1900 to 2100"});
  check_spec_refusal([](Spec& s) { s.epoch = Epoch::parse("1950-01-01 TT"); }, {"/epoch", "before UTC began"});
  check_refusal([] { return detail::Environment(whole_earth(), 1e300); }, {"/duration"});
  check_refusal([] { detail::Environment({}, 1).require_sun(); }, {"'central_body' is needed for sunlight"});
}

TEST_CASE("a run past the table of leap seconds gets a warning") {
  EnvironmentSpec spec = whole_earth();
  CHECK(detail::Environment(spec, 1).warnings().empty());
  spec.epoch = Epoch::parse("2080-01-01 UTC");
  CHECK(detail::Environment(spec, 1).warnings().at(0).text().find("table of leap seconds holds only until") !=
        std::string::npos);
  spec.time_rules.tai_minus_utc = 37;
  CHECK(detail::Environment(spec, 1).warnings().empty());
}

}  // namespace berth::test
