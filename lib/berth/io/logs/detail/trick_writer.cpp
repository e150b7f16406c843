#include <cctype>
#include <set>

#include <fmt/core.h>

#include <berth/io/logs/detail/column_map.hpp>
#include <berth/io/logs/detail/trick_writer.hpp>
#include <berth/io/results/detail/trajectory_writer.hpp>
#include <berth/io/text/detail/numbers.hpp>
#include <berth/support/detail/words.hpp>
#include <berth/validation/trajectory.hpp>

namespace berth::detail {
namespace {

std::string trick_file_name(std::string_view body) { return "log_" + trajectory_file_name(body); }

std::string trick_header(std::string body) {
  for (char& c : body) c = c > 0 && std::isalnum(c) != 0 ? c : '_';
  std::string header = fmt::format("{} {{s}}", trick_time_name);
  const auto add = [&](const ColumnMap::Group& group, std::string_view unit) {
    for (const std::string& name : group.names) header += fmt::format(",{} {{{}}}", name, unit);
  };
  for (const Frame frame : body_frames) {
    const ColumnMap columns = jeod_columns(body + ".dyn_body", frame);
    add(columns.position, "m");
    add(columns.velocity, "m/s");
    add(columns.quaternion, "--");
    add(columns.matrix, "--");
    add(columns.rate, "rad/s");
  }
  return header + '\n';
}

class TrickWriter final : public LogWriter {
 public:
  TrickWriter(const Simulation& simulation, ResultsFolder& folder)
      : folder_(folder), files_(simulation.scenario().bodies.size()) {
    for (const std::size_t body : simulation.sampled_bodies()) {
      files_[body] = folder.add_file(trick_file_name(simulation.scenario().bodies[body].name), OnResume::start_again);
    }
  }

  void observe(Simulation& simulation) override {
    LogWriter::observe(simulation);
    simulation_ = &simulation;
    for (const std::size_t body : simulation.sampled_bodies()) {
      folder_.append(files_[body], trick_header(simulation.scenario().bodies[body].name));
    }
  }

  void on_sample(const Sample& sample) override {
    const auto add = [&](const auto& values) {
      for (const double value : values) append_number(row_ += ',', value);
    };
    row_.clear();
    append_number(row_, sample.time);
    for (const Frame frame : body_frames) {
      const FrameStated state = simulation_->state(sample.body, frame);
      const Rotationd parent_in_this = state.attitude.inverse().canonical();
      add(state.position);
      add(state.velocity);
      append_number(row_ += ',', parent_in_this.w());
      add(parent_in_this.xyz());
      const Matrix3d matrix = parent_in_this.matrix();
      for (int row = 0; row < 3; ++row) add(matrix.row(row));
      add(state.rate);
    }
    folder_.append(files_[sample.body], row_ += '\n');
  }

 private:
  ResultsFolder& folder_;
  std::vector<std::size_t> files_;  // By body.
  const Simulation* simulation_ = nullptr;
  std::string row_;
};

}  // namespace

void check_trick_writable(const Scenario& scenario) {
  std::set<std::string> trajectories;
  for (const BodySpec& body : scenario.bodies) trajectories.insert(lower_case(trajectory_file_name(body.name)));
  for (const BodySpec& body : scenario.bodies) {
    if (!trajectories.contains(lower_case(trick_file_name(body.name)))) continue;
    throw Error::input(scenario.source, "/bodies",
                       fmt::format("the Trick log of {} would have the name of another body's trajectory, {}; rename "
                                   "one of the two",
                                   in_quotes(body.name), in_quotes(trick_file_name(body.name))));
  }
}

std::unique_ptr<LogWriter> trick_writer(const Simulation& simulation, ResultsFolder& folder) {
  return std::make_unique<TrickWriter>(simulation, folder);
}

}  // namespace berth::detail
