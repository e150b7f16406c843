#include <algorithm>

#include <berth/sim/detail/crossing.hpp>
#include <berth/sim/detail/jointed_flight.hpp>

namespace berth::detail {
namespace {

Configuration configuration_of(const Mechanism& mechanism) {
  Configuration configuration;
  configuration.add_sum(3);
  const double least_rate = configuration.add_rotation().least_velocity;
  for (std::size_t i = 1; i < mechanism.links().size(); ++i) {
    if (mechanism.links()[i].type == JointType::ball) {
      configuration.add_rotation();
    } else {
      configuration.add_sum(1, 1, least_rate);
    }
  }
  // A wheel's angle has no effect, so no error in it counts.
  for (std::size_t i = 0; i < mechanism.wheels().size(); ++i) configuration.add_sum(1, never);
  return configuration;
}

template <class Vector>
auto numbers_of(Vector& vector) {
  return std::span(vector.data(), static_cast<std::size_t>(vector.size()));
}

/// Whether a margin could have run out between two readings of it, `h` apart.
bool may_run_out(const Margin& first, const Margin& last, double h) {
  if (last.value <= 0) return true;
  return first.rate < 0 && last.rate > 0 && std::min(first.value, last.value) < h * (last.rate - first.rate);
}

}  // namespace

JointedFlight::JointedFlight(const Assembly& assembly, const Surroundings& surroundings,
                             std::unique_ptr<TreeMechanism> tree)
    : FreeFlight(assembly, tree->index().body(0), surroundings, configuration_of(tree->mechanism())),
      watchful_(tree->mechanism().has_limits()),
      first_margins_(tree->mechanism().margin_count()),
      last_margins_(first_margins_),
      trial_margins_(first_margins_),
      draining_(tree->mechanism().propulsion().tanks.size()) {
  tree_ = std::move(tree);
  const Mechanism& whole = tree_->mechanism();
  whole.pack(numbers_of(integrator_.state().q), numbers_of(integrator_.state().v));
  if (whole.blueprint().held) {
    X_FS_ = whole.inertial_state(whole.blueprint().base).relative_to(tree_->carrier(whole.time())).pose();
    integrator_.restart(whole.time());
  } else {
    start(whole.time());
  }
}

Mechanism& JointedFlight::show(double time, const VectorXd& q, const VectorXd& v) {
  shown_ = never;
  Mechanism& whole = tree_->change();
  whole.unpack(time, numbers_of(q), numbers_of(v));
  if (whole.blueprint().held) whole.put(whole.blueprint().base, tree_->carrier(time).at(X_FS_));
  return whole;
}

TreeMechanism& JointedFlight::mechanism(double time) {
  if (!earlier(time, reached())) time = reached();
  if (time != shown_) {
    const SystemState& state = integrator_.at(time);
    show(time, state.q, state.v);
    shown_ = time;
  }
  return *tree_;
}

void JointedFlight::accelerate(double t, const VectorXd& q, const VectorXd& v, Eigen::Ref<VectorXd> acceleration) {
  Mechanism& whole = show(t, q, v);
  // A step that is too long can throw a trial state so far that it looks singular. That is for the integrator to
  // reject.
  const std::optional<std::size_t> bare = whole.try_evaluate(*tree_);
  whole.pack_accelerations(numbers_of(acceleration));
  if (bare || std::isfinite(acceleration[3])) bare_ = bare;
  if (bare) acceleration.setConstant(NAN);
}

void JointedFlight::step(double target, double limit) {
  try {
    FreeFlight::step(watchful_ ? reached() : target, limit);
  } catch (const Error& error) {
    if (!bare_) throw;
    throw Error::run(error.reason() + "; by then " + tree_->mechanism().describe_bare(*bare_));
  }
  shown_ = never;
  if (!watchful_) return;
  if (const std::optional<double> time = find_interruption()) {
    cut(*time);
    due_ = true;
  }
}

void JointedFlight::cut(double time) {
  if (!earlier(time, reached())) return;
  FreeFlight::cut(time);
  shown_ = never;
  due_ = false;
}

void JointedFlight::read_margins(double time, std::vector<Margin>& margins) {
  mechanism(time).change().margins(*tree_, margins);
}

std::optional<double> JointedFlight::find_interruption() {
  // An adaptive step spans well under half a swing of the fastest joint, and a fixed one less still if it is any good.
  const int pieces = integrator_.is_adaptive() ? 4 : 1;
  const double begin = began(), span = reached() - begin;
  std::optional<double> earliest;
  read_margins(begin, last_margins_);
  for (int piece = 1; piece <= pieces && !earliest; ++piece) {
    const double from = begin + span * (piece - 1) / pieces,
                 to = piece == pieces ? reached() : begin + span * piece / pieces;
    first_margins_.swap(last_margins_);
    read_margins(to, last_margins_);
    for (std::size_t i = 0; i < last_margins_.size(); ++i) {
      if (!may_run_out(first_margins_[i], last_margins_[i], to - from)) continue;
      const auto read = [&](double t) {
        read_margins(t, trial_margins_);
        return Reading{trial_margins_[i].value, trial_margins_[i].rate};
      };
      if (const auto found = CrossingFinder(-1, 1).scan(read, from, earliest.value_or(to), 1)) earliest = found;
    }
  }
  return earliest;
}

bool JointedFlight::is_due(double time) const {
  return !earlier(time, reached()) && !landing() && (due_ || !earlier(time, next_edge_));
}

std::optional<std::size_t> JointedFlight::caught_latch() {
  if (!watchful_) return std::nullopt;
  const std::size_t connection = mechanism(reached()).mechanism().caught_latch();
  return connection == no_index ? std::nullopt : std::optional(tree_->index().body(connection + 1));
}

JointedFlight::News JointedFlight::resume() {
  const double now = reached();
  News news;
  earlier_drift_ = drift(now);
  Mechanism& whole = mechanism(now).change();
  const std::vector<Tank>& tanks = whole.propulsion().tanks;
  for (std::size_t i = 0; i < tanks.size(); ++i) draining_[i] = tanks[i].flow > 0;
  next_edge_ = whole.enter(time_slack(now));
  for (std::size_t i = 0; i < tanks.size(); ++i) {
    if (draining_[i] && tanks[i].mass == 0) news.emptied.push_back(i);
  }

  shown_ = never;
  SystemState& state = integrator_.state();
  if (watchful_) news.hits = mechanism(now).change().settle(*tree_);
  if (watchful_) {
    whole.pack(numbers_of(state.q), numbers_of(state.v));
    // Giving back what rounding dropped would lift a joint off its stop.
    const Eigen::Index inner = state.v.size() - 6;
    state.q_lost.tail(inner).setZero();
    state.v_lost.tail(inner).setZero();
  }
  integrator_.restart(now);
  shown_ = never;
  due_ = false;
  keeps_momentum_ = tree_->is_isolated() && whole.keeps_momentum();
  keeps_energy_ = keeps_momentum_ && whole.keeps_energy();
  if (keeps_momentum_) baseline_ = totals(now);
  return news;
}

Blueprint& JointedFlight::commands() {
  due_ = true;
  return tree_->change().commands();
}

FrameStated JointedFlight::state(std::size_t body, const Posed& X_SF, double time) {
  const Mechanism& whole = mechanism(time).mechanism();
  // The anchor is added last, so that the orbit's size is rounded in only once.
  FrameStated frame = whole.relative_state(tree_->index().member(body)).at(X_SF);
  frame.position += whole.anchor();
  frame.velocity += whole.anchor_velocity();
  return frame;
}

FrameStated JointedFlight::composite_state(std::size_t body, double time) {
  FrameStated frame = Flight::composite_state(body, time);
  frame.velocity = mechanism(time).composite_velocity(body);
  return frame;
}

Totals JointedFlight::totals(double time) {
  Totals all = mechanism(time).relative_totals();
  all.center += tree_->mechanism().anchor();
  all.velocity += tree_->mechanism().anchor_velocity();
  return all;
}

std::optional<Drift> JointedFlight::drift(double time) {
  if (!keeps_momentum_) return earlier_drift_;
  const Totals now = totals(time);
  const double energy = now.internal_energy + now.spring_energy,
               before = baseline_.internal_energy + baseline_.spring_energy;
  // The momentum may be none at all, so it is measured against the most that the energy could carry. With less than
  // the energy of a microradian a second, what has moved since is no guide to what did.
  const double inertia = tree_->mechanism().bulk().mass.inertia.trace() / 2, most = std::max(energy, before);
  Drift worst = earlier_drift_.value_or(Drift{});
  if (!(2 * most > 1e-12 * inertia)) return earlier_drift_;
  worst.angular_momentum = std::max(worst.angular_momentum, (now.angular_momentum - baseline_.angular_momentum).norm() /
                                                                std::sqrt(2 * inertia * most));
  if (keeps_energy_) worst.energy = std::max(worst.energy, std::abs(energy - before) / most);
  return worst;
}

void JointedFlight::loads_changed() {
  tree_->loads_changed();
  due_ = true;
}

Wrenchd JointedFlight::applied(double time) {
  const Wrenchd load = mechanism(time).applied().about(tree_->mechanism().center().position);
  return load.transformed({.orientation = tree_->center().attitude.inverse()});
}

void JointedFlight::archive(Archive& archive) {
  FreeFlight::archive(archive);
  archive(X_FS_, due_, next_edge_, keeps_momentum_, keeps_energy_, earlier_drift_, baseline_.angular_momentum,
          baseline_.internal_energy, baseline_.spring_energy);
  shown_ = never;
  // The anchor's weights, and so every bit to come, go by the blueprint that the flight was made from.
  Blueprint blueprint = tree_->mechanism().blueprint();
  for (Member& member : blueprint.members) archive_equipment(archive, member.equipment);
  for (Connection& connection : blueprint.connections) {
    archive_joint(archive, connection.joint);
    Archive::require(!moves(connection.joint) || !connection.joint.motion || !connection.joint.motion->empty());
  }
  Mechanism& whole = tree_->change();
  if (archive.reading()) whole = Mechanism(std::move(blueprint), reached());
  whole.each_mode(archive);
  Archive::require(whole.margin_count() == last_margins_.size() && whole.has_sound_modes());
}

}  // namespace berth::detail
