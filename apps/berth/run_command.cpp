#include <memory>

#include "commands.hpp"
#include "recorded_run.hpp"

namespace berth::cli {
namespace {

struct RunOptions {
  ScenarioArguments scenario;
  std::string out, checkpoint_every;
  std::vector<std::string> extras;
};

}  // namespace

Work run_command(CLI::App& command) {
  const auto options = std::make_shared<RunOptions>();
  options->scenario.add_to(command);
  command.add_option("--out", options->out, "The folder for the results. By default results/ and the scenario's name")
      ->type_name("DIR");
  command
      .add_option("--checkpoint-every", options->checkpoint_every,
                  "Simulated time between checkpoints, such as 600 or '10 min', for 'berth resume'")
      ->type_name("TIME");
  const auto add_extra = [&](const std::string& name, const std::string& help) {
    command.add_flag_callback(
        "--" + name, [options, name] { options->extras.push_back(name); }, help);
  };
  add_extra("report", "Also write report.html, with a 3D view and plots");
  add_extra("oem", "Also write each body's orbit as a CCSDS OEM");
  add_extra("aem", "Also write each body's attitude as a CCSDS AEM");
  add_extra("trick", "Also write each body's frames as a Trick text log, with JEOD's names");
  return [options] {
    detail::RunRequest request{options->scenario.path, options->scenario.overrides, options->extras};
    if (!options->checkpoint_every.empty()) {
      request.checkpoint_every =
          positive_quantity("--checkpoint-every", options->checkpoint_every, detail::dimension::time);
    }
    return start_run(request,
                     options->out.empty() ? options->scenario.default_folder() : std::filesystem::path(options->out));
  };
}

}  // namespace berth::cli
