// What events do to trees with joints or equipment, and the events that such trees make themselves.
#include <algorithm>
#include <unordered_map>

#include <fmt/core.h>

#include <berth/sim/detail/actions.hpp>
#include <berth/sim/detail/scenario_checks.hpp>
#include <berth/sim/detail/world.hpp>
#include <berth/support/detail/words.hpp>

namespace berth::detail {

/// How the bodies of one or two trees moved just before an event. Everything counts from the first tree's anchor.
class PriorMotion {
 public:
  explicit PriorMotion(const TreeMechanism& tree)
      : origin_(tree.mechanism().anchor()), velocity_(tree.mechanism().anchor_velocity()) {
    add(tree);
  }

  void add(const TreeMechanism& tree) {
    const Mechanism& mechanism = tree.mechanism();
    const FrameStated anchor{mechanism.anchor() - origin_, mechanism.anchor_velocity() - velocity_};
    for (std::size_t member = 0; member < tree.index().size(); ++member) {
      states_[tree.index().body(member)] = anchor * mechanism.relative_state(member);
    }
    totals_ += from(anchor, tree.relative_totals());
  }

  [[nodiscard]] const FrameStated& of(std::size_t body) const { return states_.at(body); }
  [[nodiscard]] const Totals& totals() const { return totals_; }

  /// Of some bodies of a tree that has its inertial state.
  [[nodiscard]] Totals totals_of(const std::vector<std::size_t>& bodies, const TreeMechanism& tree) const {
    Totals part;
    for (const std::size_t body : bodies) part += tree.relative_totals(body);
    return from({tree.mechanism().anchor() - origin_, tree.mechanism().anchor_velocity() - velocity_}, part);
  }

  /// Turns the motion of some bodies about their own centre, which moves at `velocity`, as if they had been carried
  /// round.
  void turn(const std::vector<std::size_t>& bodies, const Rotationd& rotation, const Vector3d& velocity) {
    for (const std::size_t body : bodies) {
      FrameStated& state = states_.at(body);
      state.velocity = velocity + rotation * Vector3d(state.velocity - velocity);
    }
  }

  /// Puts a new tree so that a body, or the one that is held, is as it was. It still counts from the old anchor.
  void put(TreeMechanism& tree, std::size_t body) const {
    const Blueprint& blueprint = tree.mechanism().blueprint();
    if (!blueprint.held) return tree.change().put(tree.index().member(body), of(body));
    const FrameStated origin{origin_, velocity_}, carrier = tree.carrier(tree.mechanism().time());
    const FrameStated& was = of(tree.index().body(blueprint.base));
    const FrameStated carried = carrier.at((origin * was).relative_to(carrier).pose());
    tree.change().put(blueprint.base, {was.position, carried.velocity - velocity_, was.attitude, carried.rate});
  }

  void absorb(TreeMechanism& tree, const std::optional<Blow>& blow = {}, std::size_t kept = no_index) const {
    std::vector<FrameStated> before(tree.index().size());
    for (std::size_t member = 0; member < before.size(); ++member) {
      before[member] = of(tree.index().body(member));
      before[member].velocity -= tree.mechanism().anchor_velocity();
    }
    tree.change().absorb(before, blow, kept);
  }

  /// Gives a free tree the momentum that there was, by moving it as a whole, and perhaps the barycentre too.
  void restore_momentum(TreeMechanism& tree, bool barycentre) const {
    if (tree.mechanism().blueprint().held) return;
    tree.change().set_spin_momentum(totals_.angular_momentum);
    const FrameStated center = tree.center();
    tree.change().shift(barycentre ? Vector3d(totals_.center - center.position) : Vector3d::Zero(),
                        totals_.velocity - center.velocity);
  }

  void make_inertial(TreeMechanism& tree) const { tree.change().shift(origin_, velocity_); }

 private:
  static Totals from(const FrameStated& anchor, Totals totals) {
    totals.center += anchor.position;
    totals.velocity += anchor.velocity;
    return totals;
  }

  Vector3d origin_, velocity_;
  std::unordered_map<std::size_t, FrameStated> states_;
  Totals totals_;
};

namespace {

/// What some bodies took, about a point, if they did not move meanwhile.
Wrenchd impulse_between(const Totals& before, const Totals& after, const Vector3d& point) {
  return Wrenchd{before.mass * (after.velocity - before.velocity), after.angular_momentum - before.angular_momentum}
      .about(point - before.center);
}

}  // namespace

std::unique_ptr<TreeMechanism> World::new_mechanism(std::size_t root, double time) const {
  return std::make_unique<TreeMechanism>(assembly_, root, surroundings_, time);
}

void World::launch(std::unique_ptr<TreeMechanism> tree) {
  const std::size_t root = tree->index().body(0);
  if (!assembly_.is_mechanism(root)) return launch(root, tree->center(), tree->mechanism().time());
  auto flight = std::make_unique<JointedFlight>(assembly_, surroundings_, std::move(tree));
  JointedFlight* jointed = flight.get();
  install(root, std::move(flight));
  jointed_[root] = jointed;
}

JointedFlight* World::jointed_flight(std::size_t body) const {
  const auto found = jointed_.find(assembly_.root(body));
  return found == jointed_.end() ? nullptr : found->second;
}

void World::catch_up(std::size_t body, double time) {
  JointedFlight* flight = jointed_flight(body);
  if (flight == nullptr) return;
  const TreeMechanism& tree = flight->mechanism(time);
  assembly_.take_state(tree.mechanism(), tree.index());
}

void World::attach_jointed(const Attach& attach, const std::string& place, EventReport& report) {
  const double time = report.time;
  const Assembly::Junction junction = assembly_.plan(attach, place);
  const std::vector<std::size_t> joining = assembly_.below(junction.child);
  PriorMotion prior(flights_[junction.root]->mechanism(time));
  prior.add(flights_[junction.child]->mechanism(time));
  const Totals before = prior.totals_of(joining, flights_[junction.child]->mechanism(time));
  const Posed X_CM = junction.link.mated_point.value_or(assembly_.placement(assembly_.find(attach.body, place)).X_RS);
  const Posed was = prior.of(junction.child).pose() * X_CM,
              will_be = prior.of(junction.parent).pose() * junction.X_PC * X_CM;
  assembly_.apply(attach, place, true);

  std::unique_ptr<TreeMechanism> tree = new_mechanism(junction.root, time);
  prior.turn(joining, will_be.orientation * was.orientation.inverse(), before.velocity);
  prior.put(*tree, junction.root);
  prior.absorb(*tree, {}, attach.joint.rate.isZero(0) ? no_index : tree->index().member(junction.child) - 1);
  prior.restore_momentum(*tree, rules_ == Rules::conserving);
  prior.make_inertial(*tree);

  report.gap = (will_be.position - was.position).norm();
  report.misalignment = angle_between(will_be.orientation, was.orientation);
  report.impulse = impulse_between(before, prior.totals_of(joining, *tree), was.position);
  retire(junction.child);
  launch(std::move(tree));
}

void World::hold_jointed(const Hold& hold, const std::string& place, double time) {
  const std::size_t root = assembly_.root(assembly_.find(hold.body, place + "/body"));
  const PriorMotion prior(flights_[root]->mechanism(time));
  assembly_.apply(hold, place, true);
  std::unique_ptr<TreeMechanism> tree = new_mechanism(root, time);
  prior.put(*tree, root);
  prior.absorb(*tree);
  prior.make_inertial(*tree);
  launch(std::move(tree));
}

void World::detach_jointed(const Detach& detach, const std::string& place, EventReport& report) {
  const std::optional<Assembly::Junction> cut = assembly_.plan(detach, place);
  if (!cut) return perform(detach, place, report);
  const Wrenchd impulse = assembly_.impulse(detach, *cut, place);
  const std::size_t via = assembly_.mount(cut->child).via;
  const Posed X_VC = assembly_.placement(via).X_RS.inverse() * cut->X_RC;
  const PriorMotion prior(flights_[cut->root]->mechanism(report.time));
  assembly_.apply(detach, place, true);

  const auto fly_on = [&](std::size_t root, std::size_t struck, const Wrenchd& blow) {
    std::unique_ptr<TreeMechanism> tree = new_mechanism(root, report.time);
    prior.put(*tree, root);
    // Even with no impulse, since a mount or a hold may have passed to a body that was moving.
    prior.absorb(*tree, Blow{tree->index().member(struck), blow});
    prior.make_inertial(*tree);
    launch(std::move(tree));
  };
  fly_on(cut->root, cut->parent, Wrenchd{-impulse.force, -impulse.torque}.transformed(cut->X_PC));
  fly_on(cut->child, via, impulse.transformed(X_VC));
  if (detach.impulse == 0) return;
  const Wrenchd at_mate = impulse.about(cut->link.mated_point.value_or(Posed{}).position);
  report.impulse = at_mate.transformed({.orientation = prior.of(cut->child).attitude});
}

template <class Edit>
void World::lock_joint(std::size_t body, EventReport& report, Edit edit) {
  const std::size_t root = assembly_.root(body);
  const std::vector<std::size_t> beyond = assembly_.below(body);
  const PriorMotion prior(flights_[root]->mechanism(report.time));
  const Totals before = prior.totals_of(beyond, flights_[root]->mechanism(report.time));
  edit();
  std::unique_ptr<TreeMechanism> tree = new_mechanism(root, report.time);
  prior.put(*tree, root);
  prior.absorb(*tree);
  prior.restore_momentum(*tree, true);
  prior.make_inertial(*tree);
  const Mount mount = assembly_.mount(body);
  report.impulse =
      impulse_between(before, prior.totals_of(beyond, *tree), prior.of(mount.via).pose() * mount.X_VJ.position);
  launch(std::move(tree));
}

/// For an action that leaves the joints' rates as they are.
void World::reshape_jointed(const Action& action, std::size_t body, const std::string& place, double time) {
  const std::size_t root = assembly_.root(body);
  const PriorMotion prior(flights_[root]->mechanism(time));
  assembly_.apply(action, place, true);
  std::unique_ptr<TreeMechanism> tree = new_mechanism(root, time);
  prior.put(*tree, root);
  const bool moved = std::holds_alternative<Move>(action), free = !assembly_.held(root);
  if (free && moved && rules_ == Rules::conserving) {
    prior.restore_momentum(*tree, true);
  } else if (free && rules_ == Rules::jeod && (moved || std::holds_alternative<SetMass>(action))) {
    tree->put_center({prior.totals().center, prior.totals().velocity, prior.of(root).attitude, prior.of(root).rate});
  }
  prior.make_inertial(*tree);
  launch(std::move(tree));
}

bool World::perform_on_mechanism(const Action& action, const std::string& place, EventReport& report) {
  const std::vector<std::size_t> named = bodies_named(action, assembly_, place);
  const auto* attach = std::get_if<Attach>(&action);
  bool jointed = is_command(action) || (attach != nullptr && attach->joint.type != JointType::fixed);
  for (const std::size_t body : named) {
    catch_up(body, report.time);
    jointed = jointed || jointed_flight(body) != nullptr;
  }
  if (!jointed || std::holds_alternative<DeltaV>(action)) return false;
  require_environment_for(action, place, surroundings_.environment);
  check_motion_begins(action, report.time, place);

  if (attach != nullptr) {
    attach_jointed(*attach, place, report);
  } else if (const auto* hold = std::get_if<Hold>(&action)) {
    hold_jointed(*hold, place, report.time);
  } else if (const auto* detach = std::get_if<Detach>(&action)) {
    detach_jointed(*detach, place, report);
  } else if (std::holds_alternative<Lock>(action)) {
    lock_joint(named[0], report, [&] { assembly_.apply(action, place, true); });
  } else {
    reshape_jointed(action, named[0], place, report.time);
  }
  return true;
}

double World::next_edge() const {
  double edge = never;
  for (const auto& entry : jointed_) {
    if (is_flying(entry.first)) edge = std::min(edge, entry.second->next_edge());
  }
  return edge;
}

bool World::has_impact_due(double time) const {
  return std::any_of(jointed_.begin(), jointed_.end(), [&](const auto& entry) {
    JointedFlight& flight = *entry.second;
    return flight.may_interrupt() && flight.is_due(time) && flight.mechanism(time).mechanism().has_impact_due();
  });
}

void World::latch(std::size_t body, double time, std::vector<EventReport>& reports) {
  const std::size_t root = assembly_.root(body);
  EventReport report{.time = time, .kind = "latch", .summary = assembly_.spec(body).name + " latches"};
  report.before = flights_[root]->totals(time);
  catch_up(body, time);
  lock_joint(body, report, [&] { assembly_.catch_latch(body); });
  report.after = flights_[root]->totals(time);
  report.trees = {{root, report.after.mass}};
  reports.push_back(std::move(report));
}

void World::resume(JointedFlight& flight, double time, std::vector<EventReport>& reports) {
  const Totals before = flight.may_interrupt() ? flight.totals(time) : Totals{};
  const JointedFlight::News news = flight.resume();
  if (news.hits.empty() && news.emptied.empty()) return;
  const Totals after = flight.totals(time);
  const TreeMechanism& tree = flight.mechanism(time);
  const Blueprint& blueprint = tree.mechanism().blueprint();
  const auto tell = [&](const char* kind, std::string summary, const Totals& was) -> EventReport& {
    return reports.emplace_back(EventReport{.time = time,
                                            .kind = kind,
                                            .summary = std::move(summary),
                                            .trees = {{tree.index().body(0), after.mass}},
                                            .before = was,
                                            .after = after});
  };
  // Stops that are met together share one change of the totals, which the first reports.
  for (const StopHit& hit : news.hits) {
    const Connection& at = blueprint.connections[hit.connection];
    const Rotationd R_NJ = tree.mechanism().relative_state(at.child).attitude * at.X_CJ.orientation;
    const Vector3d along = hit.impulse * (R_NJ * direction_of(at.joint.axis));
    tell("limit", fmt::format("{} meets its {} limit", at.name, hit.impulse < 0 ? "upper" : "lower"),
         &hit == news.hits.data() ? before : after)
        .impulse = at.joint.type == JointType::hinge ? Wrenchd{.torque = along} : Wrenchd{.force = along};
  }
  for (const std::size_t index : news.emptied) {
    const Tank& tank = tree.mechanism().propulsion().tanks[index];
    tell("empty", "the tank " + blueprint.members[tank.member].equipment.tanks[tank.index].name + " runs dry", after);
  }
}

void World::resume_mechanisms(double time, std::vector<EventReport>& reports) {
  for (auto entry = jointed_.begin(); entry != jointed_.end();) {
    const std::size_t root = entry->first;
    JointedFlight& flight = *entry->second;
    if (!flight.is_due(time)) {
      ++entry;
    } else if (const std::optional<std::size_t> body = flight.caught_latch()) {
      latch(*body, time, reports);
      entry = jointed_.lower_bound(root);
    } else {
      resume(flight, time, reports);
      ++entry;
    }
  }
}

std::optional<World::StepAdvice> World::step_advice(std::size_t root, double longest_step, double time) const {
  using Method = IntegratorSpec::Method;
  const IntegratorSpec& integrator = surroundings_.integrator;
  JointedFlight* flight = jointed_flight(root);
  if (flight == nullptr || integrator.method == Method::adaptive) return std::nullopt;
  Mechanism& mechanism = flight->mechanism(time).change();
  const Stiffest mode = mechanism.stiffest();
  // At half a radian a step RK4 errs by 0.05% for each radian of the swing, and the lower orders by several percent.
  constexpr double coarse = 0.5;
  const double h = std::min(integrator.step, longest_step), unstable = integrator.method == Method::rk4 ? 2.78 : 2;
  if (!(mode.rate * h > coarse)) return std::nullopt;
  const bool diverges = mode.rate * h > unstable;
  return StepAdvice{
      diverges,
      fmt::format("a step of {:g} s is too long for the stiff {} of {}, whose rate is {:.3g} /s, so the motion "
                  "will be {}; use {:.1g} s or less, or the 'adaptive' method",
                  h, mode.damper ? "damper" : "spring",
                  in_quotes(mechanism.blueprint().connections[mode.connection].name), mode.rate,
                  diverges ? "unstable" : "inaccurate", coarse / 2 / mode.rate)};
}

}  // namespace berth::detail
