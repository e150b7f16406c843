#include <berth/sim/detail/dynamics/lone_tree.hpp>
#include <berth/sim/detail/elements/tree_surfaces.hpp>

namespace berth::detail {

struct LoneTree::Others {
  ElementKinds::InIsland* elements;

  template <class S>
  void operator()(S& stage) const {
    if (elements == nullptr) return;
    elements->each([&]<class Kind>(const Kind& kind) {
      if constexpr (Kind::flies_lone) kind.apply(stage);
    });
  }
};

LoneTree::LoneTree(const Tree& tree, ElementKinds::InIsland& elements, const Forces<double>& forces, bool has_others,
                   const Traits& traits, const Scenario& scenario, Scratch& scratch)
    : others_(has_others ? &elements : nullptr), method_(scenario.integrator.method), scratch_(scratch) {
  const Environment& environment = tree.environment();
  const MassPropertiesd mass = tree.mechanism().member_mass(0);
  const Wrenchd load = forces.loads != nullptr ? forces.loads->sum : Wrenchd{};
  const double step = scenario.integrator.step;
  flight_ = {.environment = &environment,
             .fields = {{&scratch.fields}},
             .forces = forces,
             .rigid = {.inertia = mass.inertia,
                       .inverse = tree.mechanism().model().turns ? inverse_inertia(mass.inertia) : Matrix3d::Zero(),
                       .uniform_gravity = environment.uniform_gravity(),
                       .mu = environment.mu(),
                       .specific_force = load.force / mass.mass,
                       .torque = load.torque,
                       .has_planet = environment.has_planet(),
                       .is_pushed = !load.force.isZero(0),
                       .has_point_mass_torque = environment.has_gravity_torque()},
             .per_mass = 1 / mass.mass,
             .is_plain = !has_others && forces.has_only_loads() && !environment.has_harmonics() &&
                         !environment.has_relativity() && !environment.has_third_bodies() &&
                         (!environment.has_gravity_torque() || environment.gravity_torque_is_point_mass()),
             .is_oriented = traits.oriented,
             .needs_exact_fields = traits.needs_exact_fields,
             .has_short_step = step <= longest_held_step,
             .state_count = scratch.work.size() / 3};
  using Air = FieldForecast::Air;
  const Air air = traits.reads_gas ? Air::gas : traits.reads_density ? Air::density : Air::none;
  const bool light = traits.reads_light && traits.needs_exact_fields;  // Otherwise it is read only once a short step.
  scratch.fields.want({&environment, air, step, *scenario.duration, traits.reads_magnetic_field, light},
                      traits.reads_light);
}

void LoneTree::accelerate(double t, const StateOf<double>& state, double* acceleration) {
  flight_.find_fields(t, state.q.data());
  accelerate_nearby(t, state, acceleration);
}

void LoneTree::accelerate_nearby(double t, const StateOf<double>& state, double* acceleration) const {
  flight_.accelerate(t, state.q.data(), state.v.data(), acceleration, Others{others_});
}

std::optional<Taken> LoneTree::take_steps(const Leg& leg, SystemState& state) const {
  const bool by_midpoint = method_ == IntegratorSpec::Method::midpoint;
  if ((!by_midpoint && method_ != IntegratorSpec::Method::rk4) || !flight_.has_steps(by_midpoint)) return std::nullopt;
  scratch_.fields.keep_path_in(state.path_start);
  return flight_.take_steps(by_midpoint, leg, state, scratch_.work.data(), Others{others_});
}

}  // namespace berth::detail
