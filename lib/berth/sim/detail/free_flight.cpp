#include <berth/sim/detail/crossing.hpp>
#include <berth/sim/detail/free_flight.hpp>

namespace berth::detail {
namespace {

/// A break is crossed in one step of twice this, so that every other step sees a smooth force on one side of it.
double hop_margin(double time) { return 1e-6 + 1e-13 * time; }

/// The centre's position and velocity at one end of a step.
struct StepEnd {
  Vector3d r, v;

  explicit StepEnd(const SystemState& state) : r(state.q.head<3>()), v(state.v.head<3>()) {}
};

/// The cubic through both ends of a step: within metres in orbit, and free of force evaluations.
Vector3d cubic_position(const StepEnd& a, const StepEnd& b, double h, double s) {
  return a.r + s * s * (3 - 2 * s) * (b.r - a.r) + h * s * (1 - s) * ((1 - s) * a.v - s * b.v);
}

}  // namespace

FreeFlight::FreeFlight(const Assembly& assembly, std::size_t root, const Surroundings& surroundings,
                       Configuration configuration)
    : Flight(assembly, root, surroundings),
      environment_(surroundings.environment),
      ambient_(surroundings.environment, assembly.spec(root)),
      configuration_(std::move(configuration)),
      integrator_(surroundings.integrator, surroundings.duration, configuration_, *this) {
  constexpr double fastest_descent = 1e5;  // Above the speed of anything that falls within the solar system.
  const double low_radius = environment_.ellipsoid().equatorial_radius + fastest_descent * surroundings.integrator.step;
  low_radius_squared_ = low_radius * low_radius;
}

void FreeFlight::start(double time) {
  integrator_.restart(time);
  if (!environment_.has_planet()) return;
  // A tree that starts on or under the ellipsoid, as a launch pad may be, has its ground a millimetre further down.
  ground_ = std::min(0.0, environment_.height(time, integrator_.state().q.head<3>()) - 1e-3);
}

double FreeFlight::longest_step(const SystemState& state) const {
  return environment_.longest_step(state.q.head<3>(), state.v.head<3>());
}

void FreeFlight::step(double target, double limit) {
  if (integrator_.is_adaptive() && (ambient_.has_drag() || ambient_.has_radiation())) {
    step_around_breaks(limit);
  } else {
    integrator_.step(target, limit);
  }
  if (ground_ > deepest_ground) look_for_surface();
}

void FreeFlight::cut(double time) {
  if (!earlier(time, reached())) return;
  integrator_.cut(time);
  landing_.reset();
  hop_until_ = 0;
}

void FreeFlight::step_around_breaks(double limit) {
  const double now = reached();
  if (!earlier(now, hop_until_)) {
    double edge = ambient_.has_drag() ? environment_.next_break(now) : never;
    const double short_of_edge = edge == never ? never : edge - hop_margin(edge);
    if (earlier(now, short_of_edge)) {
      integrator_.step(limit, earlier(short_of_edge, limit) ? short_of_edge : limit);
      const std::optional<double> found = find_break();
      if (!found) return;
      edge = *found;
      integrator_.cut(std::max(now, edge - hop_margin(edge)));
    }
    hop_until_ = edge + hop_margin(edge);
    if (earlier(now, reached())) return;
  }
  integrator_.step(limit, earlier(hop_until_, limit) ? hop_until_ : limit);
}

std::optional<double> FreeFlight::find_break() {
  constexpr int pieces = 4;
  const auto switches = [&](double t, const Vector3d& r) {
    return environment_.switches(t, r, ambient_.has_drag(), ambient_.has_radiation());
  };
  const double begin = began(), h = reached() - begin;
  const StepEnd a(integrator_.at(begin)), b(integrator_.state());
  const Environment::Switches first = switches(begin, a.r);
  for (int piece = 1; piece <= pieces; ++piece) {
    const double share = static_cast<double>(piece) / pieces, time = piece == pieces ? reached() : begin + share * h;
    const Environment::Switches here = switches(time, cubic_position(a, b, h, share));
    std::optional<double> earliest;
    for (std::size_t i = 0; i < here.size(); ++i) {
      if (first[i] * here[i] >= 0) continue;
      const double side = std::copysign(1.0, first[i]);
      const auto exact = [&](double t) { return side * switches(t, integrator_.at(t).q.head<3>())[i]; };
      if (exact(time) <= 0) earliest = std::min(earliest.value_or(never), find_root(exact, begin, time));
    }
    if (earliest) return earliest;
  }
  return std::nullopt;
}

void FreeFlight::look_for_surface() {
  const double h = reached() - began();
  const StepEnd a(integrator_.at(began())), b(integrator_.state());
  double lowest = std::min(a.r.norm(), b.r.norm());
  // Past a periapsis the path sags below its ends, though by less than it would along a straight line with thrust.
  if (a.r.dot(a.v) < 0 && b.r.dot(b.v) > 0) lowest -= h / 4 * (h * a.v.squaredNorm() / lowest + (b.v - a.v).norm());
  if (lowest > environment_.ellipsoid().equatorial_radius) return;

  const auto read = [&](double t) {
    constexpr double moment = 1e-3;  // A difference over this gives the climb rate, ellipsoid and all.
    const StepEnd here(integrator_.at(t));
    const double height = environment_.height(t, here.r);
    return Reading{height - ground_, (environment_.height(t, here.r + moment * here.v) - height) / moment};
  };
  landing_ = CrossingFinder(-1, 1).scan(read, began(), reached(), integrator_.is_adaptive() ? 4 : 1);
  if (landing_) integrator_.cut(*landing_);
}

}  // namespace berth::detail
