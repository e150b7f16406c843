#include <algorithm>

#include <berth/sim/detail/scenario_checks.hpp>
#include <berth/sweep/detail/trial.hpp>

namespace berth::detail {
namespace {

/// Samples end steps, so they stay unless each falls where a fixed step ends anyway. With a condition or a mechanism
/// they always stay: a sample's time may be a rounding away from the step's, and the search for a passage would show
/// it.
Scenario without_rows(Scenario scenario) {
  scenario.output.bodies.emplace();
  const auto is_conditional = [](const Event& event) { return std::holds_alternative<Condition>(event.when); };
  if (!suits_lanes(scenario) || !(scenario.duration > 0) ||
      std::any_of(scenario.events.begin(), scenario.events.end(), is_conditional)) {
    return scenario;
  }
  const double every = sample_interval(scenario), step = scenario.integrator.step;
  if (std::abs(std::round(every / step) * step - every) <= 2 * std::numeric_limits<double>::epsilon() * every) {
    scenario.output.every = scenario.duration;
  }
  return scenario;
}

}  // namespace

bool suits_lanes(const Scenario& scenario) {
  using Method = IntegratorSpec::Method;
  const auto is_rigid = [](const Attach* attach) {
    return attach == nullptr || attach->joint.type == JointType::fixed;
  };
  // A mechanism may call for a stop at any step, and that ends the steps of every other tree too.
  return (scenario.integrator.method == Method::rk4 || scenario.integrator.method == Method::midpoint) &&
         std::all_of(scenario.bodies.begin(), scenario.bodies.end(),
                     [&](const BodySpec& body) {
                       return body.equipment.empty() && is_rigid(body.attach ? &*body.attach : nullptr);
                     }) &&
         std::all_of(scenario.events.begin(), scenario.events.end(),
                     [&](const Event& event) { return is_rigid(std::get_if<Attach>(&event.action)); });
}

Trial::Trial(Scenario scenario, bool offer_legs, const Wanted& wanted, const std::atomic<bool>& cancelled)
    : offers_legs_(offer_legs && suits_lanes(scenario)),
      wanted_(wanted),
      cancelled_(cancelled),
      simulation_(without_rows(std::move(scenario))),
      engine_(Engine::of(simulation_)) {
  gauges_.reserve(wanted.measures.size());
  for (const Measure& measure : wanted.measures) gauges_.emplace_back(measure, engine_);
  simulation_.add_observer(*this);
}

void Trial::on_progress(const Simulation& /*simulation*/) {
  if (cancelled_.load(std::memory_order_relaxed)) throw Cancelled();
}

void Trial::advance_to(double time) {
  simulation_.advance_to(time);
  for (Gauge& gauge : gauges_) gauge.visit();
}

void Trial::go() {
  for (std::size_t i = 0; i < legs_.size(); ++i) flights_[i]->accept(legs_[i]);
  legs_.clear();
  flights_.clear();
  for (advance_to(next_); !simulation_.finished(); advance_to(next_)) {
    next_ = *simulation_.scenario().duration;
    for (const Gauge& gauge : gauges_) next_ = std::min(next_, gauge.next_edge());
    if (std::any_of(gauges_.begin(), gauges_.end(), [](const Gauge& gauge) { return gauge.needs_each_step(); })) {
      if (const double end = engine_.look_ahead(); !earlier(next_, end)) next_ = end;
      for (Gauge& gauge : gauges_) gauge.scan(next_);
    } else if (offers_legs_) {
      if (const double stop = engine_.next_stop(); !earlier(next_, stop)) next_ = stop;
      if (!engine_.is_watching()) find_legs(next_);
      if (!legs_.empty()) return;
    }
  }
}

void Trial::find_legs(double target) {
  // Filling and emptying a lane costs about as much as a few steps do.
  constexpr std::int64_t fewest_steps = 16;
  engine_.look_ahead();  // After an event, the first step may be a short one that leads back to the grid.
  for (const std::size_t root : engine_.world().flying()) {
    auto* flight = dynamic_cast<RigidFlight*>(&engine_.world().flight(root));
    const std::optional<PlainLeg> leg = flight != nullptr ? flight->plain_leg(target, target) : std::nullopt;
    if (!leg || leg->leg.count < fewest_steps) continue;
    legs_.push_back(*leg);
    flights_.push_back(flight);
  }
}

void Trial::append_results(std::vector<double>& row) const {
  for (const Gauge& gauge : gauges_) gauge.append_results(row);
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
