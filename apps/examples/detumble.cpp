// A controller closed around the simulator: it stops a tumble with limited torque, at 10 Hz, and then lets a probe go.
#include <iostream>

#include <berth/sim/simulation.hpp>

namespace {

berth::Scenario tumbling_satellite() {
  berth::BodySpec satellite{.name = "satellite", .state = berth::StartState{.rate = {0.3, -0.2, 0.4}}};
  satellite.properties = {120, {0, 0, 0}, berth::Vector3d(10, 14, 18).asDiagonal()};
  berth::BodySpec probe{.name = "probe", .attach = berth::Attach{.to = "satellite", .pose = {{1, 0, 0}}}};
  probe.properties = {10, {0, 0, 0}, berth::Matrix3d::Identity()};
  return {.duration = 200, .bodies = {satellite, probe}};
}

void print_motion(const berth::Simulation& simulation, std::size_t body) {
  std::cout << "t = " << simulation.time() << " s: rate " << simulation.state(body).rate.norm() << " rad/s, momentum "
            << simulation.totals(body).angular_momentum.norm() << " N m s\n";
}

}  // namespace

int main() try {
  berth::Simulation simulation(tumbling_satellite());
  const std::size_t satellite = simulation.body("satellite");
  const std::size_t jets = simulation.add_load({.body = "satellite"});
  simulation.add_controller(0.1, [=](berth::Simulation& now) {
    const berth::Vector3d rate = now.state(satellite, berth::Frame::structure).rate;
    now.set_load(jets, berth::Vector3d::Zero(), (-8 * rate).cwiseMin(0.2).cwiseMax(-0.2));
  });

  for (const double time : {0, 30, 60, 120}) {
    simulation.advance_to(time);
    print_motion(simulation, satellite);
  }
  simulation.apply(berth::Detach{.body = "probe", .impulse = 5, .direction = berth::Vector3d::UnitX()});
  simulation.run();
  const berth::FrameStated probe = simulation.state(simulation.body("probe")).relative_to(simulation.state(satellite));
  std::cout << "The probe is " << probe.position.norm() << " m away.\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
