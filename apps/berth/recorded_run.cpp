#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <berth/io/logs/detail/comparison_output.hpp>
#include <berth/io/logs/detail/log_writers.hpp>
#include <berth/io/logs/detail/run_summary.hpp>
#include <berth/io/logs/references.hpp>
#include <berth/io/report/detail/recorder.hpp>
#include <berth/io/report/detail/reports.hpp>
#include <berth/io/results/detail/run_record.hpp>
#include <berth/io/results/detail/trajectory_writer.hpp>
#include <berth/io/text/detail/text_file.hpp>
#include <berth/support/version.hpp>
#include <berth/validation/recording.hpp>

#include "interrupt.hpp"
#include "recorded_run.hpp"
#include "terminal.hpp"
#include "timeline.hpp"

namespace berth::cli {
namespace {

struct Interrupted : std::exception {};

/// A scenario that has been read and checked, with all that it refers to.
struct Prepared {
  explicit Prepared(const detail::RunRequest& request)
      : file(ScenarioArguments{request.scenario, request.overrides}.read()),
        simulation(file.scenario),
        run{std::string(version()), request, detail::hash_inputs(request.scenario, file.inputs)} {
    run.request.scenario = std::filesystem::absolute(request.scenario).string();
    detail::check_log_formats(file.scenario, request.extras);
    if (file.reference) recording = read_recording(file.scenario, *file.reference);
  }

  ScenarioFile file;
  Simulation simulation;
  detail::Checkpoint run;
  std::optional<Recording> recording;
};

class RecordedRun : public Observer {
 public:
  RecordedRun(Prepared& prepared, detail::ResultsFolder& folder)
      : prepared_(prepared),
        simulation_(prepared.simulation),
        folder_(folder),
        writer_(simulation_, folder),
        recorder_(simulation_, folder),
        logs_(simulation_, folder, prepared.run.request.extras) {
    simulation_.add_observer(writer_);
    simulation_.add_observer(recorder_);
    simulation_.add_observer(*this);
  }

  void begin() {
    std::vector<Warning> warnings;
    folder_.begin(detail::readable_json(record("partial")), warnings);
    print_warnings(warnings);
    if (prepared_.run.request.checkpoint_every) save_checkpoint();
  }

  Exit finish() {
    print_new_warnings();
    plan_checkpoint();
    catch_interrupts();
    std::optional<Comparison> comparison;
    try {
      comparison = run_and_compare();
    } catch (const Interrupted&) {
      print_account();
      fmt::print("Interrupted at t = {} s. Go on with: berth resume {}\n", simulation_.time(), folder_.path().string());
      return Exit::interrupted;
    } catch (const Error& error) {
      print_account();
      // If it is the results that could not be written, the partial folder stays as it is, to be resumed.
      if (error.file().starts_with(folder_.partial().string())) throw;
      logs_.close();
      nlohmann::ordered_json failed = record("failed");
      failed["error"] = error.what();
      const std::filesystem::path kept = folder_.keep_failed(detail::readable_json(failed));
      fmt::print("The rows so far are in {}\n", kept.string());
      report_failed_run(kept);
      throw Error(Error::Kind::run, error.file(), error.place(), error.reason());
    }
    print_account();
    logs_.close();
    nlohmann::ordered_json complete = record("complete");
    if (comparison) complete["comparison"] = detail::comparison_json(*comparison);
    if (comparison) recorder_.add_comparison(*comparison);
    folder_.publish(detail::readable_json(complete));
    const std::size_t count = simulation_.sampled_bodies().size();
    fmt::print("Ran to t = {:.9g} s. Wrote {} and run.json to {}\n", simulation_.time(),
               count == 1 ? "1 trajectory" : fmt::format("{} trajectories", count), folder_.path().string());
    renew_report(folder_.path());
    if (!comparison) return Exit::success;
    fmt::print("\n{}", detail::comparison_text(*comparison));
    print_warnings(comparison->warnings);
    return comparison->passed() ? Exit::success : Exit::out_of_tolerance;
  }

  void on_progress(const Simulation& simulation) override {
    progress_.update(simulation.time() / *simulation.scenario().duration);
    if (simulation.finished()) return;
    const bool stop = interrupt_requested();
    if (stop || simulation.time() >= next_checkpoint_) save_checkpoint();
    if (stop) throw Interrupted();
  }

 private:
  void renew_report(const std::filesystem::path& results) const {
    detail::remove_stale_report(results);
    const std::vector<std::string>& extras = prepared_.run.request.extras;
    if (std::find(extras.begin(), extras.end(), "report") != extras.end()) write_report(results);
  }

  /// It is the run's own error that must reach the user.
  void report_failed_run(const std::filesystem::path& results) const {
    try {
      renew_report(results);
    } catch (const Error& error) {
      print_warning({error.file(), error.place(), "no report was written: " + error.reason()});
    }
  }

  std::optional<Comparison> run_and_compare() {
    if (simulation_.time() == 0) return run_from_start(simulation_);
    simulation_.run();
    if (!prepared_.recording && logs_.empty()) return std::nullopt;
    // A comparison and the other formats need the whole run, so after a resume they get another, with the same bits.
    Simulation again(simulation_.scenario());
    return run_from_start(again);
  }

  std::optional<Comparison> run_from_start(Simulation& simulation) {
    logs_.observe(simulation);
    if (prepared_.recording) return run_against(simulation, *prepared_.recording);
    simulation.run();
    return std::nullopt;
  }

  [[nodiscard]] nlohmann::ordered_json record(std::string_view status) const {
    nlohmann::ordered_json json = detail::run_record(simulation_, prepared_.run, folder_.file_names(), status);
    json["setting"] = detail::setting_json(simulation_.scenario());
    return json;
  }

  void save_checkpoint() {
    detail::Checkpoint checkpoint = prepared_.run;
    checkpoint.snapshot = simulation_.snapshot();
    checkpoint.file_sizes = folder_.sync();
    detail::replace_file(folder_.partial() / detail::checkpoint_name, detail::checkpoint_bytes(std::move(checkpoint)),
                         true);
    plan_checkpoint();
  }

  void plan_checkpoint() {
    const std::optional<double> every = prepared_.run.request.checkpoint_every;
    next_checkpoint_ = every ? (std::floor(simulation_.time() / *every) + 1) * *every : INFINITY;
  }

  void print_new_warnings() {
    const std::vector<Warning>& all = simulation_.warnings();
    print_warnings({all.begin() + static_cast<std::ptrdiff_t>(warnings_printed_), all.end()});
    warnings_printed_ = all.size();
  }

  void print_account() {
    progress_.clear();
    fmt::print("{}", timeline_text(simulation_));
    print_new_warnings();
  }

  Prepared& prepared_;
  Simulation& simulation_;
  detail::ResultsFolder& folder_;
  detail::TrajectoryWriter writer_;
  detail::ReportRecorder recorder_;
  detail::LogWriters logs_;
  ProgressBar progress_;
  double next_checkpoint_ = 0;
  std::size_t warnings_printed_ = 0;
};

}  // namespace

Exit start_run(const detail::RunRequest& request, const std::filesystem::path& folder) {
  Prepared prepared(request);
  detail::ResultsFolder results(folder);
  RecordedRun run(prepared, results);
  run.begin();
  return run.finish();
}

Exit resume_run(const std::filesystem::path& folder, const std::string& scenario) {
  namespace fs = std::filesystem;
  if (!fs::is_directory(folder)) throw Error::input(folder.string(), "", "there is no such results folder");
  detail::ResultsFolder results(folder);
  const fs::path path = results.partial() / detail::checkpoint_name;
  if (!fs::exists(path)) {
    const bool has_results = fs::exists(folder / detail::ResultsFolder::record_name);
    if (has_results && !fs::exists(results.partial())) {
      fmt::print("Nothing to resume: the run in {} has ended.\n", folder.string());
      return Exit::success;
    }
    throw Error::input(path.string(), "",
                       "there is no checkpoint; a run leaves one at Ctrl-C, and with --checkpoint-every");
  }
  detail::Checkpoint checkpoint = detail::parse_checkpoint(detail::read_bytes(path), path.string());
  if (!scenario.empty()) checkpoint.request.scenario = scenario;
  if (!fs::exists(checkpoint.request.scenario)) {
    throw Error::input(checkpoint.request.scenario, "",
                       "the scenario is no longer here; say where it is with --scenario");
  }
  detail::require_same_inputs(
      {checkpoint.inputs.begin(), checkpoint.inputs.begin() + (checkpoint.inputs.empty() ? 0 : 1)},
      detail::hash_inputs(checkpoint.request.scenario, {}));
  Prepared prepared(checkpoint.request);
  detail::require_same_inputs(checkpoint.inputs, prepared.run.inputs);
  if (checkpoint.berth_version != version()) {
    print_warning({path.string(), "",
                   fmt::format("made by berth {}, so the last digits may differ from an unbroken run's",
                               checkpoint.berth_version)});
  }
  RecordedRun run(prepared, results);
  try {
    prepared.simulation.restore(checkpoint.snapshot);
  } catch (const Error& error) {
    throw error.in_file(path.string());
  }
  results.rewind(checkpoint.file_sizes);
  fmt::print("Resuming at t = {} s\n", prepared.simulation.time());
  return run.finish();
}

}  // namespace berth::cli
