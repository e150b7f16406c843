#include "commands.hpp"
#include "terminal.hpp"

namespace berth::cli {

void add_set_option(CLI::App& command, std::vector<std::string>& overrides) {
  // Each value is taken whole: left to itself, the parser would split one that looks like a list.
  command
      .add_option_function<std::string>(
          "--set", [&overrides](const std::string& assignment) { overrides.push_back(assignment); },
          "Override one value of the scenario, as in --set /duration=60. May be repeated")
      ->trigger_on_parse()
      ->type_name("POINTER=JSON");
}

void ScenarioArguments::add_to(CLI::App& command) {
  command.add_option("SCENARIO", path, "The scenario, a JSON file")->required();
  add_set_option(command, overrides);
}

ScenarioFile ScenarioArguments::read() const {
  ScenarioFile file = read_scenario(path, overrides);
  print_warnings(file.warnings);
  return file;
}

}  // namespace berth::cli
