#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <berth/io/logs/detail/recorded_state.hpp>
#include <berth/io/logs/detail/reference_section.hpp>
#include <berth/io/logs/log_file.hpp>
#include <berth/validation/detail/interpolation.hpp>

namespace berth::detail {
namespace {

/// The log, cut down to the one sample that is the starting state.
LogFile starting_row(const JsonNode& from, const LogSource& source, WorldSetting setting) {
  const bool has_epoch = setting.epoch.has_value();
  LogFile log = read_log(source, setting);
  log.frames.resize(1);
  std::vector<Trajectory::Sample>& samples = log.frames[0].samples;
  if (samples.empty()) from.fail("the file has no rows");

  const auto at_start = [](const Trajectory::Sample& sample) { return same_logged_time(sample.time, 0); };
  const auto row = std::find_if(samples.begin(), samples.end(), at_start);
  if (log.dated && (!has_epoch || row == samples.end())) {
    const Epoch first = setting.epoch.value_or(Epoch()) + samples[0].time;
    from.fail(
        fmt::format("the scenario's 'epoch' must be a date at which the file has a state; its first is \"{} UTC\"",
                    first.format(TimeScale::utc, 12, setting.time_rules)));
  }
  if (row == samples.end()) {
    log.warnings.push_back(
        from.warning(fmt::format("the first row is of t = {} s, and is taken as time 0", samples[0].time)));
  }
  samples = std::vector{row == samples.end() ? samples[0] : *row};
  return log;
}

}  // namespace

void read_recorded_state(const JsonNode& state, const EnvironmentSpec& environment, ReadContext& context,
                         StartState& start) {
  const JsonNode from = state.at("from");
  state.forbid({"of"}, "beside 'from', which has its own 'frame'");
  const LogSource source = read_log_source(from, context);
  const WorldSetting setting = WorldSetting::of(environment);
  const std::string key =
      fmt::format("{} {} {} {} {} {} {}", source.file.string(), from.json().dump(),
                  setting.epoch ? setting.epoch->format(TimeScale::tai, 15) : "", setting.center,
                  setting.axes == WorldSetting::Axes::gcrf, setting.time_rules.tai_minus_utc.value_or(-1),
                  setting.time_rules.ut1_minus_utc.value_or(-1));
  const auto log = context.cache.get<LogFile>(key, [&] { return starting_row(from, source, setting); });
  context.warnings.insert(context.warnings.end(), log->warnings.begin(), log->warnings.end());

  const Trajectory& recorded = log->frames[0];
  const FrameStated& row = recorded.samples[0].state;
  const auto takes = [&](StatePart part, const JsonNode::Keys& keys) {
    if (recorded.holds[part]) state.forbid(keys, fmt::format("beside 'from', whose file gives the {}", name_of(part)));
    return recorded.holds[part];
  };
  start.of = recorded.frame;
  if (takes(StatePart::position, {"position", "orbit", "geodetic", "frame", "relative_to"}))
    start.position = row.position;
  if (takes(StatePart::velocity, {"velocity", "orbit", "geodetic", "frame", "relative_to"}))
    start.velocity = row.velocity;
  if (takes(StatePart::attitude, {"attitude", "attitude_frame"})) start.attitude = row.attitude;
  if (takes(StatePart::rate, {"rate", "rate_frame"})) start.rate = row.rate;
  if (recorded.holds[StatePart::position] && !recorded.holds[StatePart::velocity] && !state.has("velocity")) {
    context.warnings.push_back(from.warning("the file has no velocity, so the body starts at rest"));
  }
}

}  // namespace berth::detail
