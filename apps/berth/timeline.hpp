// The account of a run's events that `berth run` prints.
#pragma once

#include <string>

#include <berth/sim/simulation.hpp>

namespace berth::cli {

/// Each event so far, with the masses after it and what it did to momentum and energy. A long list is cut short.
[[nodiscard]] std::string timeline_text(const Simulation& simulation);

}  // namespace berth::cli
