#include <GeographicLib/Geocentric.hpp>
#include <erfa.h>
#include <helpers/checks.hpp>
#include <helpers/random.hpp>

#include <berth/environment/detail/celestial_bodies.hpp>
#include <berth/environment/detail/environment.hpp>
#include <berth/environment/detail/planet_rotation.hpp>
#include <berth/environment/detail/vertical.hpp>

namespace berth::test {
namespace {

using detail::radians_per_degree;

EnvironmentSpec earth_at(const char* epoch) {
  return {.epoch = Epoch::parse(epoch), .central_body = CelestialBody::earth};
}

/// ERFA's matrices go from the inertial frame, by rows, which is the planet's attitude by columns.
double gap_to_erfa(const Rotationd& attitude, const double (&to_fixed)[3][3]) {
  return gap(attitude.matrix(), Matrix3d::Map(&to_fixed[0][0]));
}

/// Nine days, with the Earth 1 ms slower each day and a leap second on the fifth.
std::shared_ptr<EarthOrientationTable> table_over_a_leap_second() {
  auto table = std::make_shared<EarthOrientationTable>(EarthOrientationTable{.name = "eop.txt"});
  for (int i = 0; i < 9; ++i) {
    table->rows.push_back({57750.0 + i, -0.4 - 0.001 * i + (i >= 4 ? 1 : 0), 4e-7 + 1e-8 * i, 1.3e-6, 1e-9, -2e-9});
  }
  return table;
}

}  // namespace

TEST_CASE("LVLH has z down, y against the orbit's normal, and turns with the orbit") {
  const FrameStated frame = lvlh_frame({7e6, 0, 0}, {100, 7000, 0});
  CHECK(gap(frame.attitude * Vector3d(1, 2, 3), Vector3d(-3, 1, -2)) < 8 * eps);
  CHECK(gap(frame.attitude * frame.rate, Vector3d(0, 0, 1e-3)) < 1e-18);
  check_refusal([] { return lvlh_frame({7e6, 1, 2}, {-7e3, -1e-3, -2e-3}); }, {"LVLH", "velocity"});
}

TEST_CASE("geodetic coordinates agree with GeographicLib's, from under the ground to the Moon") {
  const Ellipsoid figure = detail::constants_of(CelestialBody::earth).figure;
  Random random(3);
  for (const double height : {-5e6, -1e4, 0.0, 4e5, 2e7, 4e8}) {
    for (const double latitude : {-90.0, -89.9999999, -45.0, 0.0, 1e-9, 30.0, 60.0, 90.0}) {
      const Geodetic place{latitude * radians_per_degree, random.uniform(-3, 3), height};
      Vector3d expected;
      GeographicLib::Geocentric::WGS84().Forward(latitude, place.longitude / radians_per_degree, height, expected.x(),
                                                 expected.y(), expected.z());
      const double rounding = 8 * eps * (7e6 + std::abs(height));
      CHECK(gap(figure.to_fixed(place), expected) < rounding);
      const Geodetic found = figure.to_geodetic(expected);
      CHECK(std::abs(found.height - height) < rounding);
      CHECK(gap(Ellipsoid::up(found), Ellipsoid::up(place)) < 16 * eps);
      if (height < -1e4) continue;
      const detail::Vertical quick =
          detail::vertical_through(figure, std::hypot(expected.x(), expected.y()), expected.z(), 1);
      CHECK(std::abs(quick.height - height) < rounding);
      CHECK(std::abs(std::atan2(quick.sin_latitude, quick.cos_latitude) - place.latitude) < 4e-11);
    }
  }
  CHECK(std::isfinite(figure.to_geodetic({0, 0, 0}).height));
  CHECK(std::isfinite(figure.to_geodetic({2e4, 0, 10}).latitude));
}

TEST_CASE("the interpolated Earth is within 1e-12 rad of ERFA's IAU 2006/2000A over a month") {
  EnvironmentSpec spec = earth_at("2021-03-04T05:06:07 UTC");
  spec.time_rules.ut1_minus_utc = -0.17;
  spec.earth_orientation.polar_motion = {3e-7, 1.9e-6};
  const detail::Environment environment(spec, 3e6);
  Random random(4);
  for (int i = 0; i < 60; ++i) {
    const double t = random.uniform(0, 3e6);
    const DayAndTime tt = (*spec.epoch + t).on(TimeScale::tt),
                     ut1 = (*spec.epoch + t).on(TimeScale::ut1, spec.time_rules);
    double expected[3][3];
    eraC2t06a(2400000.5 + tt.day, tt.seconds / 86400, 2400000.5 + ut1.day, ut1.seconds / 86400, 3e-7, 1.9e-6, expected);
    CHECK(gap_to_erfa(environment.planet_frame(t).attitude, expected) < 1e-12);
  }
}

TEST_CASE("the interpolated Earth is within 1e-12 rad of JEOD's chain, evaluated directly") {
  EnvironmentSpec spec = earth_at("2007-11-20T00:00:32 TAI");
  spec.time_rules = {.tai_minus_utc = 32, .ut1_minus_utc = -0.469};
  spec.earth_orientation = {.model = EarthOrientationSpec::Model::iau1980, .polar_motion = {{1e-6, 2e-6}}};
  const detail::Environment environment(spec, 3e6);
  Random random(5);
  for (int i = 0; i < 200; ++i) {
    const double t = random.uniform(0, 3e6), tt = (t + 64.184) / 86400;
    const long double d = 2879.5L + (t - 0.469L) / 86400;
    const long double turns = 0.7790572733L + 1.002737909350795L * d + 8.0775e-16L * d * d - 1.5e-24L * d * d * d;
    double expected[3][3], in_longitude = 0, in_obliquity = 0;
    eraPnm80(2454424.5, tt, expected);
    eraNut80(2454424.5, tt, &in_longitude, &in_obliquity);
    eraRz(2 * pi * static_cast<double>(turns - std::floor(turns)) +
              in_longitude * std::cos(eraObl80(2454424.5, tt) + in_obliquity),
          expected);
    eraRx(-2e-6, expected);
    eraRy(-1e-6, expected);
    CHECK(gap_to_erfa(environment.planet_frame(t).attitude, expected) < 1e-12);
  }
  CHECK(environment.planet_frame(10).rate == Vector3d(0, 0, 7.292115146706388e-5));
}

TEST_CASE("a table of orientation is followed through a leap second, with its pole offsets") {
  EnvironmentSpec spec = earth_at("2016-12-29T01:00:00 UTC");
  spec.earth_orientation.table = table_over_a_leap_second();
  const double duration = 7 * 86400 - 3599;  // To the table's last row.
  const detail::Environment environment(spec, duration);
  for (int i = 0; i <= 40; ++i) {
    const Epoch now = *spec.epoch + duration * i / 40;
    const DayAndTime tt = now.on(TimeScale::tt), tai = now.on(TimeScale::tai);
    const double days = (now - Epoch::parse("2016-12-28 UTC")) / 86400, date = 2400000.5 + tt.day;
    double x = 0, y = 0, s = 0, celestial[3][3], wobble[3][3], expected[3][3];
    eraXys06a(date, tt.seconds / 86400, &x, &y, &s);
    eraC2ixys(x + 1e-9, y - 2e-9, s, celestial);
    eraPom00(4e-7 + 1e-8 * days, 1.3e-6, eraSp00(date, tt.seconds / 86400), wobble);
    eraC2tcio(celestial, eraEra00(2400000.5 + tai.day, (tai.seconds - 36.4 - 0.001 * days) / 86400), wobble, expected);
    CHECK(gap_to_erfa(environment.planet_frame(duration * i / 40).attitude, expected) < 1e-11);
  }
  check_refusal([&] { return environment.planet_frame(duration + 10); }, {"table ends at"});
  check_refusal([&] { return detail::Environment(spec, duration + 1); },
                {"/earth_orientation/file", "eop.txt covers 2016-12-28 to 2017-01-05"});
  spec.time_rules.tai_minus_utc = 36;
  check_refusal([&] { return detail::Environment(spec, 5e5); }, {"disagree on a leap second by 2017-01-01"});
}

TEST_CASE("where a table bends, the interpolated Earth is within 3e-11 rad of the direct one") {
  EnvironmentSpec spec = earth_at("2016-12-29T01:00:00 UTC");
  const auto table = table_over_a_leap_second();
  table->rows[2].ut1_minus_utc += 0.00025;  // The length of day then changes by 0.5 ms overnight, which is a lot.
  spec.earth_orientation.table = table;
  std::vector<Warning> warnings;
  const detail::EarthRotation direct(spec, 1e5, warnings);
  const detail::PlanetRotation interpolated(spec, 1e5, warnings);
  for (int i = 0; i < 200; ++i)
    CHECK(gap(interpolated.frame(81000 + 20 * i).attitude, direct.attitude(81000 + 20 * i)) < 3e-11);
}

TEST_CASE("the Moon keeps its face to the Earth, and Mars has the IAU's pole and meridian") {
  EnvironmentSpec spec{.epoch = Epoch::parse("2000-01-01T12:00:00 TDB"), .central_body = CelestialBody::moon};
  const detail::Environment moon(spec, 1e9);
  Vector3d mean_direction = Vector3d::Zero();
  for (int i = 0; i < 1000; ++i) {
    double from_earth[2][3];
    eraMoon98(2451545, 6.8 * i, from_earth);
    mean_direction -=
        moon.planet_frame(6.8 * i * 86400).attitude.inverse() * Vector3d(Vector3d::Map(from_earth[0]).normalized());
  }
  CHECK(gap(mean_direction.normalized(), Vector3d::UnitX()) < 1e-3);

  spec.central_body = CelestialBody::mars;
  const Matrix3d axes = detail::Environment(spec, 1).planet_frame(0).attitude.matrix();
  const Vector3d pole = Ellipsoid::up({52.8865 * radians_per_degree, 317.68143 * radians_per_degree});
  const Vector3d node = Vector3d::UnitZ().cross(pole).normalized();
  CHECK(gap(axes.col(2), pole) < 1e-12);
  CHECK(gap(axes.col(0), rotate<double>(176.63 * radians_per_degree * pole, node)) < 1e-12);
}

TEST_CASE("the Moon and Mars have Orekit's attitudes, decades either side of 2000") {
  struct Case {
    CelestialBody body;
    std::string date;
    Vector3d turn;  ///< Orekit 13.1.4's pole, node and prime meridian, at the same count of TDB days from J2000.
  };
  const Case cases[] = {
      {CelestialBody::moon, "1980-01-06T06:00:00 TDB", {0.425016872577, 0.109870486232, -0.559045409965}},
      {CelestialBody::moon, "2026-12-26T00:00:00 TDB", {0.340392131739, 0.224367943035, -1.066075429878}},
      {CelestialBody::moon, "2050-01-01T06:00:00 TDB", {0.047799925543, 0.610327375957, -2.818200043636}},
      {CelestialBody::mars, "1980-01-06T06:00:00 TDB", {0.533719455309, 0.375564644436, 0.423224238858}},
      {CelestialBody::mars, "2026-12-26T00:00:00 TDB", {0.030050945372, 0.701145969752, -1.340146613696}},
      {CelestialBody::mars, "2050-01-01T06:00:00 TDB", {0.757776749230, -0.144215382399, 1.955486617097}},
  };
  for (const Case& given : cases) {
    CAPTURE(given.date);
    const detail::Environment environment({.epoch = Epoch::parse(given.date), .central_body = given.body}, 1);
    CHECK(gap(environment.planet_frame(0).attitude, Rotationd::exp(given.turn)) < 1e-10);
  }
}

TEST_CASE("a planet's rate is the change of its attitude, and the air turns with it") {
  for (const CelestialBody body : {CelestialBody::earth, CelestialBody::moon, CelestialBody::mars}) {
    EnvironmentSpec spec{
        .epoch = Epoch::parse("2020-05-05 TT"), .central_body = body, .atmosphere = ConstantAtmosphere{1}};
    const detail::Environment environment(spec, 1e4);
    const FrameStated frame = environment.planet_frame(2048);
    const Rotationd turn = environment.planet_frame(2038).attitude.inverse() * environment.planet_frame(2058).attitude;
    CHECK(gap(turn.log() / 20, frame.rate) < 1e-15);
    const FrameStated ground = frame.at(Vector3d(1e6, 2e6, 3e6));
    CHECK(relative_gap(environment.wind(ground.position), ground.velocity) <
          (body == CelestialBody::moon ? 2e-3 : 1e-6));
  }
}

TEST_CASE("with no epoch, a planet turns about z from an angle of zero") {
  detail::Environment environment({.central_body = CelestialBody::earth}, 1e4);
  CHECK(std::abs(environment.height(5000, {0, 0, 7e6}) - (7e6 - 6356752.314245)) < 1e-6);
  CHECK(std::abs(environment.geodetic(5000, {7e6, 0, 0}).longitude + 5000 * 7.292115146706388e-5) < 1e-14);
  check_refusal([&] { environment.require_planet_frame(); }, {"/epoch", "planet-fixed frame"});
}

}  // namespace berth::test
