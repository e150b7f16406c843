#include <fmt/core.h>

#include "scenarios.hpp"

namespace berth::test {
namespace {

constexpr double axis = 8e6, eccentricity = 0.1;
const double mean_motion = std::sqrt(earth_mu / (axis * axis * axis)), orbit_period = 2 * pi / mean_motion;

/// It starts at periapsis, 1 rad past the ascending node. One sample interval covers the whole run.
const std::string ellipse = R"('duration': 15000, 'output': {'every': 15000}, 'environment': {'central_body': 'earth'},
    'bodies': [{'name': 'a', 'mass': 1, 'inertia': [1, 1, 1], 'state': {'orbit':
        {'semi_major_axis': 8e6, 'eccentricity': 0.1, 'inclination': 0.5, 'argument_of_periapsis': 1}}}])";

/// Kepler's equation, from an eccentric anomaly.
double time_at(double anomaly) { return (anomaly - eccentricity * std::sin(anomaly)) / mean_motion; }

std::string marker(const std::string& when) {
  return "/events=[{'when': {'body': 'a', " + when + "}, 'set_mass': {'body': 'a', 'mass': 1}}]";
}

void check_times(const std::string& keys, const std::vector<std::string>& overrides,
                 const std::vector<double>& expected, double within, const std::string& step = "1") {
  for (const std::string& method : {by_adaptive, "/integrator={'method': 'rk4', 'step': " + step + "}"}) {
    std::vector<std::string> all = overrides;
    all.push_back(method);
    const Simulation done = after_run(scenario_of(keys, all));
    INFO(method, " ", overrides.back());
    REQUIRE(done.events().size() == expected.size());
    for (std::size_t i = 0; i < expected.size(); ++i) CHECK(std::abs(done.events()[i].time - expected[i]) < within);
  }
}

TEST_CASE("apsides come at Kepler's times, and the one at the start does not count") {
  check_times(ellipse, {marker("'apsis': 'periapsis'")}, {orbit_period}, 1e-7);
  check_times(ellipse, {marker("'apsis': 'apoapsis', 'repeat': true")}, {orbit_period / 2, 1.5 * orbit_period}, 1e-7);
  check_times(ellipse, {marker("'apsis': 'either', 'repeat': true, 'after': 8000, 'delay': 10")},
              {1.5 * orbit_period + 10, 2 * orbit_period + 10}, 1e-7);
}

TEST_CASE("a node and an altitude come at Kepler's times") {
  const double to_node = 2 * std::atan(std::sqrt(0.9 / 1.1) * std::tan((pi - 1) / 2));
  check_times(ellipse, {marker("'node': 'descending'")}, {time_at(to_node)}, 1e-7);
  const std::string equatorial = "/bodies/0/state/orbit/inclination=0";
  check_times(ellipse, {equatorial, marker(fmt::format("'altitude': {}, 'direction': 'falling'", axis - earth_radius))},
              {time_at(1.5 * pi)}, 1e-7);
}

TEST_CASE("an altitude that is only grazed, inside one long step, is not missed") {
  const double anomaly = pi - 1e-3, radius = axis * (1 - eccentricity * std::cos(anomaly));  // 0.4 m under apoapsis.
  check_times(ellipse,
              {"/bodies/0/state/orbit/inclination=0", "/duration=7000",
               marker(fmt::format("'altitude': {}, 'repeat': true", radius - earth_radius))},
              {time_at(anomaly), time_at(2 * pi - anomaly)}, 0.01, "5");
}

TEST_CASE("a circular orbit has no apsis, and a condition that is never met is warned of") {
  const Simulation done =
      after_run(scenario_of(ellipse, {"/bodies/0/state/orbit/eccentricity=0", marker("'apsis': 'either'")}));
  CHECK(done.events().empty());
  CHECK(has_warning(done, "/events/0/when: the condition was never met"));
}

TEST_CASE("the time in shadow at an equinox is that of a cylinder") {
  const Simulation done = after_run(scenario_of(
      ellipse, {"/epoch='2000-03-20T07:35:00 UTC'", "/duration=6000", "/bodies/0/state/orbit={'semi_major_axis': 7e6}",
                marker("'shadow': 'either', 'repeat': true")}));
  REQUIRE(done.events().size() == 2);
  const double rate = std::sqrt(earth_mu / 7e6) / 7e6, half_arc = std::asin(earth_radius / 7e6);
  CHECK(std::abs(done.events()[0].time - (pi - half_arc) / rate) < 1);
  CHECK(std::abs(done.events()[1].time - (pi + half_arc) / rate) < 1.5);
}

const std::string flyby = R"('duration': 1000, 'output': {'every': 1000}, 'bodies': [
    {'name': 'a', 'mass': 1, 'inertia': [1, 1, 1], 'state': {'position': [-3000, 0.6, 0], 'velocity': [10, 0, 0]}},
    {'name': 'b', 'mass': 1, 'inertia': [1, 1, 1], 'points': {'tip': {'position': [2, 0, 0]}}}])";

TEST_CASE("a close pass that lasts a six-thousandth of a step is found") {
  check_times(flyby, {marker("'to': 'b', 'distance': 1, 'repeat': true")}, {299.92, 300.08}, 1e-11, "500");
  check_times(flyby, {marker("'to': 'b', 'to_point': 'tip', 'distance': 1, 'direction': 'rising'")}, {300.28}, 1e-11,
              "500");
  check_times(flyby, {marker("'to': 'b', 'distance': 0.59")}, {}, 0);
}

TEST_CASE("a point on a spinning body passes once a turn") {
  check_times(flyby,
              {"/duration=10", "/bodies/0/state={'position': [0, 2, 0]}", "/bodies/1/state={'rate': [0, 0, 2]}",
               marker("'to': 'b', 'to_point': 'tip', 'distance': 2, 'direction': 'falling', 'repeat': true")},
              {pi / 12, pi / 12 + pi, pi / 12 + 2 * pi, pi / 12 + 3 * pi}, 1e-10, "0.1");
}

TEST_CASE("events on one condition all run, and a stop ends the run with a last row") {
  Logged run(scenario_of(flyby, {R"(/events=[{'when': {'body': 'a', 'to': 'b', 'distance': 1}, 'stop': {}},
      {'when': {'body': 'a', 'to': 'b', 'distance': 1}, 'attach': {'body': 'a', 'to': 'b', 'position': [-0.8, 0.6, 0]}},
      {'at': 400, 'detach': {'body': 'a'}}])"}));
  run.simulation.run();
  REQUIRE(run.simulation.events().size() == 2);
  CHECK(*run.simulation.events()[1].gap < 1e-10);
  CHECK(std::abs(run.rows[0].back().time - 299.92) < 1e-11);
  CHECK(run.simulation.finished());
  CHECK(has_warning(run.simulation, "/events/2: the run ended"));
}

TEST_CASE("an event that a condition has made impossible fails the run by name") {
  check_refusal(
      [] {
        return after_run(scenario_of(flyby, {R"(/events=[{'at': 400, 'detach': {'body': 'a'}},
      {'when': {'body': 'a', 'to': 'b', 'distance': 0.1}, 'attach': {'body': 'a', 'to': 'b'}}])"}));
      },
      {"test.json", "/events/0/detach", "t = 400 s", "root of its tree"});
}

TEST_CASE("reaching the surface ends that tree's flight, and the run with the last") {
  // A fall from rest at r0 to r takes sqrt(r0^3 / 2 mu) (acos sqrt x + sqrt(x (1 - x))), with x = r / r0.
  const auto fall = [](double from) {
    const double x = earth_radius / from;
    return std::sqrt(from * from * from / (2 * earth_mu)) * (std::acos(std::sqrt(x)) + std::sqrt(x * (1 - x)));
  };
  const std::string dropped = R"('duration': 1000, 'output': {'every': 100}, 'environment': {'central_body': 'earth'},
      'bodies': [{'name': 'a', 'mass': 1, 'inertia': [1, 1, 1], 'state': {'position': [7e6, 0, 0]}},
                 {'name': 'b', 'mass': 1, 'inertia': [1, 1, 1], 'state': {'position': [0, 6.5e6, 0]}}],
      'events': [{'at': 300, 'set_mass': {'body': 'b', 'mass': 2}}])";
  check_times(dropped, {"/duration=1000"}, {fall(6.5e6), fall(7e6)}, 1e-8, "0.03125");
  Logged run(scenario_of(dropped, {"/output/relative_to='b'"}));
  run.simulation.run();
  CHECK(std::isfinite(run.extra(0, 1, "rel_x")));
  CHECK(std::isnan(run.extra(0, 2, "rel_x")));
  CHECK(run.rows[1].size() == 3);
  CHECK(std::abs(run.rows[1].back().state.position.norm() - earth_radius) < 1e-6);
  CHECK(run.simulation.time() == run.rows[0].back().time);
  CHECK(has_warning(run.simulation, "'b' has reached the surface"));
}

TEST_CASE("a periapsis just under the surface is not stepped over") {
  const double low = earth_radius - 5, high = 2e7, a = (low + high) / 2, e = (high - low) / (high + low);
  const double anomaly = std::acos((1 - earth_radius / a) / e);
  const double expected = (pi - anomaly + e * std::sin(anomaly)) * std::sqrt(a * a * a / earth_mu);
  check_times(ellipse,
              {fmt::format("/bodies/0/state/orbit={{'semi_major_axis': {}, 'eccentricity': {}, 'true_anomaly': {}}}", a,
                           e, pi)},
              {expected}, 0.01, "4");
}

}  // namespace
}  // namespace berth::test
