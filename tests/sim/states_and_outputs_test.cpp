#include "scenarios.hpp"

namespace berth::test {
namespace {

const std::string pair_in_orbit =
    R"('epoch': '2020-01-01T00:00:00 UTC', 'duration': 0, 'environment': {'central_body': 'earth'},
    'bodies': [{'name': 'chaser', 'mass': 10, 'inertia': [1, 2, 2.5],
                'state': {'relative_to': 'target', 'position': [-100, 20, 5], 'velocity': [0.1, 0, 0]}},
               {'name': 'target', 'mass': 50, 'inertia': [3, 4, 6],
                'state': {'position': [7e6, 0, 0], 'velocity': [0, 7700, 0], 'attitude_frame': 'lvlh', 'rate_frame': 'lvlh',
                          'attitude': {'euler': 'zyx', 'angles': [0.3, -0.2, 0.1]}}}])";

TEST_CASE("a state may describe any of the three frames of any body in the tree") {
  const std::string stack = R"('duration': 0, 'bodies': [{'name': 'a', 'mass': 1, 'inertia': [1, 1, 1]},
      {'name': 'b', 'mass': 2, 'center_of_mass': [0, 1, 0], 'inertia': [1, 1, 1], 'body_axes': {'rotation_vector': [0.3, 1, -2]},
       'attach': {'to': 'a', 'position': [1, 2, 3], 'orientation': {'rotation_vector': [1, 0, 1]}},
       'state': {'position': [1, 2, 3], 'velocity': [4, 5, 6], 'attitude': {'rotation_vector': [1, 1, 0]}, 'rate': [0.1, 0.2, 0.3]}},
      {'name': 'c', 'mass': 3, 'attach': {'to': 'b', 'position': [0, 0, 2]}}])";
  const FrameStated given{{1, 2, 3}, {4, 5, 6}, Rotationd::exp({1, 1, 0}), {0.1, 0.2, 0.3}};
  CHECK(gap(Simulation(scenario_of(stack)).state(1, Frame::composite), given) < 1e-14);
  CHECK(gap(Simulation(scenario_of(stack, {"/bodies/1/state/of='body'"})).state(1, Frame::body), given) < 1e-14);
  CHECK(gap(Simulation(scenario_of(stack, {"/bodies/1/state/of='structure'"})).state(1, Frame::structure), given) <
        1e-14);
  const Simulation unstated(
      scenario_of(stack, {"/bodies/1/state=null", "/bodies/0/body_axes={'rotation_vector': [1, 2, 0]}"}));
  CHECK(gap(unstated.state(0, Frame::composite), FrameStated{}) < 1e-15);
}

TEST_CASE("a state relative to another body is in its LVLH frame, which turns") {
  const Simulation simulation(scenario_of(pair_in_orbit));
  // LVLH's x, y and z are the inertial y, -z and -x here, and it turns at 0.0011 rad/s about the inertial z.
  CHECK(gap(simulation.state(0).position, Vector3d(7e6 - 5, -100, -20)) < 1e-9);
  CHECK(gap(simulation.state(0).velocity, Vector3d(0.11, 7700.1 - 0.0055, 0)) < 1e-12);
  const FrameStated target = simulation.state(1);
  CHECK(gap(target.attitude * target.rate, Vector3d(0, 0, 0.0011)) < 1e-18);
}

TEST_CASE("a state on the ground comes back as its latitude, longitude and height") {
  Logged run(scenario_of(pair_in_orbit, {"/duration=0.001", "/output={'every': 0.001, 'columns': ['geodetic']}",
                                         "/bodies/0/state={'geodetic': {'latitude': '45 deg', 'longitude': '-80 deg', "
                                         "'height': 100}, 'velocity': [30, 20, -10]}",
                                         "/bodies/1/state={'frame': 'planet_fixed', 'position': [0, 7e6, 0]}"}));
  run.simulation.run();
  const auto rate = [&](const std::string& column) {
    return (run.extra(0, 1, column) - run.extra(0, 0, column)) / 1e-3;
  };
  CHECK(std::abs(run.extra(0, 0, "latitude") - pi / 4) < 1e-15);
  CHECK(std::abs(run.extra(0, 0, "longitude") + 80 * pi / 180) < 1e-14);
  CHECK(std::abs(rate("height") - 10) < 0.01);
  CHECK(std::abs(rate("latitude") * 6367482 - 30) < 0.01);  // WGS 84's radii of curvature at 45 degrees.
  CHECK(std::abs(rate("longitude") * 4517662 - 20) < 0.01);
  CHECK(std::abs(run.extra(1, 0, "longitude") - pi / 2) < 1e-14);
  CHECK(std::abs(run.rows[1][0].state.velocity.norm() - 7e6 * 7.292115e-5) < 1e-3);
}

TEST_CASE("the further columns hold their closed forms") {
  Logged run(scenario_of(
      pair_in_orbit,
      {"/output={'relative_to': 'target', 'relative_frame': 'lvlh'}",
       "/output/columns=['elements', 'lvlh_angles', 'density', 'forces', 'momentum', 'energy']",
       "/environment/atmosphere={'model': 'constant', 'density': 1e-12}", "/environment/gravity_torque={'degree': 0}",
       "/environment/earth_orientation={'model': 'iau1980'}",  // With JEOD's chain the air turns about the inertial z.
       "/bodies/1/drag={'cd': 2, 'area': 3, 'center_of_pressure': [0, 0, 0.5]}",
       "/loads=[{'body': 'target', 'force': [1, 0, 0], 'point': [0, 2, 0]}]", "/duration=1"}));
  run.simulation.advance_to(0);
  const FrameStated target = run.rows[1][0].state;
  const Matrix3d inertia = Vector3d(3, 4, 6).asDiagonal();
  CHECK(std::abs(run.extra(1, 0, "semi_major_axis") - 1 / (2 / 7e6 - 7700 * 7700 / earth_mu)) < 1e-8);
  CHECK(std::abs(run.extra(1, 0, "eccentricity") - (7e6 * 7700 * 7700 / earth_mu - 1)) < 1e-15);
  CHECK(gap(Vector3d(run.extra(1, 0, "lvlh_yaw"), run.extra(1, 0, "lvlh_pitch"), run.extra(1, 0, "lvlh_roll")),
            Vector3d(0.3, -0.2, 0.1)) < 1e-15);
  CHECK(run.extra(1, 0, "density") == 1e-12);
  CHECK(gap(run.extra_vector(1, 0, "gravity_f"), Vector3d(-50 * earth_mu / 49e12, 0, 0)) < 1e-12);
  const Vector3d drag(0, -3e-12 * std::pow(7700 - 7e6 * 7.292115e-5, 2), 0),
      out = target.attitude.inverse() * Vector3d(1, 0, 0);
  CHECK(relative_gap(run.extra_vector(1, 0, "drag_f"), drag) < 1e-8);
  CHECK(relative_gap(run.extra_vector(1, 0, "drag_t"), Vector3d(0, 0, 0.5).cross(target.attitude.inverse() * drag)) <
        1e-8);
  CHECK(relative_gap(run.extra_vector(1, 0, "gravity_t"), 3 * earth_mu / 343e18 * out.cross(inertia * out)) < 1e-13);
  CHECK(gap(run.extra_vector(1, 0, "applied_f"), target.attitude * Vector3d(1, 0, 0)) < 1e-15);
  CHECK(gap(run.extra_vector(1, 0, "applied_t"), Vector3d(0, 0, -2)) < 1e-15);
  CHECK(gap(run.extra_vector(1, 0, "p"), Vector3d(0, 50 * 7700, 0)) < 1e-9);
  CHECK(gap(run.extra_vector(1, 0, "h"), target.attitude * Vector3d(inertia * target.rate)) < 1e-17);
  CHECK(std::abs(run.extra(1, 0, "kinetic_energy") + run.extra(1, 0, "potential_energy") +
                 50 * earth_mu / (2 * run.extra(1, 0, "semi_major_axis"))) < 1e-4);
  CHECK(gap(run.extra_vector(0, 0, "rel_"), Vector3d(-100, 20, 5)) < 1e-9);
  CHECK(gap(run.extra_vector(0, 0, "rel_v"), Vector3d(0.1, 0, 0)) < 1e-12);
}

TEST_CASE("the torques of air and light in the columns are those that turn the body") {
  for (const std::string& method : {by_rk4, by_adaptive}) {
    Logged run(scenario_of(pair_in_orbit,
                           {method, "/duration=0.01", "/output={'every': 0.01, 'columns': ['forces', 'momentum']}",
                            "/environment/atmosphere={'model': 'constant', 'density': 1e-13}",
                            "/bodies/1/drag={'cd': 2, 'area': 3, 'center_of_pressure': [0, 0, 0.5]}",
                            "/bodies/1/radiation={'cr': 1.3, 'area': 3, 'center_of_pressure': [1, 0.2, 0]}"}));
    run.simulation.run();
    const Vector3d light = run.extra_vector(1, 0, "radiation_f");
    const Rotationd attitude = run.rows[1][0].state.attitude;
    CHECK(std::abs(light.norm() / (3.9 * 4.53918e-6 / (0.9833 * 0.9833)) - 1) < 1e-3);  // The Sun is 0.9833 au away.
    const Vector3d torque = attitude * run.extra_vector(1, 0, "drag_t") + (attitude * Vector3d(1, 0.2, 0)).cross(light);
    CHECK(relative_gap((run.extra_vector(1, 1, "h") - run.extra_vector(1, 0, "h")) / 0.01, torque) < 1e-4);
  }
}

TEST_CASE("air and light turn a tree about its own centre of mass, and not its root's origin") {
  // The centre is at (0.5, 0, 1).
  Logged run(
      scenario_of(pair_in_orbit,
                  {"/output={'columns': ['forces']}", "/environment/atmosphere={'model': 'constant', 'density': 1e-13}",
                   "/bodies/0={'name': 'mast', 'mass': 50, 'attach': {'to': 'target', 'position': [1, 0, 2]}}",
                   "/bodies/1/drag={'cd': 2, 'area': 3, 'center_of_pressure': [0, 0, 0.5]}",
                   "/bodies/1/radiation={'cr': 1.3, 'area': 3, 'center_of_pressure': [1, 0.2, 0]}"}));
  run.simulation.run();
  const Rotationd to_body = run.rows[1][0].state.attitude.inverse();
  const Vector3d air = to_body * run.extra_vector(1, 0, "drag_f"),
                 light = to_body * run.extra_vector(1, 0, "radiation_f");
  CHECK(relative_gap(run.extra_vector(1, 0, "drag_t"), Vector3d(-0.5, 0, -0.5).cross(air)) < 1e-14);
  CHECK(relative_gap(run.extra_vector(1, 0, "radiation_t"), Vector3d(0.5, 0.2, -1).cross(light)) < 1e-14);
}

TEST_CASE("only the bodies that are listed are sampled") {
  Logged run(scenario_of(pair_in_orbit, {"/output={'bodies': ['target']}"}));
  run.simulation.run();
  CHECK(run.rows[0].empty());
  CHECK(run.rows[1].size() == 1);
}

}  // namespace
}  // namespace berth::test
