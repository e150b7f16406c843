// A mechanism's accelerations: springs, dampers and commands.
#include <algorithm>
#include <cmath>
#include <functional>

#include <fmt/core.h>

#include <berth/mechanism/detail/mechanism.hpp>
#include <berth/mechanism/detail/profile.hpp>
#include <berth/support/detail/words.hpp>
#include <berth/support/error.hpp>

namespace berth::detail {

double Mechanism::enter(double slack) {
  double edge = propulsion_.enter(model_, time_, slack);
  const double now = time_ + slack;
  for (const Tank& tank : propulsion_.tanks) burnt_ = burnt_ || tank.drains() || tank.mass != spec_of(tank).propellant;
  for (Holder& holder : holders_) {
    const AttitudeHoldSpec& hold = *model_.members[holder.member].equipment.hold;
    holder.active = hold.start <= now && now < hold.stop;
    if (now < hold.stop) edge = std::min(edge, holder.active ? hold.stop : hold.start);
  }
  for (std::size_t i = 1; i < links_.size(); ++i) {
    if (const auto& motion = joint_of(i).motion) edge = std::min(edge, next_waypoint(*motion, now));
  }
  return edge;
}

bool Mechanism::is_steered() const {
  const std::vector<Thruster>& thrusters = propulsion_.thrusters;
  return std::any_of(thrusters.begin(), thrusters.end(), [](const Thruster& one) { return one.fires(); }) ||
         std::any_of(holders_.begin(), holders_.end(), [](const Holder& holder) { return holder.active; });
}

bool Mechanism::keeps_momentum() const {
  const auto fires = [](const Thruster& thruster) { return thruster.fires(); };
  const auto turns = [&](const Holder& holder) {
    return holder.active &&
           model_.members[holder.member].equipment.hold->actuator == AttitudeHoldSpec::Actuator::torque;
  };
  return !model_.held && model_.turns &&
         std::none_of(propulsion_.thrusters.begin(), propulsion_.thrusters.end(), fires) &&
         std::none_of(holders_.begin(), holders_.end(), turns);
}

bool Mechanism::keeps_energy() const {
  const auto works = [](const Connection& c) {
    return moves(c.joint) &&
           (c.joint.damping != 0 || c.joint.friction != 0 || !c.joint.effort.isZero(0) || c.joint.motion);
  };
  const auto damps = [](const Flexure& flexure) {
    const auto is_damped = [](const Flexure::Mode& mode) { return mode.damping != 0; };
    return std::any_of(flexure.modes().begin(), flexure.modes().end(), is_damped);
  };
  return keeps_momentum() && sloshing_.empty() &&
         std::none_of(links_.flexures().begin(), links_.flexures().end(), damps) &&
         std::none_of(model_.connections.begin(), model_.connections.end(), works) &&
         std::none_of(holders_.begin(), holders_.end(), [](const Holder& holder) { return holder.active; }) &&
         std::none_of(wheels_.begin(), wheels_.end(),
                      [&](const Wheel& w) { return w.saturated || w.overspeed || spec_of(w).torque != 0; });
}

void Mechanism::clear_loads() {
  std::fill(outside_loads_.begin(), outside_loads_.end(), Wrenchd{});
  std::fill(gravity_.begin(), gravity_.end(), LocalGravity{});
}

void Mechanism::require_solved(std::optional<std::size_t> singular) const {
  if (singular) throw Error::run(describe_singular(*singular));
}

void Mechanism::evaluate() { require_solved(try_evaluate()); }

void Mechanism::load_links() {
  links_.begin_forces(gravity_);
  total_force_.setZero();
  std::fill(member_loads_.begin(), member_loads_.end(), Wrenchd{});
  for (std::size_t i = 0; i < links_.size(); ++i) {
    Link& link = links_[i];
    links_.push_at_origin(i, outside_loads_[i]);
    total_force_ = sum(total_force_, outside_loads_[i].force);
    if (link.type == JointType::fixed) continue;
    const JointSpec& joint = joint_of(i);
    if (link.driven) {
      link.acceleration.x() = joint.motion ? profile_at(*joint.motion, time_).acceleration : 0;
    } else {
      link.effort = sum(passive(i), active(i));
    }
  }
  command_gimbals();
  if (!wheels_.empty() || !holders_.empty()) hold_attitudes();
  fire_thrusters();
  if (!wheels_.empty()) drive_wheels();
}

std::optional<std::size_t> Mechanism::try_evaluate() {
  if (rigid_inverse_) {
    solve_rigid_body(links_[0], *rigid_inverse_, outside_loads_[0]);
    total_force_ = outside_loads_[0].force;
    anchor_acceleration_ = links_[0].response.linear;
    return std::nullopt;
  }
  if (const auto singular = solve(held_acceleration_, [&] { load_links(); })) return singular;
  if (const auto singular = sloshing_.empty() ? std::nullopt : solve_with_slosh()) return singular;
  find_anchor_acceleration();
  for (Wheel& wheel : wheels_) {
    const Link& link = link_of(wheel.member);
    const double carried = dot(times(link.axes, wheel.axis), link.response.angular);
    wheel.acceleration = wheel.saturated ? 0 : wheel.torque / spec_of(wheel).inertia - carried;
  }
  return std::nullopt;
}

std::optional<std::size_t> Mechanism::solve_links(const Acceleration<double>& held) {
  return links_.solve(model_.held ? std::optional(held) : std::nullopt);
}

std::string Mechanism::describe_singular(std::size_t link) const {
  std::string what = in_quotes(model_.members[model_.base].name), remedy = "it mass and inertia";
  const std::span<const Flexure> flexures = links_.flexures();
  const auto flexible =
      std::find_if(flexures.begin(), flexures.end(), [&](const Flexure& f) { return f.link() == link; });
  if (flexible != flexures.end()) {
    return fmt::format(
        "{} can move in a way that moves no mass; its modes take all of its mass or its inertia along some axis, so "
        "give it more of that, or check their normalisation",
        in_quotes(model_.members[flexible->member()].name));
  }
  if (roles_[link].part.connection != no_index) {
    what = "the joint of " + in_quotes(model_.connections[roles_[link].part.connection].name);
    remedy =
        links_[link].type == JointType::slide ? "what it carries some mass" : "what it carries inertia about the joint";
  }
  if (std::any_of(wheels_.begin(), wheels_.end(),
                  [&](const Wheel& wheel) { return seats_[wheel.member].link == link; })) {
    remedy += " (a wheel's 'inertia' is part of its body's, so it must be the smaller)";
  }
  return fmt::format("{} can move in a way that moves no mass; give {}", what, remedy);
}

void Mechanism::find_anchor_acceleration() {
  if (model_.held) {
    anchor_acceleration_ = links_[0].response.linear;
  } else if (!burnt_) {
    anchor_acceleration_ = scaled(1 / first_mass_, total_force_);
  } else {
    Vector3d mean = Vector3d::Zero();
    for (std::size_t i = 0; i < links_.size(); ++i) {
      mean += roles_[i].weight * links_[i].acceleration_at(links_[i].axes * roles_[i].weighted_center);
    }
    anchor_acceleration_ = links_.flexures().empty() ? mean : Vector3d(mean + weighed_modal_acceleration());
  }
}

JointSpring<double> Mechanism::spring_of(std::size_t i) const {
  const JointSpec& joint = joint_of(i);
  return {joint.stiffness, joint.damping, joint.rest[roles_[i].part.entry], roles_[i].unrest};
}

Vector3d Mechanism::active(std::size_t i) const {
  if (links_[i].type == JointType::ball) return joint_of(i).effort.segment<3>(roles_[i].part.entry);
  return {band_effort(i, roles_[i].band), 0, 0};
}

bool Mechanism::describe(JointedTree<double>& tree) {
  if (model_.held || !model_.turns || !links_.flexures().empty() || !gears_.empty() || !wheels_.empty() ||
      propulsion_.state_count() > 0 || is_steered() ||
      std::any_of(propulsion_.tanks.begin(), propulsion_.tanks.end(), std::mem_fn(&Tank::drains))) {
    return false;
  }
  fill_tanks();
  tree.links.array().resize(links_.size());
  tree.parts.resize(links_.size());
  tree.mass = 0;
  for (std::size_t i = 0; i < links_.size(); ++i) {
    tree.links[i] = links_[i];
    tree.mass += links_[i].mass.mass;
    tree.parts[i] = {roles_[i].weight, roles_[i].weighted_center, spring_of(i), active(i)};
    if (const auto& motion = joint_of(i).motion; motion && links_[i].driven) tree.parts[i].motion = {{&*motion}};
  }
  tree.is_burnt = burnt_;
  tree.rigid_inverse = rigid_inverse_;
  return true;
}

double Mechanism::spring_energy() const {
  double energy = 0;
  for (std::size_t i = 0; i < model_.connections.size(); ++i) {
    energy += energy_in_spring(model_.connections[i].joint, joint_position(i));
  }
  for (const Flexure& flexure : links_.flexures()) energy += flexure.strain_energy();
  return energy;
}

void Mechanism::push_member(std::size_t member, const Vector3d& force, const Vector3d& point, const Vector3d& torque,
                            std::size_t node) {
  links_.push(node == no_index ? seats_[member].link : seats_[member].first_node + node, force, point, torque);
  total_force_ = sum(total_force_, force);
  if (!member_loads_.empty()) member_loads_[member] += Wrenchd{force, torque}.about(link_of(member).origin - point);
}

}  // namespace berth::detail
