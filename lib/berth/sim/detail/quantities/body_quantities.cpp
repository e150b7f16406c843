// The quantities that every body has: of itself, and of its tree.
#include <berth/core/euler.hpp>
#include <berth/sim/detail/quantities/probe.hpp>

namespace berth::detail {
namespace {

void read_body_state(const Probe& probe, Values& values) {
  const FrameStated state = probe.state_about_planet();
  values.add(state, probe.length_scale(state.position) - state.position.norm(), 0);
}

void read_magnitudes(const Probe& probe, Values& values) {
  const FrameStated state = probe.state_about_planet();
  const std::optional<Vector3d>& across = probe.subject().across;
  values.add(state.position.norm(), probe.length_scale(state.position));
  values.add(state.velocity.norm());
  values.add(across ? state.rate.cross(*across).norm() : state.rate.norm(), state.rate.norm());
}

void read_altitude(const Probe& probe, Values& values) {
  const Vector3d position = probe.state_about_planet().position;
  values.add(probe.planet().height(probe.time(), position), probe.length_scale(position));
}

void read_orbit_phase(const Probe& probe, Values& values) {
  // An orbit that is circular to within the integrator's error has no apsis to speak of.
  constexpr double least_eccentricity = 1e-10;
  const FrameStated center = probe.center_about_planet();
  const double radius = center.position.norm();
  values.add(center.position.dot(center.velocity) / radius,
             least_eccentricity / reading_noise * center.velocity.norm());
  values.add(center.position.z(), probe.length_scale(center.position));
}

void read_shadow_margin(const Probe& probe, Values& values) {
  values.add(probe.environment().shadow_margin(probe.time(), probe.tree().center().position), 1);
}

void read_orbital_elements(const Probe& probe, Values& values) {
  const FrameStated center = probe.center_about_planet();
  const Elements orbit = to_elements(center.position, center.velocity, probe.planet().mu());
  values.add(orbit.semi_major_axis);
  for (const double value :
       {orbit.eccentricity, orbit.inclination, orbit.raan, orbit.argument_of_periapsis, orbit.true_anomaly}) {
    values.add(value, 1);
  }
}

void read_geodetic_place(const Probe& probe, Values& values) {
  const Vector3d position = probe.state_about_planet().position;
  const Geodetic place = probe.planet().geodetic(probe.time(), position);
  values.add(place.latitude, 1);
  values.add(place.longitude, 1);
  values.add(place.height, probe.length_scale(position));
}

void read_lvlh_angles(const Probe& probe, Values& values) {
  const FrameStated center = probe.center_about_planet();
  values.add(to_euler(EulerSequence::zyx, lvlh_or_nan(center, center).attitude.inverse() * probe.state().attitude), 1);
}

void read_air_density(const Probe& probe, Values& values) {
  values.add(probe.environment().density(probe.time(), probe.tree().center().position));
}

void read_forces(const Probe& probe, Values& values) {
  Tree& tree = probe.evaluated_tree();
  const Vector3d center = tree.mechanism().center().position;
  const Rotationd R_BN = tree.state(probe.body(), Frame::body).attitude.inverse();
  const auto total = [&](Source source) { return tree.ledger().total(source).about(center); };
  for (const Source source : {Source::gravity, Source::third_body, Source::drag, Source::radiation, Source::applied}) {
    values.add(total(source).force);
  }
  values.add(R_BN * Vector3d(total(Source::gravity).torque + total(Source::third_body).torque));
  for (const Source source : {Source::drag, Source::radiation, Source::applied})
    values.add(R_BN * total(source).torque);
}

void read_momentum(const Probe& probe, Values& values) {
  const Totals totals = probe.totals_about_planet();
  values.add(totals.linear_momentum());
  values.add(totals.angular_momentum);
}

void read_energies(const Probe& probe, Values& values) {
  const Environment& environment = probe.planet();
  const Totals totals = probe.totals_about_planet();
  const double potential = environment.has_planet() ? -environment.mu() / totals.center.norm()
                                                    : -environment.uniform_gravity().dot(totals.center);
  values.add(totals.kinetic_energy());
  values.add(totals.mass * potential + totals.spring_energy);
}

void read_attachment(const Probe& probe, Values& values) {
  const Wrenchd load = probe.evaluated_tree().attachment_load(probe.body());
  values.add(load.force);
  values.add(load.torque, load.force.norm());
}

void read_attachment_sizes(const Probe& probe, Values& values) {
  const Wrenchd load = probe.evaluated_tree().attachment_load(probe.body());
  values.add(load.force.norm());
  values.add(load.torque.norm(), load.force.norm());
}

void read_composite_mass(const Probe& probe, Values& values) {
  const MassPropertiesd whole = probe.tree().mass(probe.body()).composite;
  const Matrix3d inertia =
      rotated_tensor(probe.world().assembly().spec(probe.body()).body_axes.inverse(), whole.inertia);
  values.add(whole.mass);
  values.add(whole.center, 1);
  values.add(inertia.diagonal());
  values.add({inertia(0, 1), inertia(0, 2), inertia(1, 2)}, inertia.trace());
}

}  // namespace

const std::vector<QuantitySet>& body_quantities() {
  using Columns = OutputSpec::Columns;
  static const std::vector<QuantitySet> sets{
      {.list = "#:m v#:m/s qw:1 q#:1 w#:rad/s",
       .read = read_body_state,
       .of_point = true,
       .has_center = true,
       .is_gentle = true},
      {.list = "radius:m speed:m/s angular_rate:rad/s",
       .read = read_magnitudes,
       .of_point = true,
       .has_center = true,
       .is_gentle = true},
      {.list = "altitude:m",
       .read = read_altitude,
       .needs = Needs::planet,
       .of_point = true,
       .has_center = true,
       .is_gentle = true},
      {.list = "radial_speed:m/s northing:m",
       .read = read_orbit_phase,
       .needs = Needs::planet,
       .has_center = true,
       .is_gentle = true},
      {.list = "shadow_margin:rad", .read = read_shadow_margin, .needs = Needs::sun, .is_gentle = true},
      {.list =
           "semi_major_axis:m eccentricity:1 inclination:rad raan:rad~ argument_of_periapsis:rad~ true_anomaly:rad~",
       .read = read_orbital_elements,
       .needs = Needs::planet,
       .group = Columns::elements,
       .has_center = true},
      {.list = "latitude:rad longitude:rad~ height:m",
       .read = read_geodetic_place,
       .needs = Needs::planet_frame,
       .of_point = true,
       .group = Columns::geodetic,
       .has_center = true},
      {.list = "lvlh_yaw:rad~ lvlh_pitch:rad lvlh_roll:rad~",
       .read = read_lvlh_angles,
       .needs = Needs::planet,
       .of_point = true,
       .group = Columns::lvlh_angles,
       .has_center = true},
      {.list = "density:kg/m3", .read = read_air_density, .needs = Needs::air, .group = Columns::density},
      {.list = "gravity_f#:N third_body_f#:N drag_f#:N radiation_f#:N applied_f#:N "
               "gravity_t#:N*m drag_t#:N*m radiation_t#:N*m applied_t#:N*m",
       .read = read_forces,
       .group = Columns::forces},
      {.list = "p#:N*s h#:N*m*s", .read = read_momentum, .group = Columns::momentum, .has_center = true},
      {.list = "kinetic_energy:J potential_energy:J",
       .read = read_energies,
       .group = Columns::energy,
       .has_center = true},
      {.list = "attachment_f#:N attachment_t#:N*m", .read = read_attachment, .group = Columns::attachment},
      {.list = "attachment_force:N attachment_torque:N*m", .read = read_attachment_sizes},
      {.list = "mass:kg cg_#:m ixx:kg*m2 iyy:kg*m2 izz:kg*m2 ixy:kg*m2 ixz:kg*m2 iyz:kg*m2",
       .read = read_composite_mass,
       .group = Columns::mass},
  };
  return sets;
}

}  // namespace berth::detail
