#include <algorithm>
#include <numeric>

#include <fmt/core.h>

#include <berth/core/euler.hpp>
#include <berth/sim/detail/actuators.hpp>
#include <berth/sim/detail/ambient.hpp>
#include <berth/sim/detail/sampler.hpp>
#include <berth/sim/detail/start_states.hpp>
#include <berth/support/detail/words.hpp>

namespace berth::detail {
namespace {

/// By OutputSpec::Columns. A name that ends in '*' stands for its x, y and z.
constexpr std::string_view group_columns[] = {
    "semi_major_axis eccentricity inclination raan argument_of_periapsis true_anomaly",
    "latitude longitude height",
    "lvlh_yaw lvlh_pitch lvlh_roll",
    "density",
    "gravity_f* third_body_f* drag_f* radiation_f* applied_f* gravity_t* drag_t* radiation_t* applied_t*",
    "p* h*",
    "kinetic_energy potential_energy",
    "attachment_f* attachment_t*",
};
constexpr std::string_view relative_columns = "rel_* rel_v* rel_qw rel_q* rel_w*";

void append_column_names(std::string_view list, std::vector<std::string>& names) {
  for (std::string_view word : words_of(list)) {
    if (!word.ends_with('*')) {
      names.emplace_back(word);
      continue;
    }
    word.remove_suffix(1);
    for (const char axis : {'x', 'y', 'z'}) names.push_back(std::string(word) + axis);
  }
}

FrameStated undefined_state() {
  const Vector3d nan = Vector3d::Constant(NAN);
  return {nan, nan, Rotationd::from_unit_quaternion(NAN, nan), nan};
}

/// Motion along a radius leaves LVLH undefined.
FrameStated lvlh_or_nan(const FrameStated& center, const FrameStated& body) {
  try {
    return lvlh_at(center, body);
  } catch (const Error&) {
    return undefined_state();
  }
}

}  // namespace

Sampler::Sampler(const Scenario& scenario, const World& world)
    : output_(scenario.output), world_(world), mechanism_columns_(scenario, world) {
  const OutputSpec& output = output_;
  const Assembly& assembly = world.assembly();
  if (output.bodies) {
    for (const std::string& name : *output.bodies) {
      bodies_.push_back(assembly.find(name, fmt::format("/output/bodies/{}", bodies_.size())));
    }
    std::sort(bodies_.begin(), bodies_.end());
    bodies_.erase(std::unique(bodies_.begin(), bodies_.end()), bodies_.end());
  } else {
    bodies_.resize(assembly.size());
    std::iota(bodies_.begin(), bodies_.end(), std::size_t{0});
  }
  if (!output.relative_to.empty()) relative_to_ = assembly.find(output.relative_to, "/output/relative_to");
  extras_.reserve(extra_columns(0).size());
}

std::vector<std::string> Sampler::extra_columns(std::size_t body) const {
  std::vector<std::string> names;
  mechanism_columns_.add_names(body, names);
  for (const OutputSpec::Columns group : output_.columns) {
    append_column_names(group_columns[static_cast<std::size_t>(group)], names);
  }
  if (relative_to_) append_column_names(relative_columns, names);
  return names;
}

Sample Sampler::sample(std::size_t body, double time) {
  Sample row{time, body, world_.state(body, Frame::body, time)};
  if (!row.state.is_finite()) {
    throw Error::run(
        fmt::format("the state of {} stopped being finite by t = {} s", world_.assembly().quoted_name(body), time));
  }
  extras_.clear();
  mechanism_columns_.add_values(body, time, extras_);
  for (const OutputSpec::Columns group : output_.columns) add_group(group, row);
  if (relative_to_) add_relative_state(row);
  row.extras = extras_;
  return row;
}

void Sampler::add_group(OutputSpec::Columns group, const Sample& sample) {
  using Columns = OutputSpec::Columns;
  const Environment& environment = world_.environment();
  Flight& flight = world_.flight(sample.body);
  const FrameStated center = flight.center(sample.time);
  switch (group) {
    case Columns::elements: {
      const Elements orbit = to_elements(center.position, center.velocity, environment.mu());
      return add({orbit.semi_major_axis, orbit.eccentricity, orbit.inclination, orbit.raan, orbit.argument_of_periapsis,
                  orbit.true_anomaly});
    }
    case Columns::geodetic: {
      const Geodetic place = environment.geodetic(sample.time, sample.state.position);
      return add({place.latitude, place.longitude, place.height});
    }
    case Columns::lvlh_angles:
      return add(to_euler(EulerSequence::zyx, lvlh_or_nan(center, center).attitude.inverse() * sample.state.attitude));
    case Columns::density:
      return add({environment.density(sample.time, center.position)});
    case Columns::forces:
      return add_forces(sample);
    case Columns::momentum: {
      const Totals totals = flight.totals(sample.time);
      add(totals.linear_momentum());
      return add(totals.angular_momentum);
    }
    case Columns::energy: {
      const Totals totals = flight.totals(sample.time);
      const double potential = environment.has_planet() ? -environment.mu() / center.position.norm()
                                                        : -environment.uniform_gravity().dot(center.position);
      return add({totals.kinetic_energy(), totals.mass * potential + totals.spring_energy});
    }
    case Columns::attachment: {
      const Wrenchd load = attachment_load(world_, sample.body, sample.time);
      add(load.force);
      return add(load.torque);
    }
  }
}

void Sampler::add_forces(const Sample& sample) {
  const std::size_t root = world_.assembly().root(sample.body);
  Flight& flight = world_.flight(root);
  const FrameStated center = flight.center(sample.time);
  const MassPropertiesd whole = flight.mass(root, sample.time).composite;
  const Ambient ambient(world_.environment(), world_.assembly().spec(root));
  const Ambient::Slow slow = ambient.slow(sample.time, center.position);
  const Vector3d drag = ambient.drag_force(slow, center);
  const Wrenchd applied = flight.applied(sample.time);
  add(whole.mass * (world_.environment().gravity(sample.time, center.position) - slow.third_body_gravity));
  add(whole.mass * slow.third_body_gravity);
  add(drag);
  add(slow.light_force);
  add(center.attitude * applied.force);
  const Rotationd R_BS = sample.state.attitude.inverse() * center.attitude;
  add(R_BS * ambient.gravity_torque(sample.time, center, whole.inertia));
  add(R_BS * ambient.drag_torque(drag, center, whole.center));
  add(R_BS * ambient.light_torque(slow, center, whole.center));
  add(R_BS * applied.torque);
}

void Sampler::add_relative_state(const Sample& sample) {
  // A tree that has landed is followed no further, and at its last row the other trees may have gone on ahead.
  const bool together = world_.assembly().root(sample.body) == world_.assembly().root(*relative_to_) ||
                        (world_.is_flying(sample.body) && world_.is_flying(*relative_to_));
  FrameStated other = together ? world_.state(*relative_to_, Frame::body, sample.time) : undefined_state();
  if (together && output_.relative_in_lvlh)
    other = lvlh_or_nan(world_.flight(*relative_to_).center(sample.time), other);
  const FrameStated relative = sample.state.relative_to(other);
  add(relative.position);
  add(relative.velocity);
  add({relative.attitude.w()});
  add(relative.attitude.xyz());
  add(relative.rate);
}

}  // namespace berth::detail
