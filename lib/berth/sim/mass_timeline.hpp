// The mass tree through a scenario's events.
//
// Nothing is flown unless the masses depend on the motion, so a scenario needs no duration for this, and may have
// bodies that could not fly, such as a point mass.
#pragma once

#include <string>
#include <vector>

#include <berth/sim/reports.hpp>
#include <berth/sim/scenario.hpp>

namespace berth {

/// Every body, in the scenario's order, once the events up to and at `time` have run.
[[nodiscard]] std::vector<BodyMass> masses_at(const Scenario& scenario, double time);

struct MassPhase {
  double time = 0;
  std::string cause;  ///< "start", or the summary of the event that began it.
  std::vector<BodyMass> bodies;
};

/// The tree at the start and after each event that changes it.
[[nodiscard]] std::vector<MassPhase> mass_phases(const Scenario& scenario);

}  // namespace berth
