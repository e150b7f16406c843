#include <berth/sim/mass_timeline.hpp>

#include "scenarios.hpp"

namespace berth::test {
namespace {

const std::string two_tonnes = R"('duration': 1, 'bodies': [
    {'name': 'a', 'mass': 1000, 'inertia': [500, 500, 500], 'points': {'port': {'position': [1, 0, 0]}}},
    {'name': 'b', 'mass': 1000, 'inertia': [500, 500, 500],
     'points': {'port': {'position': [-1, 0, 0], 'orientation': {'axis': [0, 0, 1], 'angle': '180 deg'}}},
     'state': {'position': [2, 0, 0], 'velocity': [0, 1, 0]}}])";
const std::string dock = "/events=[{'at': 0, 'attach': {'body': 'b', 'to': 'a', 'point': 'port', 'to_point': 'port'}}]";
const std::vector<std::string> docked = {"/bodies/1/state=null",
                                         "/bodies/1/attach={'to': 'a', 'point': 'port', 'to_point': 'port'}"};

Simulation at_start(const std::string& keys, std::vector<std::string> overrides,
                    const std::vector<std::string>& more = {}) {
  overrides.insert(overrides.end(), more.begin(), more.end());
  Simulation simulation(scenario_of(keys, overrides));
  simulation.advance_to(0);
  return simulation;
}

TEST_CASE("an attach reports the gap, the impulse, and the energy that it takes") {
  const Simulation simulation = at_start(two_tonnes, {dock});
  const EventReport& report = simulation.events().at(0);
  CHECK(gap(simulation.state(0).rate, Vector3d(0, 0, 1.0 / 3)) < 1e-15);  // 1000 N*m*s on 3000 kg*m2.
  CHECK(*report.gap < 1e-15);
  CHECK(report.trees.size() == 1);
  CHECK(report.trees[0].mass == 2000);
  CHECK(gap(report.before.angular_momentum, Vector3d(0, 0, 1000)) < 1e-12);
  CHECK(gap(report.after.angular_momentum, Vector3d(0, 0, 1000)) < 1e-12);
  CHECK(std::abs(report.before.internal_energy - 250) < 1e-12);
  CHECK(std::abs(report.after.internal_energy - 500.0 / 3) < 1e-12);
  CHECK(gap(report.impulse->force, Vector3d(0, -500.0 / 3, 0)) < 1e-12);
  CHECK(gap(report.impulse->torque, Vector3d(0, 0, 0)) < 1e-12);  // By symmetry, none about the midpoint.
  CHECK(simulation.warnings().empty());
}

TEST_CASE("a child that jumps far is warned of, and the rules say what stays put") {
  const std::string far = "/bodies/1/state={'position': [12, 0, 0]}";
  const Simulation jeod = at_start(two_tonnes, {dock, far});
  CHECK(has_warning(jeod, "jumps 10 m"));
  CHECK(gap(jeod.state(0).position, Vector3d(0, 0, 0)) < 1e-15);
  const Simulation conserving = at_start(two_tonnes, {dock, far, "/rules='conserving'"});
  CHECK(gap(conserving.state(0).position, Vector3d(5, 0, 0)) < 1e-14);
  CHECK(gap(conserving.state(1).position, Vector3d(7, 0, 0)) < 1e-14);
}

TEST_CASE("a separation impulse pushes the pieces apart, whichever body names it") {
  const auto after = [](const std::string& detach, const std::vector<std::string>& more = {}) {
    std::vector<std::string> overrides = more;
    overrides.push_back("/events=[{'at': 0, 'detach': " + detach + "}]");
    return at_start(two_tonnes, docked, overrides);
  };
  for (const std::string detach : {"{'body': 'b', 'impulse': 500}", "{'body': 'a', 'from': 'b', 'impulse': 500}",
                                   "{'body': 'a', 'from': 'b', 'impulse': '0.5 kN*s', 'direction': [-3, 0, 0]}"}) {
    const Simulation simulation = after(detach);
    CHECK(gap(simulation.state(0), FrameStated{{-1, 0, 0}, {-0.5, 0, 0}}) < 1e-14);
    CHECK(gap(simulation.state(1), FrameStated{{1, 0, 0}, {0.5, 0, 0}}) < 1e-14);
  }
  const Simulation inward = after("{'body': 'b', 'impulse': 500}",
                                  {"/bodies/1/points/port/orientation=null",
                                   "/bodies/0/points/port/orientation={'rotation_vector': [0, 0, '180 deg']}"});
  CHECK(gap(inward.state(1).velocity, Vector3d(0.5, 0, 0)) < 1e-14);
  const Simulation skew = after("{'body': 'b', 'impulse': 500, 'direction': [1, 0, 0], 'point': [-1, 0.1, 0]}");
  CHECK(gap(skew.state(1).rate, Vector3d(0, 0, -0.1)) < 1e-14);
  CHECK(gap(skew.state(0).rate, Vector3d(0, 0, 0.1)) < 1e-14);
}

TEST_CASE("move and set_mass under the conserving rules") {
  const std::vector<std::string> spinning = {docked[0], docked[1], "/rules='conserving'",
                                             "/bodies/0/state={'rate': [0, 0, 1]}"};
  const Simulation moved =
      at_start(two_tonnes, spinning, {"/events=[{'at': 0, 'move': {'body': 'b', 'position': [4, 0, 0]}}]"});
  CHECK(gap(moved.state(0).rate, Vector3d(0, 0, 3000.0 / 9000)) < 1e-15);
  CHECK(gap(moved.state(0, Frame::composite).position, Vector3d::Zero()) < 1e-15);
  const Simulation drained =
      at_start(two_tonnes, spinning, {"/events=[{'at': 0, 'set_mass': {'body': 'b', 'mass': 10}}]"});
  CHECK(gap(drained.state(0), FrameStated{{-1, 0, 0}, {0, -1, 0}, {}, {0, 0, 1}}) < 1e-15);
  CHECK(drained.mass(1).own.inertia(0, 0) == 500);
}

TEST_CASE("a load on a child acts at its point, in its own axes") {
  const Simulation done = after_run(scenario_of(
      two_tonnes,
      {docked[0], "/duration=1e-3",
       "/bodies/1/attach={'to': 'a', 'position': [2, 0, 0], 'orientation': {'axis': [0, 0, 1], 'angle': '90 deg'}}",
       "/loads=[{'body': 'b', 'force': [6, 0, 0], 'torque': [0, 0, 3], 'point': [0, -2, 0]}]"}));
  // The force is along the parent's y, 3 m from the centre of mass.
  CHECK(gap(done.totals(0).linear_momentum(), Vector3d(0, 6e-3, 0)) < 1e-10);
  CHECK(gap(done.totals(0).angular_momentum, Vector3d(0, 0, 21e-3)) < 1e-15);
}

TEST_CASE("loads go with their bodies from one tree to another") {
  const Simulation done = after_run(scenario_of(R"('duration': 3, 'bodies': [
      {'name': 'a', 'mass': 1, 'inertia': [1, 1, 1]}, {'name': 'b', 'mass': 1, 'inertia': [1, 1, 1]},
      {'name': 'c', 'mass': 1, 'inertia': [1, 1, 1]}],
    'loads': [{'body': 'c', 'force': [4, 0, 0]}, {'body': 'a', 'force': [1, 0, 0]}, {'body': 'b', 'force': [2, 0, 0]},
              {'body': 'a', 'force': [8, 0, 0], 'start': 0.5, 'stop': 1.5}],
    'events': [{'at': 1, 'attach': {'body': 'a', 'to': 'c'}}, {'at': 2, 'detach': {'body': 'a'}}])"));
  // When they part, a and c share the 18 N s that have acted on them.
  CHECK(gap(done.state(0).velocity, Vector3d(9 + 1, 0, 0)) < 1e-13);
  CHECK(gap(done.state(1).velocity, Vector3d(6, 0, 0)) < 1e-13);
  CHECK(gap(done.state(2).velocity, Vector3d(9 + 4, 0, 0)) < 1e-13);
}

TEST_CASE("a held tree stays put through attach, set_mass and detach") {
  Logged run(
      scenario_of(two_tonnes, {"/bodies/0/attach={'to_frame': 'inertial'}", "/output={'every': 0.25}", R"(/events=[
      {'at': 0, 'attach': {'body': 'b', 'to': 'a', 'point': 'port', 'to_point': 'port'}},
      {'at': 0.25, 'set_mass': {'body': 'b', 'mass': 500}}, {'at': 0.5, 'detach': {'body': 'b', 'impulse': 1000}}])"}));
  run.simulation.run();
  for (const Logged::Row& row : run.rows[0]) CHECK(gap(row.state, FrameStated{}) < 1e-15);
  CHECK(gap(run.rows[1].back().state, FrameStated{{3, 0, 0}, {2, 0, 0}}) < 1e-14);
}

TEST_CASE("a release from the planet's frame keeps the speed of the ground") {
  const Simulation done = after_run(scenario_of(R"('epoch': '2020-01-01T00:00:00 UTC', 'duration': 100,
      'environment': {'central_body': 'earth'},
      'bodies': [{'name': 'a', 'mass': 1, 'inertia': [1, 1, 1], 'attach': {'to_frame': 'planet_fixed'},
                  'state': {'geodetic': {'latitude': 0, 'longitude': 1, 'height': 10}}}],
      'events': [{'at': 100, 'detach': {'body': 'a'}}])"));
  CHECK(std::abs(done.state(0).velocity.norm() - 7.292115e-5 * (earth_radius + 10)) < 1e-3);
  CHECK(std::abs(done.state(0).rate.norm() - 7.292115e-5) < 1e-11);
}

TEST_CASE("a velocity change is in the axes that it names") {
  const std::string orbiter = R"('duration': 0, 'environment': {'central_body': 'earth'},
      'bodies': [{'name': 'a', 'mass': 1, 'inertia': [1, 1, 1], 'state': {'position': [7e6, 0, 0], 'velocity': [0, 7500, 0],
                  'attitude': {'axis': [0, 1, 0], 'angle': '90 deg'}}}],
      'events': [{'at': 0, 'delta_v': {'body': 'a', 'velocity': [10, 0, 1]}}])";
  const auto change = [&](const std::string& axes) {
    return Vector3d(at_start(orbiter, {"/events/0/delta_v/axes=" + axes}).state(0).velocity - Vector3d(0, 7500, 0));
  };
  CHECK(gap(change("'inertial'"), Vector3d(10, 0, 1)) < 1e-12);
  CHECK(gap(change("'lvlh'"), Vector3d(-1, 10, 0)) < 1e-12);
  CHECK(gap(change("'structure'"), Vector3d(1, 0, -10)) < 1e-12);
}

TEST_CASE("the mass tree can be read at any time without flying, even for point masses") {
  const Scenario scenario = scenario_of(R"('bodies': [{'name': 'a', 'mass': 1}, {'name': 'b', 'mass': 3}],
      'events': [{'at': 5, 'attach': {'body': 'b', 'to': 'a', 'position': [4, 0, 0]}}])");
  CHECK(masses_at(scenario, 4.9)[0].composite.mass == 1);
  CHECK(gap(masses_at(scenario, 5)[0].composite.center, Vector3d(3, 0, 0)) == 0);
  CHECK(masses_at(scenario, 5)[0].composite.inertia(2, 2) == 12);
  CHECK(mass_phases(scenario).size() == 2);
}

TEST_CASE("a chain and a fan of 20,000 bodies load and fly") {
  constexpr std::size_t count = 20'000;
  for (const bool chain : {true, false}) {
    Scenario scenario{.duration = 1, .output = {.every = 1}};
    for (std::size_t i = 0; i < count; ++i) {
      scenario.bodies.push_back({"b" + std::to_string(i), {1, Vector3d::Zero(), Matrix3d::Identity()}});
      const Posed pose{{chain ? 1 : static_cast<double>(i), 0, 0}};
      if (i > 0) scenario.bodies[i].attach = Attach{.to = scenario.bodies[chain ? i - 1 : 0].name, .pose = pose};
    }
    const Simulation done = after_run(scenario);
    const double n = count;
    CHECK(std::abs(done.mass(0).composite.inertia(2, 2) / (n + n * (n * n - 1) / 12) - 1) < 1e-12);
    CHECK(gap(done.state(count - 1).position, Vector3d((n - 1) / 2, 0, 0)) < 1e-8);
  }
}

}  // namespace
}  // namespace berth::test
