#include <cmath>

#include <berth/sim/detail/tree_mechanism.hpp>

namespace berth::detail {
namespace {

/// A point mass's gravity at r + d less that at r, in Battin's form, which has no difference of near values.
Vector3d point_mass_tide(double mu, const Vector3d& r, const Vector3d& d) {
  const double square = dot(r, r), q = dot(d, add_scaled(d, 2.0, r)) / square;
  const double cube = (1 + q) * std::sqrt(1 + q), excess = q * (3 + q * (3 + q)) / (1 + cube);
  return scaled(mu / (square * std::sqrt(square) * cube), difference(scaled(excess, r), d));
}

Totals totals_of(const Bulk& bulk) {
  return {bulk.mass.mass, bulk.mass.center, bulk.velocity, bulk.spin_momentum, bulk.kinetic_energy};
}

}  // namespace

TreeMechanism::TreeMechanism(const Assembly& assembly, std::size_t root, const Surroundings& surroundings, double time)
    : assembly_(assembly),
      surroundings_(surroundings),
      index_(assembly.below(root)),
      mechanism_(assembly.blueprint(index_, time), time),
      ambient_(surroundings.environment, assembly.spec(root)),
      subtrees_(index_.size()) {
  loads_changed();
}

Mechanism& TreeMechanism::change() {
  summed_ = evaluated_ = false;
  connection_loads_ = nullptr;
  return mechanism_;
}

void TreeMechanism::loads_changed() {
  static_cast<void>(change());
  loads_.clear();
  user_forces_.clear();
  for (const std::size_t load : surroundings_.acting) {
    if (const auto member = index_.find(surroundings_.loads[load].body)) loads_.emplace_back(*member, load);
  }
  for (std::size_t i = 0; i < surroundings_.user_forces.size(); ++i) {
    if (const auto member = index_.find(surroundings_.user_forces[i].body)) user_forces_.emplace_back(*member, i);
  }
}

bool TreeMechanism::is_isolated() const {
  return loads_.empty() && user_forces_.empty() && !surroundings_.environment.has_planet() && !ambient_.has_drag();
}

FrameStated TreeMechanism::carrier(double time) const {
  const bool turns = assembly_.held(index_.body(0)) == WorldFrame::planet_fixed;
  return turns ? surroundings_.environment.planet_frame(time) : FrameStated{};
}

FrameStated TreeMechanism::center() const {
  const FrameStated offset = mechanism_.center(), root = mechanism_.relative_state(0);
  return {mechanism_.anchor() + offset.position, mechanism_.anchor_velocity() + offset.velocity, root.attitude,
          root.rate};
}

void TreeMechanism::put_center(const FrameStated& center) {
  change().put(0, {.attitude = center.attitude, .rate = center.rate});
  const FrameStated offset = mechanism_.center();
  mechanism_.shift(-mechanism_.anchor(), -mechanism_.anchor_velocity());
  mechanism_.shift(center.position - offset.position, center.velocity - offset.velocity);
}

const TreeMechanism::Subtree& TreeMechanism::subtree(std::size_t member) {
  if (summed_) return subtrees_[member];
  for (std::size_t i = 0; i < subtrees_.size(); ++i) {
    const MovingBodyd body{mechanism_.member_mass(i), mechanism_.relative_state(i)};
    subtrees_[i] = {
        {assembly_.parent(index_.body(i)), assembly_.pose_in(mechanism_, index_, i), body.properties, body.properties},
        body.linear_momentum()};
  }
  for (std::size_t i = subtrees_.size() - 1; i > 0; --i) {
    const Subtree& below = subtrees_[i];
    Subtree& above = subtrees_[mechanism_.blueprint().connections[i - 1].parent];
    above.mass.composite += below.mass.composite.transformed(below.mass.pose_in_parent);
    above.momentum += below.momentum;
  }
  summed_ = true;
  return subtrees_[member];
}

BodyMass TreeMechanism::mass(std::size_t body) { return subtree(index_.member(body)).mass; }

Vector3d TreeMechanism::composite_velocity(std::size_t body) {
  const Subtree& all = subtree(index_.member(body));
  const MassPropertiesd& composite = all.mass.composite;
  if (composite.mass == 0) return structure(body).at(composite.center).velocity;
  return mechanism_.anchor_velocity() + all.momentum / composite.mass;
}

Totals TreeMechanism::relative_totals() const {
  Totals totals = totals_of(mechanism_.bulk());
  totals.spring_energy = mechanism_.spring_energy();
  return totals;
}

Totals TreeMechanism::relative_totals(std::size_t body) const {
  return totals_of(mechanism_.bulk(index_.member(body)));
}

/// Calls push(member, force, point, torque) for each, in the mechanism's terms.
template <class Push>
void TreeMechanism::each_load(Push push) {
  for (const auto& [member, index] : loads_) {
    const AppliedLoad& load = surroundings_.loads[index];
    Vector3d point = Vector3d::Zero();
    if (load.point) {
      point = mechanism_.point_on(member, *load.point);
    } else if (!load.force.isZero(0)) {
      point = member == 0 ? mechanism_.center().position
                          : mechanism_.point_on(member, subtree(member).mass.composite.center);
    }
    push(member, mechanism_.direction_on(member, load.force), point, mechanism_.direction_on(member, load.torque));
  }
  for (const auto& [member, index] : user_forces_) {
    const Wrenchd load = surroundings_.user_forces[index].model(
        mechanism_.time(), {subtree(member).mass.composite, mechanism_.inertial_state(member)});
    push(member, mechanism_.direction_on(member, load.force), mechanism_.point_on(member, Vector3d::Zero()),
         mechanism_.direction_on(member, load.torque));
  }
}

Wrenchd TreeMechanism::applied() {
  Wrenchd total;
  each_load([&](std::size_t /*member*/, const Vector3d& force, const Vector3d& point, const Vector3d& torque) {
    total += Wrenchd{force, torque}.about(-point);
  });
  return total;
}

/// Gives the gravity at the anchor.
Vector3d TreeMechanism::add_gravity() {
  const Environment& environment = surroundings_.environment;
  if (!environment.has_planet()) return environment.uniform_gravity();
  const double t = mechanism_.time();
  const Vector3d& anchor = mechanism_.anchor();
  const auto perturbation = [&](const Vector3d& r) {
    Vector3d small = environment.has_harmonics() ? environment.harmonic_gravity(t, r) : Vector3d::Zero();
    if (environment.has_third_bodies()) small += environment.third_body_gravity(t, r);
    return small;
  };
  const Vector3d at_anchor = perturbation(anchor);
  for (std::size_t i = 0; i < mechanism_.links().size(); ++i) {
    const Link& link = mechanism_.links()[i];
    const Vector3d offset = sum(link.origin, link.arm), r = sum(anchor, offset);
    Vector3d tide = point_mass_tide(environment.mu(), anchor, offset);
    if (link.mass.mass > 0 && r != anchor) tide += perturbation(r) - at_anchor;
    mechanism_.add_tide(
        i, tide, environment.has_gravity_torque() ? std::optional(environment.gravity_gradient(t, r)) : std::nullopt);
  }
  return sum(point_mass_gravity(environment.mu(), anchor), at_anchor);
}

void TreeMechanism::add_surface_forces() {
  const FrameStated whole = center();
  const Ambient::Slow slow = ambient_.slow(mechanism_.time(), whole.position);
  const auto push = [&](const std::optional<Surface>& surface, const Vector3d& force) {
    if (!surface) return;
    const std::optional<Vector3d>& point = surface->center_of_pressure;
    mechanism_.push(0, force, point ? mechanism_.point_on(0, *point) : mechanism_.center().position, Vector3d::Zero());
  };
  const BodySpec& root = assembly_.spec(index_.body(0));
  push(root.drag, ambient_.drag_force(slow, whole));
  push(root.radiation, slow.light_force);
}

Outside::Field TreeMechanism::act_on(Mechanism& /*mechanism*/) {
  summed_ = false;  // The mechanism may have moved itself, as it does at a stop.
  Field field{add_gravity()};
  each_load([&](auto&&... load) { mechanism_.push(load...); });
  if (ambient_.has_drag() || ambient_.has_radiation()) add_surface_forces();
  if (mechanism_.needs_lvlh()) {
    const FrameStated whole = center();
    // A trial state that has overflowed is the integrator's to reject.
    if (std::isfinite(whole.position.squaredNorm() * whole.velocity.squaredNorm())) {
      field.lvlh = lvlh_frame(whole.position, whole.velocity);
    }
  }
  if (mechanism_.blueprint().held) {
    const FrameStated frame = carrier(mechanism_.time());
    field.held.linear = (frame.attitude * frame.rate).cross(mechanism_.anchor_velocity());
  }
  return field;
}

void TreeMechanism::evaluate() {
  if (!evaluated_) mechanism_.evaluate(*this);
  evaluated_ = true;
}

Wrenchd TreeMechanism::attachment_load(std::size_t body) {
  if (connection_loads_ == nullptr) connection_loads_ = &mechanism_.connection_loads(*this);
  evaluated_ = true;
  return (*connection_loads_)[index_.member(body) - 1];
}

JointReading TreeMechanism::joint(std::size_t body) {
  const std::size_t connection = index_.member(body) - 1;
  const JointSpec& spec = mechanism_.blueprint().connections[connection].joint;
  JointReading reading{spec.type, spec.locked, mechanism_.joint_position(connection),
                       mechanism_.joint_rate(connection)};
  if (moves(spec)) {
    evaluate();
    reading.effort = mechanism_.joint_effort(connection);
    reading.drive = reading.effort - mechanism_.passive_effort(connection);
  } else if (spec.type != JointType::fixed) {
    reading.effort = along_joint(spec, attachment_load(body));
    reading.drive = reading.effort + spec.stiffness * spring_stretch(spec, spec.position);
  }
  return reading;
}

}  // namespace berth::detail
