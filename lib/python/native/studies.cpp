// Whole jobs: comparisons, masses and sweeps. Each runs without the GIL.
#include <berth/io/logs/references.hpp>
#include <berth/sim/mass_timeline.hpp>

#include "run.hpp"

namespace berth::python {
namespace {

std::string compare_files(const std::string& ours, const std::string& reference, const std::string& vehicle,
                          const std::array<std::optional<double>, 4>& tolerances) {
  const pybind11::gil_scoped_release released;
  return comparison_for_python(compare_logs({ours}, {.file = reference, .vehicle = vehicle},
                                            {tolerances[0], tolerances[1], tolerances[2], tolerances[3]}));
}

auto composites_at(const Source& source, double time) {
  const pybind11::gil_scoped_release released;
  const ScenarioFile file = read_source(source);
  std::vector<std::pair<std::string, MassPropertiesd>> composites;
  for (const BodyMass& body : masses_at(file.scenario, time)) {
    composites.emplace_back(file.scenario.bodies[composites.size()].name, body.composite);
  }
  std::vector<std::string> warnings;
  for (const Warning& warning : file.warnings) warnings.push_back(warning.text());
  return std::pair(composites, warnings);
}

}  // namespace

void bind_studies(pybind11::module_& module) {
  module.def("compare", compare_files);
  module.def("composites", composites_at);
}

}  // namespace berth::python
