// What each action does to the motion of a World's trees.
#include <berth/sim/detail/actions.hpp>
#include <berth/sim/detail/scenario_checks.hpp>
#include <berth/sim/detail/world.hpp>

namespace berth::detail {
namespace {

/// The assembly has already refused whatever could not fly, so only an overflow is left to go wrong.
template <class T>
T outcome(const Result<T>& result) {
  if (!result) throw Error::run(std::string("an event could not be worked out: ") + describe(result.status()));
  return *result;
}

/// The same properties in the frame that has its origin at `center`.
MassPropertiesd seen_from(const Vector3d& center, const MassPropertiesd& properties) {
  return properties.shifted(-center);
}

}  // namespace

MovingBodyd World::centered(std::size_t root, double time) const {
  const MassPropertiesd whole = assembly_.composite(root);
  return {seen_from(whole.center, whole), flights_[root]->center(time)};
}

void World::perform(const Attach& attach, const std::string& place, EventReport& report) {
  const double time = report.time;
  const Assembly::Junction junction = assembly_.plan(attach, place);
  const MovingBodyd parent = centered(junction.root, time), child = centered(junction.child, time);
  const Posed X_CM = junction.link.mated_point.value_or(assembly_.placement(assembly_.find(attach.body, place)).X_RS);
  const FrameStated was = flights_[junction.child]->state(junction.child, X_CM, time);
  const FrameStated will_be = flights_[junction.root]->state(junction.root, junction.X_RC * X_CM, time);
  const Posed between_centers{
      junction.X_RC * assembly_.composite(junction.child).center - assembly_.composite(junction.root).center,
      junction.X_RC.orientation};
  assembly_.apply(attach, place, true);

  const MovingBodyd whole =
      assembly_.held(junction.root)
          ? MovingBodyd{parent.properties + child.properties.transformed(between_centers), parent.state}
          : outcome(merge(parent, child, between_centers, rules_));
  retire(junction.child);
  launch(junction.root, whole.center(), time);

  report.gap = (will_be.position - was.position).norm();
  report.misalignment = angle_between(will_be.attitude, was.attitude);
  const MovingBodyd joined{child.properties, whole.state.at(between_centers)};
  const Vector3d push = child.properties.mass * (joined.state.velocity - child.state.velocity);
  report.impulse =
      Wrenchd{push, joined.spin_momentum() - child.spin_momentum()}.about(was.position - child.state.position);
}

void World::perform(const Hold& hold, const std::string& place, EventReport& report) {
  require_environment_for(hold, place, surroundings_.environment);
  assembly_.apply(hold, place, true);
  const std::size_t root = assembly_.root(assembly_.find(hold.body, place));
  launch(root, flights_[root]->center(report.time), report.time);
}

void World::perform(const Detach& detach, const std::string& place, EventReport& report) {
  const double time = report.time;
  const std::size_t root = assembly_.root(assembly_.find(detach.body, place + "/body"));
  const std::optional<Assembly::Junction> cut = assembly_.plan(detach, place);
  const Wrenchd impulse = cut ? assembly_.impulse(detach, *cut, place) : Wrenchd{};
  const FrameStated center = flights_[root]->center(time);
  const Vector3d origin = assembly_.composite(root).center;
  assembly_.apply(detach, place, true);
  if (!cut) return launch(root, center, time);

  const Posed X_OC{cut->X_RC.position - origin, cut->X_RC.orientation};
  Pieces<double> pieces =
      split(center, seen_from(origin, assembly_.composite(root)), assembly_.composite(cut->child), X_OC);
  if (detach.impulse != 0) {
    const Vector3d on_line = impulse.force.cross(impulse.torque) / impulse.force.squaredNorm();
    pieces = outcome(separate(pieces, X_OC, impulse.force, on_line));
    const Wrenchd at_mate = impulse.about(cut->link.mated_point.value_or(Posed{}).position);
    report.impulse = at_mate.transformed({Vector3d::Zero(), pieces.child.state.attitude});
  }
  launch(root, pieces.parent.center(), time);
  launch(cut->child, pieces.child.center(), time);
}

template <class Change, class Rule>
void World::reshape(const Change& change, const std::string& place, EventReport& report, Rule rule) {
  const std::size_t root = assembly_.root(assembly_.find(change.body, place + "/body"));
  const MovingBodyd before = centered(root, report.time);
  const Vector3d origin = assembly_.composite(root).center;
  assembly_.apply(change, place, true);
  const MassPropertiesd after = seen_from(origin, assembly_.composite(root));
  // What is held is the structure, under either set of rules.
  const MovingBodyd tree =
      assembly_.held(root) ? MovingBodyd{after, before.state} : outcome(rule(before, after, rules_));
  launch(root, tree.center(), report.time);
}

void World::perform(const Move& move, const std::string& place, EventReport& report) {
  reshape(move, place, report, after_move<double>);
}

void World::perform(const SetMass& change, const std::string& place, EventReport& report) {
  reshape(change, place, report, after_set_mass<double>);
}

void World::perform(const DeltaV& change, const std::string& place, EventReport& report) {
  require_environment_for(change, place, surroundings_.environment);
  assembly_.apply(change, place, true);
  const std::size_t body = assembly_.find(change.body, place);
  FrameStated center = flight(body).center(report.time);
  Rotationd axes;
  if (!change.axes) axes = state(body, Frame::structure, report.time).attitude;
  if (change.axes == WorldFrame::planet_fixed) axes = environment().planet_frame(report.time).attitude;
  if (change.axes == WorldFrame::lvlh) axes = lvlh_frame(center.position, center.velocity).attitude;
  center.velocity += axes * change.velocity;
  launch(assembly_.root(body), center, report.time);
}

EventReport World::apply(const Action& action, const std::string& place, double time) {
  EventReport report{.time = time, .kind = std::string(kind_of(action)), .summary = summary_of(action)};
  std::vector<std::size_t> touched = bodies_named(action, assembly_, place);
  for (std::size_t& body : touched) body = assembly_.root(body);
  if (const auto* detach = std::get_if<Detach>(&action)) {
    if (const std::optional<Assembly::Junction> cut = assembly_.plan(*detach, place)) touched.push_back(cut->child);
  }
  const auto add_up = [&](Totals& totals) {
    report.trees.clear();
    for (const std::size_t body : touched) {
      const std::size_t root = assembly_.root(body);
      if (std::any_of(report.trees.begin(), report.trees.end(), [&](const auto& tree) { return tree.root == root; }))
        continue;
      const Totals tree = flights_[root]->totals(time);
      report.trees.push_back({root, tree.mass});
      totals += tree;
    }
  };
  add_up(report.before);
  if (!perform_on_mechanism(action, place, report)) {
    std::visit([&](const auto& what) { perform(what, place, report); }, action);
  }
  add_up(report.after);
  return report;
}

}  // namespace berth::detail
