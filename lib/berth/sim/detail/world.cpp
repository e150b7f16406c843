// A World's flights and loads. What events do to it is in world_events.cpp.
#include <algorithm>

#include <fmt/core.h>

#include <berth/sim/detail/rigid_flight.hpp>
#include <berth/sim/detail/scenario_checks.hpp>
#include <berth/sim/detail/start_states.hpp>
#include <berth/sim/detail/world.hpp>

namespace berth::detail {
namespace {

/// Puts a value in a sorted list, or takes it out.
template <class Order = std::less<>>
void set_membership(std::vector<std::size_t>& sorted, std::size_t value, bool member, Order order = {}) {
  const auto where = std::lower_bound(sorted.begin(), sorted.end(), value, order);
  const bool present = where != sorted.end() && *where == value;
  if (member && !present) sorted.insert(where, value);
  if (!member && present) sorted.erase(where);
}

auto by_tree(const Assembly& assembly, const std::vector<AppliedLoad>& loads) {
  return [&](std::size_t a, std::size_t b) {
    return std::pair(assembly.root(loads[a].body), a) < std::pair(assembly.root(loads[b].body), b);
  };
}

void require_finite_load(const Vector3d& force, const Vector3d& torque, std::size_t load) {
  if (force.allFinite() && torque.allFinite()) return;
  throw Error::input("", fmt::format("/loads/{}", load), "the force and the torque must be finite");
}

}  // namespace

World::World(const Scenario& scenario, std::vector<Warning>& warnings)
    : rules_(scenario.rules),
      assembly_(scenario),
      surroundings_{Environment(scenario.environment, checked_duration(scenario)), scenario.integrator,
                    *scenario.duration},
      flights_(assembly_.size()) {
  check_scenario(scenario, assembly_, surroundings_.environment, warnings);
  for (std::size_t i = 0; i < scenario.loads.size(); ++i) add_load(scenario.loads[i], fmt::format("/loads/{}", i));
  const std::vector<FrameStated> centers = start_states(assembly_, surroundings_);
  for (std::size_t body = 0; body < assembly_.size(); ++body) {
    if (assembly_.parent(body)) continue;
    check_start(body, centers[body], warnings);
    launch(body, centers[body], 0);
    const std::optional<StepAdvice> advice = step_advice(body, sample_interval(scenario), 0);
    if (advice && advice->unstable) throw Error::input("", "/integrator/step", advice->text);
    if (advice) warnings.push_back({"", "/integrator/step", advice->text});
  }
}

void World::check_start(std::size_t root, const FrameStated& center, std::vector<Warning>& warnings) const {
  if (!environment().has_planet()) return;
  if (center.position.isZero(0)) {
    throw Error::input(
        "", assembly_.place_of(root),
        fmt::format("the tree of {} starts at the centre of the planet, where gravity is infinite; give one "
                    "of its bodies a 'state' with a 'position' or an 'orbit'",
                    assembly_.quoted_name(root)));
  }
  if (const double height = environment().height(0, center.position); height <= deepest_ground) {
    warnings.push_back(
        {"", assembly_.place_of(root),
         fmt::format("the tree of {} starts {:.0f} km under the surface, which therefore does not stop it; "
                     "a bare position is in metres from the planet's centre",
                     assembly_.quoted_name(root), -height / 1000)});
  }
}

void World::launch(std::size_t root, const FrameStated& center, double time) {
  if (assembly_.is_mechanism(root)) {
    std::unique_ptr<TreeMechanism> tree = new_mechanism(root, time);
    tree->put_center(center);
    launch(std::move(tree));
  } else if (assembly_.held(root)) {
    install(root, std::make_unique<HeldFlight>(assembly_, root, surroundings_, time, center));
  } else {
    install(root, std::make_unique<RigidFlight>(assembly_, root, surroundings_, time, center));
  }
}

void World::install(std::size_t root, std::unique_ptr<Flight> flight) {
  jointed_.erase(root);
  flights_[root] = std::move(flight);
  // Each change to the trees ends here, and may have taken loads from one to another.
  std::vector<std::size_t>& acting = surroundings_.acting;
  const auto order = by_tree(assembly_, surroundings_.loads);
  if (!std::is_sorted(acting.begin(), acting.end(), order)) std::sort(acting.begin(), acting.end(), order);
  flights_[root]->loads_changed();
  set_membership(flying_, root, true);
}

void World::retire(std::size_t root) {
  jointed_.erase(root);
  flights_[root].reset();
  set_membership(flying_, root, false);
}

bool World::is_flying(std::size_t body) const {
  return std::binary_search(flying_.begin(), flying_.end(), assembly_.root(body));
}

FrameStated World::state(std::size_t body, Frame frame, double time) const {
  Flight& tree = flight(body);
  if (frame == Frame::structure) return tree.state(body, {}, time);
  if (frame == Frame::composite) return tree.composite_state(body, time);
  return tree.state(body, {tree.mass(body, time).own.center, assembly_.spec(body).body_axes}, time);
}

void World::step(std::size_t root, double target, double limit) {
  try {
    flights_[root]->step(target, limit);
  } catch (const Error& error) {
    throw Error::run(fmt::format("the tree of {}: {}", assembly_.quoted_name(root), error.what()));
  }
}

double World::step_laggards(double now, double limit, int spare_steps) {
  double horizon = limit;
  for (const std::size_t root : flying_) {
    const Flight& tree = *flights_[root];
    if (!tree.landing() && !earlier(now, tree.reached())) step(root, now, limit);
    horizon = std::min(
        horizon,
        tree.reached() + (tree.landing() || tree.may_interrupt() ? 0 : spare_steps * (tree.reached() - tree.began())));
  }
  return horizon;
}

void World::run(double target, double limit) {
  for (const std::size_t root : flying_) {
    const Flight& tree = *flights_[root];
    while (!tree.landing() && earlier(tree.reached(), target)) step(root, target, limit);
  }
}

void World::cut(double time) {
  for (const std::size_t root : flying_) flights_[root]->cut(time);
}

std::optional<std::size_t> World::take_landing(double time) {
  std::optional<std::size_t> first;
  for (const std::size_t root : flying_) {
    const std::optional<double> landing = flights_[root]->landing();
    if (landing && !earlier(time, *landing) && (!first || landing < flights_[*first]->landing())) first = root;
  }
  if (first) set_membership(flying_, *first, false);
  return first;
}

std::size_t World::add_load(const Load& load, const std::string& place) {
  const std::size_t body = assembly_.find(load.body, place + "/body"), index = surroundings_.loads.size();
  require_finite_load(load.force, load.torque, index);
  if (!(load.stop >= load.start)) {
    throw Error::input("", place + "/stop",
                       fmt::format("{} s must not be before the start, {} s", load.stop, load.start));
  }
  surroundings_.loads.push_back(
      {body, load.force, load.torque, assembly_.spot(body, load.point, place + "/point"), load.start, load.stop});
  surroundings_.acting.reserve(surroundings_.loads.capacity());
  switched_.reserve(2 * surroundings_.loads.capacity());  // A load may start and stop in one instant.
  return index;
}

void World::switch_load(std::size_t load, double time) {
  const AppliedLoad& applied = surroundings_.loads[load];
  set_membership(surroundings_.acting, load, !earlier(time, applied.start) && earlier(time, applied.stop),
                 by_tree(assembly_, surroundings_.loads));
  switched_.push_back(assembly_.root(applied.body));
}

void World::take_up_loads() {
  std::sort(switched_.begin(), switched_.end());
  switched_.erase(std::unique(switched_.begin(), switched_.end()), switched_.end());
  for (const std::size_t root : switched_) flights_[root]->loads_changed();
  switched_.clear();
}

void World::set_load(std::size_t load, const Vector3d& force, const Vector3d& torque) {
  if (load >= surroundings_.loads.size()) throw Error::input("", "", fmt::format("there is no load {}", load));
  require_finite_load(force, torque, load);
  AppliedLoad& applied = surroundings_.loads[load];
  applied.force = force;
  applied.torque = torque;
  flight(applied.body).loads_changed();
}

void World::add_user_force(UserForce force) {
  surroundings_.user_forces.push_back(std::move(force));
  flight(surroundings_.user_forces.back().body).loads_changed();
}

void World::archive(Archive& archive) {
  std::vector<std::size_t> flying = flying_;
  archive(assembly_, surroundings_.loads, surroundings_.acting, flying);
  for (const AppliedLoad& load : surroundings_.loads) Archive::require(load.body < assembly_.size());
  for (const std::size_t load : surroundings_.acting) Archive::require(load < surroundings_.loads.size());
  for (const std::size_t root : flying) Archive::require(root < assembly_.size() && !assembly_.parent(root));
  surroundings_.acting.reserve(surroundings_.loads.size());
  if (archive.reading()) flying_.clear();
  if (archive.reading()) jointed_.clear();
  for (std::size_t body = 0; body < assembly_.size(); ++body) {
    if (archive.reading()) flights_[body].reset();
    if (assembly_.parent(body)) continue;
    if (archive.reading()) launch(body, {}, 0);
    archive(*flights_[body]);
  }
  flying_ = flying;
}

}  // namespace berth::detail
