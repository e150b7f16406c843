#include <berth/sim/detail/rigid_flight.hpp>

namespace berth::detail {
namespace {

Configuration rigid_configuration() {
  Configuration configuration;
  configuration.add_sum(3);
  configuration.add_rotation();
  return configuration;
}

FrameStated rigid_state(const VectorXd& q, const VectorXd& v) {
  return {{q[0], q[1], q[2]}, {v[0], v[1], v[2]}, rotation_at(q, 3), {v[3], v[4], v[5]}};
}

void store_rigid_state(const FrameStated& center, SystemState& state) {
  state.q.head<3>() = center.position;
  set_rotation(state.q, 3, center.attitude);
  state.v << center.velocity, center.rate;
}

RoundingCarry<double> rigid_carry(const SystemState& state) {
  return {state.q_lost.head<3>(), state.v_lost.head<3>(), state.v_lost.tail<3>()};
}

void store_rigid_carry(const RoundingCarry<double>& carry, SystemState& state) {
  state.q_lost.head<3>() = carry.position;
  state.v_lost << carry.velocity, carry.rate;
}

}  // namespace

RigidFlight::RigidFlight(const Assembly& assembly, std::size_t root, const Surroundings& surroundings, double time,
                         const FrameStated& center)
    : FreeFlight(assembly, root, surroundings, rigid_configuration()), model_{whole_.inertia,
                                                                              inverse_inertia(whole_.inertia),
                                                                              environment_.uniform_gravity(),
                                                                              environment_.mu(),
                                                                              Vector3d::Zero(),
                                                                              Vector3d::Zero(),
                                                                              environment_.has_planet()} {
  model_.has_point_mass_torque = environment_.has_gravity_torque() && environment_.gravity_torque_is_point_mass();
  store_rigid_state(center, integrator_.state());
  start(time);
}

FrameStated RigidFlight::center(double time) {
  const SystemState& state = integrator_.at(time);
  return rigid_state(state.q, state.v);
}

void RigidFlight::loads_changed() {
  Flight::loads_changed();
  model_.specific_force = loads_.force / whole_.mass;
  model_.torque = loads_.torque;
  model_.is_pushed = !loads_.force.isZero(0);
  baseline_ = totals(reached());
}

std::optional<Drift> RigidFlight::drift(double time) {
  const bool turned = !loads_.torque.isZero(0) || environment_.has_gravity_torque() || ambient_.makes_surface_torque();
  if (turned || has_user_forces_ || !(baseline_.internal_energy > 0)) return std::nullopt;
  const Totals now = totals(time);
  return Drift{(now.angular_momentum - baseline_.angular_momentum).norm() / baseline_.angular_momentum.norm(),
               std::abs(now.internal_energy / baseline_.internal_energy - 1)};
}

void RigidFlight::archive(Archive& archive) {
  FreeFlight::archive(archive);
  archive(baseline_.angular_momentum, baseline_.internal_energy);
}

bool RigidFlight::is_rich() const {
  return environment_.has_harmonics() || environment_.has_third_bodies() || ambient_.has_drag() ||
         ambient_.has_radiation() || has_user_forces_ ||
         environment_.has_gravity_torque() != model_.has_point_mass_torque;
}

bool RigidFlight::is_oriented() const {
  return model_.is_oriented() || environment_.has_gravity_torque() || ambient_.makes_surface_torque() ||
         has_user_forces_;
}

template <bool Oriented>
Acceleration<double> RigidFlight::rich_acceleration(double t, const FrameStated& state,
                                                    const Ambient::Slow& slow) const {
  Acceleration<double> total = model_.accelerate<Oriented>(state);
  const Vector3d drag = ambient_.drag_force(slow, state);
  Vector3d force = sum(drag, slow.light_force);
  if constexpr (Oriented) {
    Vector3d torque =
        sum(ambient_.drag_torque(drag, state, whole_.center), ambient_.light_torque(slow, state, whole_.center));
    if (!model_.has_point_mass_torque) torque += ambient_.gravity_torque(t, state, whole_.inertia);
    if (has_user_forces_) {
      const Wrenchd user = user_forces(t, state);
      force += state.attitude * user.force;
      torque += user.torque;
    }
    total.angular = sum(total.angular, times(model_.inverse, torque));
  }
  Vector3d small = add_scaled(slow.third_body_gravity, 1 / whole_.mass, force);
  if (environment_.has_harmonics()) small = sum(small, environment_.harmonic_gravity(t, state.position));
  total.linear = sum(total.linear, small);
  return total;
}

[[gnu::flatten]] void RigidFlight::accelerate(double t, const VectorXd& q, const VectorXd& v,
                                              Eigen::Ref<VectorXd> acceleration) {
  const FrameStated state = rigid_state(q, v);
  const Acceleration<double> total = is_rich() ? rich_acceleration<true>(t, state, ambient_.slow(t, state.position))
                                     : model_.is_oriented() ? model_.accelerate<true>(state)
                                                            : model_.accelerate<false>(state);
  for (Eigen::Index i = 0; i < 3; ++i) {
    acceleration[i] = total.linear[i];
    acceleration[3 + i] = total.angular[i];
  }
}

/// Flattened, so that the state stays in registers through the leg.
template <class Step>
[[gnu::flatten]] std::int64_t RigidFlight::repeat(const Leg& leg, SystemState& state, const Step& step) const {
  FrameStated center = rigid_state(state.q, state.v);
  RoundingCarry<double> carry = rigid_carry(state);
  std::int64_t taken = 0;
  do {
    step(leg.time(taken), center, carry);
  } while (++taken < leg.count && !is_low(center.position));
  store_rigid_state(center, state);
  store_rigid_carry(carry, state);
  return taken;
}

template <bool Oriented>
std::int64_t RigidFlight::take_rk4_steps(const Leg& leg, SystemState& state) const {
  const double h = leg.h;
  if (!is_rich()) {
    return repeat(leg, state, [h, model = model_](double /*t*/, FrameStated& center, RoundingCarry<double>& carry) {
      rk4_step(center, carry, h,
               [&](double /*dt*/, const FrameStated& s) { return model.template accelerate<Oriented>(s); });
    });
  }
  // With steps as short as JEOD's, what is slow is taken once, at the middle of the step. In orbit its error is then
  // under 1e-9 of those small forces. JEOD takes it at the start, which errs 1e5 times more.
  constexpr double longest_held_step = 0.05;
  const bool hold = surroundings_.integrator.step <= longest_held_step;
  return repeat(leg, state, [&](double t, FrameStated& center, RoundingCarry<double>& carry) {
    const Ambient::Slow held =
        hold ? ambient_.slow(t + h / 2, add_scaled(center.position, h / 2, center.velocity)) : Ambient::Slow{};
    rk4_step(center, carry, h, [&](double dt, const FrameStated& s) {
      return rich_acceleration<Oriented>(t + dt, s, hold ? held : ambient_.slow(t + dt, s.position));
    });
  });
}

std::optional<std::int64_t> RigidFlight::take_own_steps(const Leg& leg, SystemState& state) {
  if (surroundings_.integrator.method == IntegratorSpec::Method::rk4) {
    return is_oriented() ? take_rk4_steps<true>(leg, state) : take_rk4_steps<false>(leg, state);
  }
  if (surroundings_.integrator.method != IntegratorSpec::Method::midpoint) return std::nullopt;
  return repeat(leg, state, [&](double t, FrameStated& center, RoundingCarry<double>& carry) {
    midpoint_step(center, carry, leg.h, [&](double dt, const FrameStated& s) {
      return is_rich() ? rich_acceleration<true>(t + dt, s, ambient_.slow(t + dt, s.position))
                       : model_.accelerate<true>(s);
    });
  });
}

std::optional<PlainLeg> RigidFlight::plain_leg(double target, double limit) {
  const Leg leg = integrator_.quiet_leg(target, limit);
  if (leg.count == 0 || landing_ || is_rich()) return std::nullopt;
  const SystemState& state = integrator_.state();
  return PlainLeg{model_, rigid_state(state.q, state.v), rigid_carry(state), leg, watched_radius_squared()};
}

void RigidFlight::accept(const PlainLeg& done) {
  if (done.taken == 0) return;
  store_rigid_state(done.center, integrator_.state());
  store_rigid_carry(done.carry, integrator_.state());
  integrator_.count_steps(done.leg, done.taken);
}

}  // namespace berth::detail
