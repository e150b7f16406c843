#include <algorithm>

#include <fmt/core.h>

#include <berth/sim/detail/model/scenario_checks.hpp>
#include <berth/sweep/detail/trial.hpp>

namespace berth::detail {
namespace {

bool has_mechanism(const Scenario& scenario) {
  const auto has_joint = [](const Attach* attach) {
    return attach != nullptr && attach->joint.type != JointType::fixed;
  };
  return !scenario.connectors.empty() ||
         std::any_of(scenario.bodies.begin(), scenario.bodies.end(),
                     [&](const BodySpec& body) {
                       return !body.equipment.empty() || has_joint(body.attach ? &*body.attach : nullptr);
                     }) ||
         std::any_of(scenario.events.begin(), scenario.events.end(),
                     [&](const Event& event) { return has_joint(std::get_if<Attach>(&event.action)); });
}

/// Samples end fixed steps, so they count unless each falls where a fixed step ends anyway. With a condition or a
/// mechanism they always do: a sample's time may be a rounding away from the step's, and the search for a passage would
/// show it. Surfaces are checked for thick air at each.
bool samples_matter(const Scenario& scenario) {
  const auto has_surfaces = [](const BodySpec& body) { return !body.surfaces.empty(); };
  const auto is_conditional = [](const Event& event) { return std::holds_alternative<Condition>(event.when); };
  if (!(scenario.duration > 0) || !scenario.controllers.empty() ||
      std::any_of(scenario.bodies.begin(), scenario.bodies.end(), has_surfaces)) {
    return true;
  }
  if (scenario.integrator.method == IntegratorSpec::Method::adaptive) return false;
  const double every = sample_interval(scenario), step = scenario.integrator.step;
  return has_mechanism(scenario) || std::any_of(scenario.events.begin(), scenario.events.end(), is_conditional) ||
         !(std::abs(std::round(every / step) * step - every) <= 2 * std::numeric_limits<double>::epsilon() * every);
}

Scenario without_rows(Scenario scenario) {
  scenario.output.bodies.emplace();
  if (!samples_matter(scenario)) scenario.output.every = scenario.duration;
  return scenario;
}

}  // namespace

Trial::Trial(Scenario scenario, const Wanted& wanted, const std::atomic<bool>& cancelled)
    : wanted_(wanted),
      cancelled_(cancelled),
      simulation_(without_rows(std::move(scenario))),
      engine_(Engine::of(simulation_)) {
  simulation_.start_controllers(wanted.flight_code);
  measurements_.reserve(wanted.measures.size());
  for (const Measure& measure : wanted.measures) {
    measurements_.emplace_back(measure, engine_, fmt::format("/measures/{}", measurements_.size()));
  }
  simulation_.advance_to(0);
  take_measures();
}

void Trial::take_measures() {
  next_edge_ = *simulation_.scenario().duration;
  for (Measurement& measurement : measurements_) {
    measurement.visit();
    if (earlier(measurement.next_edge(), next_edge_)) next_edge_ = measurement.next_edge();
  }
}

Offer* Trial::go(bool offers) {
  while (!engine_.finished()) {
    if (Offer* offer = engine_.advance_to_pause(next_edge_, simulation_, offers)) return offer;
    if (cancelled_.load(std::memory_order_relaxed)) throw Cancelled();
    take_measures();
  }
  return nullptr;
}

void Trial::append_results(std::vector<double>& row) const {
  for (const Measurement& measurement : measurements_) measurement.append_results(row);
  row.push_back(simulation_.time());
  for (const std::string& name : wanted_.bodies) {
    const FrameStated state = simulation_.state(simulation_.body(name));
    const auto add = [&](const Vector3d& vector) { row.insert(row.end(), vector.begin(), vector.end()); };
    add(state.position);
    add(state.velocity);
    row.push_back(state.attitude.w());
    add(state.attitude.xyz());
    add(state.rate);
  }
}

}  // namespace berth::detail
