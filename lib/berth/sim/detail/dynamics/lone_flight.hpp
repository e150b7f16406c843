// The equations and the fixed steps of one welded tree that is alone on its island, for any scalar.
#pragma once

#include <berth/sim/detail/dynamics/lone_stage.hpp>
#include <berth/sim/detail/dynamics/rigid_model.hpp>
#include <berth/sim/detail/dynamics/step_fields.hpp>
#include <berth/sim/detail/forces/forces.hpp>

namespace berth::detail {

/// Its state is that of the centre of mass, with the root's structure axes, and then the elements' own. If the flight
/// is plain, the RigidModel is all that a step reads. Otherwise the forces act on a LoneStage, and then `others(stage)`
/// is called for any that have no form in lanes.
template <class Scalar>
struct LoneFlight {
  using Vector = Vector3<Scalar>;
  using Center = FrameState<Scalar>;
  using State = StateOf<Scalar>;
  using Slow = SlowFieldsOf<Scalar>;

  Held<Scalar, EnvironmentOf<Scalar>> environment{};
  FieldsOfRuns<Scalar> fields;
  Forces<Scalar> forces;
  RigidModel<Scalar> rigid;
  Scalar per_mass = 0.0;
  bool is_plain = true, is_oriented = false, needs_exact_fields = false;
  bool has_short_step = false;  ///< It is no longer than longest_held_step.
  std::size_t state_count = 0;  ///< Of the elements.
  Slow last_fields;

  auto members() {
    return std::tie(environment, fields, forces, rigid, per_mass, is_plain, is_oriented, needs_exact_fields,
                    has_short_step, state_count);
  }

  /// Call it before accelerate(), unless that was last called at this time and about this place.
  void find_fields(const Scalar& t, const Scalar* q) {
    if (!is_plain) last_fields = fields.exact(t, three_at(q));
  }

  template <class Others>
  [[gnu::flatten]] void accelerate(const Scalar& t, const Scalar* q, const Scalar* v, Scalar* acceleration,
                                   const Others& others) const {
    const Center center = center_of(q, v);
    const ElementStatesOf<Scalar> states{v + first_element_state, acceleration + first_element_state};
    const Acceleration<Scalar> total = !is_plain             ? perturbed<true>(t, center, last_fields, states, others)
                                       : rigid.is_oriented() ? rigid.template accelerate<true>(center)
                                                             : rigid.template accelerate<false>(center);
    BERTH_DETAIL_UNROLL
    for (Eigen::Index i = 0; i < 3; ++i) {
      acceleration[i] = total.linear[i];
      acceleration[3 + i] = total.angular[i];
    }
  }

  /// Whether take_steps() serves a method. It uses the core's steppers, which are JEOD's.
  [[nodiscard]] bool has_steps(bool by_midpoint) const { return !by_midpoint || state_count == 0; }

  /// Takes at least one step of RK4 or of the midpoint rule, and no more once any lane is low or has had a sudden one.
  /// `work` has room for three numbers for each of the elements' states.
  template <class Others>
  TakenOf<Scalar> take_steps(bool by_midpoint, const LegOf<Scalar>& leg, State& state, Scalar* work,
                             const Others& others) const {
    if (by_midpoint) return take_midpoint_steps(leg, state, others);
    if (state_count > 0 || needs_exact_fields) return take_full_rk4_steps(leg, state, work, others);
    return is_oriented ? take_rk4_steps<true>(leg, state, others) : take_rk4_steps<false>(leg, state, others);
  }

 private:
  static constexpr Eigen::Index first_element_state = 6;

  [[nodiscard]] static Center center_of(const Scalar* q, const Scalar* v) {
    return {three_at(q), three_at(v), rotation_at(q, 3), three_at(v + 3)};
  }

  [[nodiscard]] static Mask<Scalar> changed_suddenly(const Vector& before, const Vector& after, double least) {
    const Vector change = difference(after, before);
    return is_sudden<Scalar>(dot(change, change), dot(after, after), least * least);
  }

  template <bool Oriented, class Others>
  [[nodiscard, gnu::flatten, gnu::noinline]] Acceleration<Scalar> perturbed(const Scalar& t, const Center& center,
                                                                            const Slow& slow,
                                                                            const ElementStatesOf<Scalar>& states,
                                                                            const Others& others) const {
    LoneStage<Scalar, Oriented> stage(*environment, rigid.inertia, t, center, slow, states);
    forces.apply(stage);
    others(stage);
    return {stage.acceleration(per_mass),
            angular_acceleration(rigid.inertia, rigid.inverse, center.rate, stage.torque())};
  }

  /// Flattened, so that the state stays in registers through the leg. A plain flight has nothing stiff in it, so none
  /// of its steps counts as sudden.
  template <bool Perturbed, class Step>
  [[gnu::flatten, gnu::noinline]] static TakenOf<Scalar> repeat(const LegOf<Scalar> leg, State& state,
                                                                const Step& step) {
    Scalar *q = state.q.data(), *v = state.v.data(), *q_lost = state.q_lost.data(), *v_lost = state.v_lost.data();
    Center center = center_of(q, v);
    RoundingCarry<Scalar> carry{three_at(q_lost), three_at(v_lost), three_at(v_lost + 3)};
    TakenOf<Scalar> taken;
    do {
      const Vector velocity = center.velocity, rate = center.rate;
      step(leg.time(taken.steps), center, carry);
      if constexpr (Perturbed) {
        taken.sudden =
            changed_suddenly(velocity, center.velocity, 1) || changed_suddenly(rate, center.rate, orbital_rate);
      }
    } while (++taken.steps < leg.count && !in_any_lane(taken.sudden || leg.is_low(center.position)));
    set_rotation(q, 3, center.attitude);
    for (Eigen::Index i = 0; i < 3; ++i) {
      q[i] = center.position[i];
      v[i] = center.velocity[i];
      v[3 + i] = center.rate[i];
      q_lost[i] = carry.position[i];
      v_lost[i] = carry.velocity[i];
      v_lost[3 + i] = carry.rate[i];
    }
    return taken;
  }

  template <class Others>
  TakenOf<Scalar> take_midpoint_steps(const LegOf<Scalar>& leg, State& state, const Others& others) const {
    if (is_plain) {
      return repeat<false>(leg, state, [&](const Scalar&, Center& center, RoundingCarry<Scalar>& carry) {
        midpoint_step(center, carry, leg.h,
                      [&](const Scalar&, const Center& s) { return rigid.template accelerate<true>(s); });
      });
    }
    return repeat<true>(leg, state, [&](const Scalar& t, Center& center, RoundingCarry<Scalar>& carry) {
      midpoint_step(center, carry, leg.h, [&](const Scalar& dt, const Center& s) {
        return perturbed<true>(t + dt, s, fields.exact(t + dt, s.position), {}, others);
      });
    });
  }

  template <bool Oriented, class Others>
  TakenOf<Scalar> take_rk4_steps(const LegOf<Scalar>& leg, State& state, const Others& others) const {
    const Scalar h = leg.h;
    if (is_plain) {
      return repeat<false>(leg, state, [h, model = rigid](const Scalar&, Center& center, RoundingCarry<Scalar>& carry) {
        rk4_step(center, carry, h,
                 [&](const Scalar&, const Center& s) { return model.template accelerate<Oriented>(s); });
      });
    }
    return repeat<true>(leg, state, [&](const Scalar& t, Center& center, RoundingCarry<Scalar>& carry) {
      fields.begin(t, h, center, has_short_step ? h / 2.0 : 0.0);
      int stage = 0;
      rk4_step(center, carry, h, [&](const Scalar& dt, const Center& s) {
        if (stage++ > 0 && !has_short_step) fields.move_to(dt, s.position);
        const Slow& slow = fields.at(dt, s.position);
        if constexpr (Oriented) return perturbed<true>(t + dt, s, slow, {}, others);
        // Left without an attitude, the stepper need not work out its stages'.
        return perturbed<false>(t + dt, {s.position, s.velocity, {}, s.rate}, slow, {}, others);
      });
    });
  }

  /// Nothing is held here, though the two middle stages of a short step share the slow fields of the point between
  /// them. The elements' state takes the classical rule, a stage at a time as the core's stepper asks for
  /// accelerations.
  template <class Others>
  TakenOf<Scalar> take_full_rk4_steps(const LegOf<Scalar>& leg, State& state, Scalar* work,
                                      const Others& others) const {
    const Scalar h = leg.h;
    const std::size_t count = state_count;
    Scalar *values = state.v.data() + first_element_state, *lost = state.v_lost.data() + first_element_state;
    Scalar *trial = work, *rates = work + count, *sums = work + 2 * count;
    return repeat<true>(leg, state, [&](const Scalar& t, Center& center, RoundingCarry<Scalar>& carry) {
      fields.begin(t, h, center, 0.0);
      int stage = 0;
      rk4_step(center, carry, h, [&](const Scalar& dt, const Center& s) {
        if (has_short_step ? stage == 3 : stage > 0) {
          fields.move_to(dt, s.position);
        } else if (stage == 1) {
          fields.move_to(dt, add_scaled(s.position, h / 4.0, difference(s.velocity, center.velocity)));
        }
        Acceleration<Scalar> total =
            perturbed<true>(t + dt, s, fields.at(dt, s.position), {stage == 0 ? values : trial, rates}, others);
        for (std::size_t i = 0; i < count; ++i) {
          if (stage == 3) {
            add_compensated(values[i], lost[i], h / 6.0 * (sums[i] + rates[i]));
          } else {
            sums[i] = stage == 0 ? rates[i] : sums[i] + 2.0 * rates[i];
            trial[i] = values[i] + (stage == 2 ? h : h / 2.0) * rates[i];
          }
        }
        ++stage;
        return total;
      });
    });
  }
};

}  // namespace berth::detail
