#include <memory>

#include "commands.hpp"
#include "recorded_run.hpp"
#include "recorded_sweep.hpp"

namespace berth::cli {
namespace {

struct ResumeOptions {
  std::string folder, scenario;
};

}  // namespace

Work resume_command(CLI::App& command) {
  const auto options = std::make_shared<ResumeOptions>();
  command.add_option("DIR", options->folder, "The results folder of a run or a sweep that was interrupted or killed")
      ->required();
  command.add_option("--scenario", options->scenario, "Where the scenario is, if it has moved")->type_name("FILE");
  return [options] {
    return (holds_sweep(options->folder) ? resume_sweep : resume_run)(options->folder, options->scenario);
  };
}

}  // namespace berth::cli
