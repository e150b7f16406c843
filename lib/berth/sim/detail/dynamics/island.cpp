// An island's state and its equations. Its steps are in island_steps.cpp, and its instants in island_settling.cpp.
#include <algorithm>

#include <berth/sim/detail/dynamics/island.hpp>
#include <berth/sim/detail/elements/tree_surfaces.hpp>
#include <berth/support/detail/words.hpp>

namespace berth::detail {
namespace {

Configuration configuration_of(const std::vector<Tree*>& trees, const Layout& layout) {
  Configuration configuration;
  for (const Tree* tree : trees) {
    const Mechanism& mechanism = tree->mechanism();
    configuration.add_sum(3);
    configuration.add_rotation();
    for (std::size_t i = 1; i < mechanism.links().size(); ++i) {
      const JointType type = mechanism.links()[i].type;
      if (type == JointType::ball) configuration.add_rotation();
      if (type == JointType::hinge) configuration.add_angle();
      if (type == JointType::slide) configuration.add_sum(1, 1, orbital_rate);
    }
    for (const Flexure& flexure : mechanism.links().flexures()) {
      // As for a slide that moved the whole body.
      const double mass = mechanism.model().members[flexure.member()].dry.mass, scale = mass > 0 ? std::sqrt(mass) : 1;
      for (std::size_t i = 0; i < flexure.modes().size(); ++i) configuration.add_sum(1, scale, scale * orbital_rate);
    }
    // What is of first order is a velocity whose position has no effect, so no error in that counts.
    for (std::size_t i = 0; i < mechanism.wheels().size(); ++i) configuration.add_sum(1, never);
    for (std::size_t i = 0; i < mechanism.propulsion().state_count(); ++i) configuration.add_sum(1, never);
  }
  configuration.coarsen(layout.least_velocity());
  for (const Layout::State& state : layout.states()) configuration.add_sum(1, never, state.least);
  return configuration;
}

/// A wheel or a gimbal has a place in q, which its mechanism does not fill.
std::size_t positions_of(const Mechanism& mechanism) {
  return 3 + mechanism.position_count() + mechanism.wheels().size() + mechanism.propulsion().state_count();
}

/// That of a tree's anchor, from free fall.
Vector3d own_acceleration(const Tree& tree, const Stage& stage) {
  return tree.translates() ? tree.mechanism().anchor_acceleration() : Vector3d(-stage.free_fall());
}

}  // namespace

std::optional<Drift> worse(const std::optional<Drift>& a, const std::optional<Drift>& b) {
  if (!a || !b) return a ? a : b;
  return Drift{std::max(a->angular_momentum, b->angular_momentum), std::max(a->energy, b->energy)};
}

Island::Island(const Assembly& assembly, ElementKinds::Shared& shared, std::vector<Tree*> trees, double time)
    : Island(assembly, shared, trees, time, Layout(assembly, trees)) {}

Island::Island(const Assembly& assembly, ElementKinds::Shared& shared, std::vector<Tree*>& trees, double time,
               Layout layout)
    : assembly_(assembly),
      spec_(assembly.scenario().integrator),
      trees_(trees),
      elements_(shared, layout),
      states_(layout.states()),
      configuration_(configuration_of(trees_, layout)),
      integrator_(spec_, *assembly.scenario().duration, configuration_, *this),
      stage_(trees_),
      state_rates_(states_.size()),
      lone_scratch_(states_.size()),
      is_given_(trees_.size() == 1 && trees_[0]->is_welded() && trees_[0]->is_held() && states_.empty()),
      margins_(count_margins()),
      breaks_(0),
      surface_(0),
      due_(time) {
  for (const Layout::State& state : states_) state_values_.push_back(*state.home);
  elements_.each([&](const auto& kind) { searches_ = searches_ || kind.searches(); });
  stage_.set_states({state_values_.data(), state_rates_.data()});
  const Origin origin = trees_[0]->origin();
  for (Tree* tree : trees_) tree->count_from(origin);
  pack(integrator_.state());
  integrator_.restart(time);
  watch_horizon();
  take_traits();
}

std::size_t Island::count_margins() {
  std::size_t count = 0;
  for (const Tree* tree : trees_) count += tree->mechanism().margin_count();
  elements_.each([&](const auto& kind) { count += kind.margin_count(); });
  return count;
}

void Island::take_traits() {
  traits_ = Traits::idle;
  Forces<double> forces;
  const bool is_rigid = trees_.size() == 1 && trees_[0]->is_welded();
  bool flies_lone = is_rigid && !trees_[0]->is_fixed(), has_others = false;
  elements_.each([&]<class Kind>(const Kind& kind) {
    const Traits own = kind.traits();
    if (!own.acts) return;
    traits_.add(own);
    if (kind.add_to(forces)) return;
    has_others = true;
    flies_lone = flies_lone && Kind::flies_lone;
  });
  if (std::any_of(trees_.begin(), trees_.end(), [](const Tree* tree) { return std::isfinite(tree->ground()); })) {
    const double low_radius = environment().ellipsoid().equatorial_radius + fastest_descent * spec_.step;
    low_radius_squared_ = low_radius * low_radius;
    if (surface_.size() == 0) surface_ = MarginScanner(trees_.size());
  }
  if (integrator_.is_adaptive() && (traits_.reads_density || traits_.reads_light) && breaks_.size() == 0) {
    breaks_ = MarginScanner(Environment::Switches().size());
  }
  lone_.reset();
  if (flies_lone)
    lone_.emplace(*trees_[0], elements_, forces, has_others, traits_, assembly_.scenario(), lone_scratch_);
  const bool is_shaded = forces.surfaces != nullptr && assembly_.scenario().shading;
  suits_lanes_ = !has_others && !is_shaded && (is_rigid ? flies_lone : describe_jointed_flight(forces));
  is_coasting_ = suits_lanes_ && states_.empty() && forces.connectors == nullptr &&
                 std::all_of(trees_.begin(), trees_.end(), std::mem_fn(&Tree::is_welded));
  packed_.shape.clear();
}

bool Island::describe_jointed_flight(const Forces<double>& forces) {
  jointed_.environment = &environment();
  jointed_.forces = forces;
  jointed_.trees.resize(trees_.size());
  for (std::size_t slot = 0; slot < trees_.size(); ++slot) {
    if (trees_[slot]->is_fixed() || !trees_[slot]->loads().describe(jointed_.trees[slot])) return false;
  }
  return true;
}

void Island::pack(SystemState& state) const {
  double *q = state.q.data(), *v = state.v.data();
  const Mechanism& first = trees_[0]->mechanism();
  for (const Tree* tree : trees_) {
    const Mechanism& mechanism = tree->mechanism();
    const bool is_first = tree == trees_[0];
    Vector3d::Map(q) =
        is_first ? Vector3d(tree->origin().position + first.anchor()) : Vector3d(mechanism.anchor() - first.anchor());
    Vector3d::Map(v) = is_first ? Vector3d(tree->origin().velocity + first.anchor_velocity())
                                : Vector3d(mechanism.anchor_velocity() - first.anchor_velocity());
    mechanism.pack(q + 3, v + 3);
    q += positions_of(mechanism);
    v += 3 + mechanism.velocity_count();
  }
  std::copy(state_values_.begin(), state_values_.end(), v);
}

void Island::unpack(double time, const VectorXd& q, const VectorXd& v) {
  shown_ = never;
  evaluated_ = false;
  const double *position = q.data(), *rate = v.data();
  Origin origin{Vector3d::Map(position), Vector3d::Map(rate)};
  for (Tree* tree : trees_) {
    Mechanism& mechanism = tree->change();
    mechanism.unpack(time, position + 3, rate + 3);
    if (tree == trees_[0]) {
      if (tree->is_held()) {
        tree->set_origin({});
        tree->carry();
        origin = {mechanism.anchor(), mechanism.anchor_velocity()};
      }
      tree->set_origin(origin);
      mechanism.set_anchor(Vector3d::Zero(), Vector3d::Zero());
    } else {
      tree->set_origin(origin);
      mechanism.set_anchor(Vector3d::Map(position), Vector3d::Map(rate));
      if (tree->is_held()) tree->carry();
    }
    position += positions_of(mechanism);
    rate += 3 + mechanism.velocity_count();
  }
  std::copy_n(rate, state_values_.size(), state_values_.begin());
  stage_.forget();
}

Stage& Island::show(double time) {
  if (!earlier(time, reached())) time = reached();
  if (time == shown_) return stage_;
  const SystemState& state = integrator_.at(time);
  unpack(time, state.q, state.v);
  shown_ = time;
  return stage_;
}

void Island::push_loads(bool keep_ledger) {
  evaluated_ = false;
  stage_.clear_loads(keep_ledger);
  elements_.each([&](auto& kind) { kind.apply(stage_); });
  for (Tree* tree : trees_) {
    Mechanism& mechanism = tree->loads();
    if (tree->is_held()) {
      const FrameStated frame = tree->carrier(mechanism.time());
      const Vector3d velocity = tree->origin().velocity + mechanism.anchor_velocity();
      mechanism.set_held_acceleration({(frame.attitude * frame.rate).cross(velocity) - stage_.free_fall()});
    }
    if (!mechanism.needs_lvlh()) continue;
    const FrameStated center = tree->center();
    // A trial state that has overflowed is the integrator's to reject.
    if (std::isfinite(center.position.squaredNorm() * center.velocity.squaredNorm())) {
      mechanism.set_lvlh(lvlh_frame(center.position, center.velocity));
    }
  }
}

void Island::evaluate(double time) {
  show(time);
  if (evaluated_) return;
  push_loads(true);
  for (Tree* tree : trees_) {
    tree->loads().evaluate();
    tree->ledger().acceleration = stage_.free_fall() + own_acceleration(*tree, stage_);
  }
  evaluated_ = true;
}

void Island::accelerate(double t, const StateOf<double>& state, double* acceleration) {
  if (lone_) return lone_->accelerate(t, state, acceleration);
  if (suits_lanes_) {
    return note_response(jointed_.accelerate(t, state.q.data(), state.v.data(), acceleration), acceleration);
  }
  unpack(t, state.q, state.v);
  push_loads(false);
  note_response(respond(acceleration), acceleration);
}

std::optional<Island::Singular> Island::respond(double* acceleration) {
  double* slope = acceleration;
  for (std::size_t slot = 0; slot < trees_.size(); ++slot) {
    Mechanism& mechanism = trees_[slot]->loads();
    if (const std::optional<std::size_t> link = mechanism.try_evaluate()) return Singular(slot, *link);
    const Vector3d first = own_acceleration(*trees_[0], stage_);
    put_vector(slope,
               slot == 0 ? sum(stage_.free_fall(), first) : difference(own_acceleration(*trees_[slot], stage_), first));
    mechanism.pack_accelerations(slope);
    slope += mechanism.velocity_count();
  }
  std::copy(state_rates_.begin(), state_rates_.end(), slope);
  return std::nullopt;
}

/// A step that is too long can throw a trial state so far that it looks singular. That is for the integrator to reject.
void Island::note_response(const std::optional<Singular>& singular, double* acceleration) {
  if (singular) std::fill_n(acceleration, configuration_.velocities(), NAN);
  if (singular || std::isfinite(acceleration[3])) singular_ = singular;
}

SystemState Island::state_at(double time) { return integrator_.at(earlier(time, reached()) ? time : reached()); }

void Island::suppose(double time, const SystemState& state, const std::function<void(Stage&)>& push,
                     Eigen::Ref<VectorXd> acceleration) {
  if (!earlier(time, reached())) time = reached();
  unpack(time, state.q, state.v);
  push_loads(true);
  push(stage_);
  note_response(respond(acceleration.data()), acceleration.data());
  for (Tree* tree : trees_) tree->ledger().acceleration = stage_.free_fall() + own_acceleration(*tree, stage_);
  shown_ = time;
  evaluated_ = true;
}

Totals Island::totals(double time) {
  show(time);
  Totals all;
  for (Tree* tree : trees_) all += tree->local_totals();
  elements_.each([&](const auto& kind) { all.spring_energy += kind.stored_energy(stage_); });
  return all;
}

std::optional<Drift> Island::drift(double time) {
  if (!keeps_momentum_) return earlier_drift_;
  const Totals now = totals(time);
  const double turned = (now.angular_momentum - baseline_.angular_momentum).norm();
  if (trees_.size() == 1 && trees_[0]->is_welded()) {
    if (!(baseline_.internal_energy > 0)) return earlier_drift_;
    return worse(earlier_drift_, Drift{turned / baseline_.angular_momentum.norm(),
                                       std::abs(now.internal_energy / baseline_.internal_energy - 1)});
  }
  // The momentum may be none at all, so it is measured against the most that the energy could carry. With less than
  // the energy of a microradian a second, what has moved since is no guide to what did.
  double inertia = 0;
  for (Tree* tree : trees_) {
    const Totals& own = tree->local_totals();
    inertia += tree->mechanism().bulk().mass.inertia.trace() / 2 + own.mass * (own.center - now.center).squaredNorm();
  }
  const auto size_of = [](const Totals& all) { return all.internal_energy + std::abs(all.spring_energy); };
  const double most = std::max(size_of(now), size_of(baseline_));
  if (!(2 * most > 1e-12 * inertia)) return earlier_drift_;
  const double gained = now.internal_energy + now.spring_energy - baseline_.internal_energy - baseline_.spring_energy;
  return worse(earlier_drift_,
               Drift{turned / std::sqrt(2 * inertia * most), keeps_energy_ ? std::abs(gained) / most : 0});
}

FastestRate Island::fastest_rate(double time) {
  show(time);
  evaluated_ = false;
  FastestRate fastest;
  const auto consider = [&](FastestRate other) {
    if (other.rate > fastest.rate) fastest = std::move(other);
  };
  for (Tree* tree : trees_) {
    if (tree->is_welded()) continue;
    Mechanism& mechanism = tree->change();
    consider({mechanism.fastest_hold(), "the attitude hold in the tree of " + assembly_.quoted_name(tree->root())});
    if (const Stiffest mode = mechanism.stiffest(); mode.member != no_index) {
      consider({mode.rate, "the fastest mode of " + in_quotes(mechanism.model().members[mode.member].name), true});
    } else if (mode.rate > 0) {
      const std::string name = in_quotes(mechanism.model().connections[mode.connection].name);
      consider({mode.rate, std::string("the stiff ") + (mode.damper ? "damper of " : "spring of ") + name, true});
    }
  }
  elements_.each([&](const auto& kind) { consider(kind.fastest_rate(stage_)); });
  return fastest;
}

void Island::hand_over() {
  for (std::size_t i = 0; i < states_.size(); ++i) *states_[i].home = state_values_[i];
}

void Island::fields(Fields& field) {
  integrator_.fields(field);
  field("due", edge_, due_);
  field("landing", landing_);
  field("break", hop_until_);
  field("switches", margins_, last_switch_, crowded_switches_);
  field("drift", keeps_momentum_, keeps_energy_, baseline_, earlier_drift_);
  if (!field.reading()) return;
  const auto has_landed = [&](const Tree* tree) { return tree->root() == landing_->root; };
  Archive::require(!earlier(due_, reached()) && (!landing_ || std::any_of(trees_.begin(), trees_.end(), has_landed)));
  shown_ = never;
}

}  // namespace berth::detail
