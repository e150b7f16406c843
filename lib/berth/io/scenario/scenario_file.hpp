// Reads a scenario from JSON.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <berth/sim/scenario.hpp>
#include <berth/support/error.hpp>
#include <berth/validation/reference.hpp>

namespace berth {

struct ScenarioFile {
  Scenario scenario;
  std::optional<Reference> reference;
  std::vector<Warning> warnings;
  std::vector<std::filesystem::path> inputs;  ///< The other files that it names.
};

/// Each override is "POINTER=JSON", as --set takes it. Throws an input Error for anything that is not in the format.
/// Whether the timeline is possible is checked by Simulation.
[[nodiscard]] ScenarioFile read_scenario(const std::filesystem::path& path,
                                         const std::vector<std::string>& overrides = {});

/// As read_scenario(), for text that is taken to lie at `path`: messages name it, and other files are found from it.
[[nodiscard]] ScenarioFile parse_scenario(std::string_view text, const std::filesystem::path& path = "scenario",
                                          const std::vector<std::string>& overrides = {});

}  // namespace berth
