#include <fmt/core.h>

#include <berth/io/logs/detail/mass_records.hpp>
#include <berth/io/logs/detail/run_summary.hpp>
#include <berth/io/logs/log_file.hpp>
#include <berth/io/logs/references.hpp>
#include <berth/io/text/detail/json_text.hpp>
#include <berth/io/text/detail/text_file.hpp>

namespace berth {
namespace {

void add_warnings(std::vector<Warning>& all, const std::vector<Warning>& more) {
  all.insert(all.end(), more.begin(), more.end());
}

Warning epoch_assumed(const LogFile& log, const WorldSetting& setting, std::string_view remedy) {
  return {log.frames[0].file, "",
          fmt::format("its first date, {} TAI, is taken as time 0, since no epoch is known; {}",
                      setting.epoch.value_or(Epoch()).format(TimeScale::tai), remedy)};
}

}  // namespace

Recording read_recording(const Scenario& scenario, const Reference& reference) {
  Recording recording{.tolerances = reference.tolerances};
  const detail::BodyNames bodies(scenario);
  WorldSetting setting = WorldSetting::of(scenario.environment);
  for (const Reference::Log& entry : reference.logs) {
    const std::size_t body =
        bodies.find(entry.body, scenario.source, "/reference/logs" + detail::pointer_step(entry.body));
    const bool had_epoch = setting.epoch.has_value();
    LogFile log = read_log(entry.source, setting, entry.body);
    if (log.dated && !had_epoch) log.warnings.push_back(epoch_assumed(log, setting, "give the scenario an 'epoch'"));
    add_warnings(recording.warnings, log.warnings);
    recording.logs.push_back({body, std::move(log.frames)});
  }
  if (reference.mass) {
    recording.mass_file = reference.mass->string();
    recording.masses = detail::parse_mass_records(detail::read_text(*reference.mass, detail::limits::json_file_bytes),
                                                  recording.mass_file, scenario, reference.mass_time);
  }
  return recording;
}

Comparison compare_logs(const LogSource& ours, const LogSource& reference, const Tolerances& tolerances,
                        const std::optional<Epoch>& epoch) {
  detail::RunSummary run = detail::summary_beside(ours.file);
  if (epoch) run.setting.epoch = epoch;
  const bool had_epoch = run.setting.epoch.has_value();
  const std::string name = ours.file.stem().string();

  LogFile our_log = read_log(ours, run.setting, reference.vehicle.empty() ? name : reference.vehicle);
  for (Trajectory& frame : our_log.frames) {
    if (frame.vehicle.empty()) frame.vehicle = name;
  }
  const LogFile their_log = read_log(reference, run.setting, our_log.frames[0].vehicle);

  std::vector<Warning> warnings = std::move(run.warnings);
  add_warnings(warnings, our_log.warnings);
  add_warnings(warnings, their_log.warnings);
  if (!had_epoch && our_log.dated != their_log.dated) {
    warnings.push_back(epoch_assumed(our_log.dated ? our_log : their_log, run.setting, "give one with --epoch"));
  }
  Comparison comparison = compare(our_log.frames, their_log.frames, tolerances, run.facts);
  comparison.warnings.insert(comparison.warnings.begin(), warnings.begin(), warnings.end());
  return comparison;
}

}  // namespace berth
