#include <cmath>
#include <utility>

#include <nlohmann/json.hpp>

#include <berth/io/logs/detail/comparison_output.hpp>
#include <berth/io/logs/references.hpp>

#include "run.hpp"

namespace berth::python {

ScenarioFile read_source(const Source& source) {
  const auto& [path, text, overrides] = source;
  return text ? parse_scenario(*text, path, overrides) : read_scenario(path, overrides);
}

std::string comparison_for_python(const Comparison& comparison) {
  nlohmann::json json = detail::comparison_json(comparison);
  json["text"] = detail::comparison_text(comparison);
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Run::Run(ScenarioFile file)
    : reference_(std::move(file.reference)),
      file_warnings_(std::move(file.warnings)),
      simulation_(std::move(file.scenario)),
      samples_(simulation_.scenario().bodies.size()) {
  simulation_.add_observer(*this);
}

Simulation& Run::simulation() {
  if (advancing_ && *advancing_ != std::this_thread::get_id()) {
    throw Error::input("", "", "another thread is advancing this simulation; give each thread its own");
  }
  return simulation_;
}

void Run::advance(const std::function<void(Simulation&)>& work) {
  struct Claim {
    std::optional<std::thread::id>& owner;
    std::optional<std::thread::id> before = std::exchange(owner, std::this_thread::get_id());
    ~Claim() { owner = before; }
  };
  Simulation& ours = simulation();
  const Claim claim{advancing_};
  const pybind11::gil_scoped_release released;
  work(ours);
}

std::string Run::run_and_compare() {
  std::string comparison;
  advance([&](Simulation& ours) {
    if (!reference_ || reference_->empty()) return ours.run();
    comparison = comparison_for_python(run_against(ours, read_recording(ours.scenario(), *reference_)));
  });
  return comparison;
}

void Run::restore(const std::string& snapshot) {
  simulation().restore(snapshot);
  for (Table& table : samples_) table.drop_from(std::nextafter(simulation_.time(), HUGE_VAL));
  warnings_taken_ = simulation_.warnings().size();
}

pybind11::bytearray Run::samples(std::size_t body) {
  static_cast<void>(simulation());
  const std::vector<double>& numbers = samples_.at(body).numbers;
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(double)};
}

std::vector<std::string> Run::take_warnings() {
  const std::vector<Warning>& all = simulation().warnings();
  std::vector<std::string> texts;
  for (const Warning& warning : std::exchange(file_warnings_, {})) texts.push_back(warning.text());
  for (; warnings_taken_ < all.size(); ++warnings_taken_) texts.push_back(all[warnings_taken_].text());
  return texts;
}

void Run::on_sample(const Sample& sample) {
  const Numbers<FrameStated> state = numbers_of(sample.state);
  Table& table = samples_[sample.body];
  table.width = 1 + state.size() + sample.extras.size();
  table.drop_from(sample.time);  // A snapshot from before the start gives its first row again.
  table.numbers.push_back(sample.time);
  table.numbers.insert(table.numbers.end(), state.begin(), state.end());
  table.numbers.insert(table.numbers.end(), sample.extras.begin(), sample.extras.end());
}

}  // namespace berth::python
