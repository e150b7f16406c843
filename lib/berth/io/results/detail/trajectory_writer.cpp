#include <berth/io/results/detail/trajectory_writer.hpp>
#include <berth/io/text/detail/csv.hpp>
#include <berth/io/text/detail/numbers.hpp>

namespace berth::detail {

std::string trajectory_file_name(std::string_view body) { return file_stem(body) + ".csv"; }

TrajectoryWriter::TrajectoryWriter(const Simulation& simulation, ResultsFolder& folder)
    : folder_(folder), files_(simulation.scenario().bodies.size()) {
  for (const std::size_t body : simulation.sampled_bodies()) {
    files_[body] = folder.add_file(trajectory_file_name(simulation.scenario().bodies[body].name));
    row_ = "time,x,y,z,vx,vy,vz,qw,qx,qy,qz,wx,wy,wz";
    for (const std::string& name : simulation.extra_columns(body)) append_text_field(row_ += ',', name);
    folder.append(files_[body], row_ += '\n');
  }
}

void TrajectoryWriter::on_sample(const Sample& sample) {
  const auto add = [&](const auto& values) {
    for (const double value : values) append_number(row_ += ',', value);
  };
  row_.clear();
  append_number(row_, sample.time);
  add(sample.state.position);
  add(sample.state.velocity);
  append_number(row_ += ',', sample.state.attitude.w());
  add(sample.state.attitude.xyz());
  add(sample.state.rate);
  add(sample.extras);
  folder_.append(files_[sample.body], row_ += '\n');
}

}  // namespace berth::detail
