#include <iostream>

#include <berth/io/scenario/scenario_file.hpp>
#include <berth/sim/simulation.hpp>

int main(int argc, char** argv) try {
  if (argc != 2) return 2;
  berth::Simulation simulation(berth::read_scenario(argv[1]).scenario);
  simulation.advance_to(11);
  std::cout << simulation.mass(simulation.body("cm")).composite.mass << " kg\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
