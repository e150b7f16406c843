// Simulations from JSON text, for tests of jointed trees.
#pragma once

#include <string>
#include <vector>

#include <helpers/checks.hpp>

#include <berth/io/scenario/scenario_file.hpp>
#include <berth/sim/simulation.hpp>

namespace berth::test {

/// `keys` are those of a scenario, less "berth". The method is adaptive at 1e-13 unless they give one.
inline Scenario scenario_with(const std::string& keys, const std::vector<std::string>& overrides = {}) {
  const bool has_method = keys.find("\"integrator\"") != std::string::npos;
  const std::string method = has_method ? "" : R"("integrator": {"method": "adaptive", "tolerance": 1e-13}, )";
  return parse_scenario("{\"berth\": 1, " + method + keys + "}", "scenario", overrides).scenario;
}

inline Simulation flown(const std::string& keys, const std::vector<std::string>& overrides = {}) {
  Simulation simulation(scenario_with(keys, overrides));
  simulation.run();
  return simulation;
}

/// Of every tree together.
inline Totals all_totals(const Simulation& simulation) {
  Totals all;
  for (std::size_t body = 0; body < simulation.scenario().bodies.size(); ++body) {
    if (!simulation.mass(body).parent) all += simulation.totals(body);
  }
  return all;
}

inline double energy_of(const Totals& totals) { return totals.internal_energy + totals.spring_energy; }

}  // namespace berth::test
