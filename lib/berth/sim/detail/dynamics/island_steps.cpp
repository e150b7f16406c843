// An island's steps, and what ends one early: a margin that runs out, a break in a force, and the surface.
#include <algorithm>

#include <fmt/core.h>

#include <berth/sim/detail/dynamics/gyroscopic.hpp>
#include <berth/sim/detail/dynamics/island.hpp>
#include <berth/support/detail/limits.hpp>

namespace berth::detail {
namespace {

/// A break is crossed in one step of twice this, so that every other step sees a smooth force on one side of it.
double hop_margin(double time) { return 1e-6 + 1e-13 * time; }

/// The origin's position and velocity at one end of a step.
struct StepEnd {
  Vector3d r, v;

  explicit StepEnd(const SystemState& state) : r(state.q.head<3>()), v(state.v.head<3>()) {}
};

/// The cubic through both ends of a step: within metres in orbit, and free of force evaluations.
Vector3d cubic_position(const StepEnd& a, const StepEnd& b, double h, double s) {
  return a.r + s * s * (3 - 2 * s) * (b.r - a.r) + h * s * (1 - s) * ((1 - s) * a.v - s * b.v);
}

}  // namespace

double Island::longest_step(const SystemState& state) const {
  if (!trees_[0]->is_held()) return environment().longest_step(reached(), state.q.head<3>(), state.v.head<3>());
  // The planet's turning is in no block of the state, and a scan must see it in pieces all the same.
  constexpr double longest_turn = 0.5;
  return longest_turn / trees_[0]->carrier(reached()).rate.norm();
}

/// While welded trees coast, a search or a watch of something gentle need not see each of many short steps.
double Island::longest_span(const SystemState& state) const {
  if (!is_coasting_ || !is_watched_gently_ || !(is_watched_ || may_interrupt())) return 0;
  constexpr double longest_turn = 0.05;
  double rate = environment().has_planet() ? state.v.head<3>().norm() / state.q.head<3>().norm() : 0;
  for (Eigen::Index at = 3; at < state.v.size(); at += 6) rate = std::max(rate, state.v.segment<3>(at).norm());
  return std::min(longest_turn / rate, longest_step(state) / 16);
}

OtherFormula Island::other_formula() const {
  if (!lone_ || !states_.empty()) return OtherFormula::implicit;
  return environment().has_planet() ? OtherFormula::multistep : OtherFormula::none;
}

bool Island::center_gyroscopic_terms(double h, const VectorXd& v, double* acceleration) const {
  if (!std::all_of(trees_.begin(), trees_.end(), std::mem_fn(&Tree::is_welded))) return false;
  Eigen::Index start = 3;
  for (const Tree* tree : trees_) {
    const Mechanism& mechanism = tree->mechanism();
    if (!tree->is_held() && mechanism.model().turns) {
      auto angular = Vector3d::Map(acceleration + start);
      angular = with_implicit_gyroscopic_term(mechanism.member_mass(0).inertia, v.segment<3>(start), angular, h);
    }
    start += 6;
  }
  return true;
}

double Island::turn_rate() const { return reached() > began() ? integrator_.turn() / (reached() - began()) : 0; }

void Island::bound_step(double& target, double& limit) const {
  if (earlier(edge_, limit)) limit = edge_;
  if (horizon_.size() > 0) target = std::min(target, std::max(clear_until_, reached()));
}

void Island::fail_step(const Error& error) const {
  const std::string cause =
      singular_ ? "; by then " + trees_[singular_->first]->mechanism().describe_singular(singular_->second) : "";
  throw Error::run(fmt::format("the tree of {}: {}{}", assembly_.quoted_name(trees_[0]->root()), error.what(), cause));
}

/// Where step() would find nothing in a step, and its caller would only take another.
QuietSpan<double> Island::quiet_span(double until) {
  if (may_interrupt() || traits_.reads_light || !earlier(reached(), until)) return {};
  QuietSpan<double> quiet{until - 2 * time_slack(until), 0, never};
  if (has_breaks()) {
    std::tie(quiet.floor, quiet.ceiling) = environment().smooth_air_around(integrator_.state().q.head<3>().norm());
  }
  if (surface_.size() > 0) quiet.floor = std::max(quiet.floor, environment().ellipsoid().equatorial_radius);
  return quiet;
}

Offer* Island::offer_step(double target, double limit) {
  if (!suits_lanes_ || searches_) return nullptr;
  const double last_target = target;
  bound_step(target, limit);
  Offer* offer = nullptr;
  try {
    if (has_breaks()) limit = smooth_limit(limit);
    if (limit > reached()) offer = integrator_.offer_step(target, limit);
  } catch (const Error& error) {
    fail_step(error);
  }
  // A watch reads Adams's history after every step, and to fetch that from a lane costs more than the lane saves.
  if (offer == nullptr || (is_watched_ && offer->formula == Offer::Formula::adams)) return nullptr;
  if (packed_.shape.empty()) {
    packed_.pack(lone_ ? &lone_->flight() : nullptr, lone_ ? nullptr : &jointed_);
    packed_.root = trees_[0]->root();
  }
  offer->model = &packed_;
  offer->target = last_target;
  if (offer->formula == Offer::Formula::adams) offer->quiet = quiet_span(earlier(target, limit) ? target : limit);
  lone_scratch_.fields.keep_path_in(offer->path);
  return offer;
}

void Island::step(double target, double limit) {
  bound_step(target, limit);
  if (searches_) {
    close_step();
    elements_.each([&](const auto& kind) {
      if (const double furthest = reached() + kind.longest_step(); earlier(furthest, limit)) limit = furthest;
    });
  }
  try {
    if (has_breaks()) {
      step_around_breaks(limit);
    } else {
      integrator_.step(target, limit);
    }
    shown_ = never;
    if (margins_.size() > 0 || searches_) look_for_switches();
    if (surface_.size() > 0) look_for_surface();
    if (horizon_.size() > 0 && reached() > clear_until_) look_beyond_center();
  } catch (const Error& error) {
    fail_step(error);
  }
}

void Island::cut(double time) {
  if (!earlier(time, reached())) return;
  integrator_.cut(time);
  shown_ = never;
  due_ = edge_;
  landing_.reset();
  hop_until_ = clear_until_ = 0;
  margins_.forget();
}

void Island::close_step() {
  if (searches_) elements_.each([step = last_step(reached())](auto& kind) { kind.close_step(step); });
}

LastStep Island::last_step(double end) {
  return {[this](double time) -> Stage& { return show(time); }, began(), end, pace()};
}

void Island::read_margins(double time, Reading* margins) {
  show(time);
  std::fill_n(margins, margins_.size(), Reading{});
  bool pushed = evaluated_;
  for (Tree* tree : trees_) {
    if (tree->mechanism().margins_need_forces()) {
      if (!std::exchange(pushed, true)) push_loads(false);
      tree->loads().evaluate();
    }
    tree->mechanism().margins(margins);
    margins += tree->mechanism().margin_count();
  }
  elements_.each([&](const auto& kind) {
    kind.margins(stage_, margins);
    margins += kind.margin_count();
  });
}

void Island::look_for_switches() {
  std::optional<double> time =
      margins_.first_out([this](double t, Reading* margins) { read_margins(t, margins); }, began(), reached(), pace());
  if (searches_) {
    elements_.each([&](auto& kind) {
      if (const std::optional<double> found = kind.first_switch(last_step(time.value_or(reached())))) time = found;
    });
  }
  if (!time) return;
  cut(*time);
  due_ = reached();
  // Chained joints take a few hundred quick impacts to come to rest. So many more, at a pace that would never finish,
  // are not that.
  constexpr std::int64_t most_crowded_switches = 20'000;
  const bool crowded = due_ - std::exchange(last_switch_, due_) < *assembly_.scenario().duration / limits::steps;
  crowded_switches_ = crowded ? crowded_switches_ + 1 : 0;
  if (crowded_switches_ < most_crowded_switches) return;
  throw Error::run(fmt::format("at t = {} s, a stop, friction, a connector or a contact switches without end", due_));
}

double Island::next_jump() const { return traits_.reads_density ? environment().next_break(reached()) : never; }

/// That of a step that stops short of the next jump in time. It is reached() if the step is to cross a break.
double Island::smooth_limit(double limit) const {
  const double jump = next_jump(), short_of_jump = jump == never ? never : jump - hop_margin(jump);
  if (earlier(reached(), hop_until_) || !earlier(reached(), short_of_jump)) return reached();
  return earlier(short_of_jump, limit) ? short_of_jump : limit;
}

void Island::step_around_breaks(double limit) {
  const double now = reached();
  if (!earlier(now, hop_until_)) {
    double edge = 0;
    if (const double until = smooth_limit(limit); until > now) {
      integrator_.step(limit, until);
      const std::optional<double> found = find_break();
      if (!found) return;
      edge = *found;
      integrator_.cut(std::max(now, edge - hop_margin(edge)));
    } else {
      edge = next_jump();
    }
    hop_until_ = edge + hop_margin(edge);
    if (earlier(now, reached())) return;
  }
  integrator_.forget();
  integrator_.step(limit, earlier(hop_until_, limit) ? hop_until_ : limit);
}

std::optional<double> Island::find_break() {
  struct Search {
    StepEnd a, b;
    Environment::Switches first;
    bool exact = false;
  } search{StepEnd(integrator_.at(began())), StepEnd(integrator_.state())};
  // The path sags from the chord between its ends by less than this.
  const double span = reached() - began(), sag = span / 4 * (search.b.v - search.a.v).norm();
  const auto [low, high] = std::minmax({search.a.r.norm(), search.b.r.norm()});
  if (!traits_.reads_light && high + sag < environment().smooth_air_around(low - 2 * sag).second) return std::nullopt;
  search.first = environment().switches(began(), search.a.r, traits_.reads_density, traits_.reads_light);
  const MarginScanner::Read read = [this, &search](double t, Reading* margins) {
    constexpr double noise = 1e-8;  // Of a height in metres, and ample for an angle.
    const double h = reached() - began();
    const Vector3d r = search.exact ? Vector3d(integrator_.at(t).q.head<3>())
                                    : cubic_position(search.a, search.b, h, (t - began()) / h);
    const Environment::Switches here = environment().switches(t, r, traits_.reads_density, traits_.reads_light);
    for (std::size_t i = 0; i < here.size(); ++i) {
      margins[i] = search.first[i] == 0 ? Reading{} : Reading{std::copysign(1.0, search.first[i]) * here[i], noise};
    }
  };
  breaks_.forget();
  if (!breaks_.first_out(read, began(), reached(), {})) return std::nullopt;
  search.exact = true;
  return breaks_.first_out(read, began(), reached(), {});
}

void Island::look_for_surface() {
  const double h = reached() - began();
  const StepEnd a(integrator_.at(began())), b(integrator_.state());
  double lowest = std::min(a.r.norm(), b.r.norm());
  // Past a periapsis the path sags below its ends, though by less than it would along a straight line with thrust.
  if (a.r.dot(a.v) < 0 && b.r.dot(b.v) > 0) lowest -= h / 4 * (h * a.v.squaredNorm() / lowest + (b.v - a.v).norm());
  if (!lone_) {
    show(reached());
    double furthest = 0;
    for (Tree* tree : trees_) {
      const FrameStated& center = tree->local_center();
      furthest = std::max(furthest, center.position.norm() + 2 * h * center.velocity.norm());
    }
    lowest -= furthest;
  }
  if (lowest > environment().ellipsoid().equatorial_radius) return surface_.forget();

  const auto clearance = [this](Tree& tree) {
    return environment().height(tree.mechanism().time(), tree.center().position) - tree.ground();
  };
  const auto read = [this, &clearance](double t, Reading* margins) {
    show(t);
    for (Tree* tree : trees_) *margins++ = {clearance(*tree), reading_noise * tree->origin().position.norm()};
  };
  surface_.forget();
  const std::optional<double> time = surface_.first_out(read, began(), reached(), {took_long_step() ? 2 : 1});
  if (time) land(*time, clearance);
}

void Island::land(double time, const std::function<double(Tree&)>& clearance) {
  cut(time);
  show(due_ = reached());
  const auto is_lower = [&](Tree* one, Tree* other) { return clearance(*one) < clearance(*other); };
  landing_ = {due_, (*std::min_element(trees_.begin(), trees_.end(), is_lower))->root()};
}

}  // namespace berth::detail
