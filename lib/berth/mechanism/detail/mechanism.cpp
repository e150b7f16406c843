// A mechanism's structure and state.
#include <algorithm>
#include <cmath>
#include <utility>

#include <berth/core/merge.hpp>
#include <berth/mechanism/detail/mechanism.hpp>
#include <berth/mechanism/detail/profile.hpp>
#include <berth/mechanism/detail/tank.hpp>

namespace berth::detail {
namespace {

void put_rotation(double*& at, const Rotationd& rotation) {
  *at++ = rotation.w();
  put_vector(at, rotation.xyz());
}

}  // namespace

const JointSpec Mechanism::weld;

Mechanism::Mechanism(MultibodyModel model, double time)
    : model_(std::move(model)), propulsion_(model_, time), time_(time) {
  LinkLayout layout = lay_out(model_);
  links_ = Linkage(layout.links, std::move(layout.flexures));
  if (!model_.turns) links_.stop_base_turning();
  seats_ = std::move(layout.seats);
  order_ = std::move(layout.order);
  first_link_.assign(model_.connections.size(), no_index);
  for (std::size_t i = 0; i < links_.size(); ++i) {
    roles_.push_back({.part = layout.parts[i], .dry = links_[i].mass});
    if (links_[i].type == JointType::fixed) continue;
    const JointPart& part = layout.parts[i];
    const bool ball = links_[i].type == JointType::ball;
    first_link_[part.connection] = std::min(first_link_[part.connection], i);
    position_count_ += ball ? 4 : 1;
    velocity_count_ += ball ? 3 : 1;
    if (ball) roles_[i].unrest = Rotationd::exp(joint_of(i).rest.segment<3>(part.entry)).inverse();
  }
  outside_loads_.resize(links_.size());
  for (const Flexure& flexure : links_.flexures()) {
    position_count_ += flexure.modes().size();
    velocity_count_ += flexure.modes().size();
    gravity_.resize(links_.size());
  }
  guard_joints();
  add_wheels();
  add_sloshing_tanks();
  burnt_ = !sloshing_.empty();
  velocity_count_ += wheels_.size() + propulsion_.state_count();

  fill_tanks();
  for (std::size_t i = 0; i < links_.size(); ++i) first_mass_ += links_[i].mass.mass;
  for (std::size_t i = 0; i < links_.size() && !model_.held && first_mass_ > 0; ++i) {
    roles_[i].weight = links_[i].mass.mass / first_mass_;
    roles_[i].weighted_center = links_[i].mass.center;
  }
  const MassPropertiesd& base = links_[0].mass;
  if (model_.members.size() == 1 && model_.members[0].equipment.empty() && !model_.held && model_.turns &&
      base.center.isZero(0) && base.check_can_fly() == Status::ok) {
    rigid_inverse_ = inverse_inertia(base.inertia);
  }
  deflect();
  place();
}

MultibodyModel Mechanism::present_model() const {
  MultibodyModel now = model_;
  for (std::size_t i = 0; i < now.connections.size(); ++i) {
    now.connections[i].joint.position = joint_position(i);
    now.connections[i].joint.rate = joint_rate(i);
  }
  propulsion_.update(now, time_);
  for (const Flexure& flexure : links_.flexures()) {
    std::vector<ModeSpec>& specs = now.members[flexure.member()].equipment.modes;
    for (std::size_t k = 0; k < specs.size(); ++k) {
      specs[k].position = flexure.modes()[k].position;
      specs[k].rate = flexure.modes()[k].rate;
    }
  }
  for (const Wheel& wheel : wheels_) now.members[wheel.member].equipment.wheels[wheel.index].speed = wheel.speed;
  return now;
}

bool Mechanism::has_sound_modes() const {
  const auto in_table = [&](const Tank& tank) {
    const std::size_t rows = spec_of(tank).table.size();
    return rows == 0 || (tank.row > 0 && tank.row < rows);
  };
  const auto in_a_band = [](const LinkRole& role) { return std::abs(role.band) <= 3 && std::abs(role.side) <= 1; };
  return std::all_of(propulsion_.tanks.begin(), propulsion_.tanks.end(), in_table) &&
         std::all_of(roles_.begin(), roles_.end(), in_a_band);
}

void Mechanism::fill_tanks() {
  for (const Flexure& flexure : links_.flexures()) links_[flexure.link()].mass = roles_[flexure.link()].dry;
  for (const Tank& tank : propulsion_.tanks)
    links_[seats_[tank.member].link].mass = roles_[seats_[tank.member].link].dry;
  for (const Tank& tank : propulsion_.tanks) {
    const Seat& seat = seats_[tank.member];
    const TankSpec& spec = spec_of(tank);
    links_[seat.link].mass += propellant_in_tank(spec, tank.mass_at(time_)).transformed(seat.X_LS * spec.pose);
  }
  if (!sloshing_.empty()) shape_slosh();
}

void Mechanism::place() {
  links_.place();
  MeanPoint<double> anchor;
  const bool bends = !links_.flexures().empty();
  for (std::size_t i = 0; i < links_.size(); ++i) {
    const Link& link = links_[i];
    anchor.add(roles_[i].weight, link, burnt_ || bends ? times(link.axes, roles_[i].weighted_center) : link.arm);
  }
  if (bends) weigh_modes(anchor.position, anchor.velocity);
  anchor.make_origin_of(links_);
}

void Mechanism::unpack(double time, const double* q, const double* v) {
  const double *position = q, *rate = v;
  unpack_joints(links_, position, rate);
  for (std::size_t i = 1; i < links_.size(); ++i) {
    // A prescribed joint is integrated too, so that a step's error counts it, but it is the profile that places it.
    if (!links_[i].driven || !joint_of(i).motion) continue;
    const ProfilePoint point = profile_at(*joint_of(i).motion, time);
    links_[i].position = point.position;
    links_[i].rate.x() = point.rate;
  }
  for (Flexure& flexure : links_.flexures()) {
    for (Flexure::Mode& mode : flexure.modes()) {
      mode.position = *position++;
      mode.rate = *rate++;
    }
  }
  for (Wheel& wheel : wheels_) wheel.speed = *rate++;
  propulsion_.unpack(rate);
  set_time(time);
}

void Mechanism::pack(double* q, double* v) const {
  double *position = q, *rate = v;
  for (std::size_t i = 0; i < links_.size(); ++i) {
    const Link& link = links_[i];
    if (i == 0 || link.type == JointType::ball) {
      put_rotation(position, link.turn);
      put_vector(rate, link.rate);
    } else if (link.type != JointType::fixed) {
      *position++ = link.position;
      *rate++ = link.rate.x();
    }
  }
  for (const Flexure& flexure : links_.flexures()) {
    for (const Flexure::Mode& mode : flexure.modes()) {
      *position++ = mode.position;
      *rate++ = mode.rate;
    }
  }
  for (const Wheel& wheel : wheels_) *rate++ = wheel.speed;
  propulsion_.pack(rate, &Swivel::angles);
}

void Mechanism::pack_accelerations(double* slopes) const {
  double* slope = slopes;
  pack_joint_accelerations(links_, slope);
  for (const Flexure& flexure : links_.flexures()) {
    for (const Flexure::Mode& mode : flexure.modes()) *slope++ = mode.acceleration;
  }
  for (const Wheel& wheel : wheels_) *slope++ = wheel.acceleration;
  propulsion_.pack(slope, &Swivel::rates);
}

void Mechanism::put(std::size_t member, const FrameStated& structure) {
  Link& base = links_[0];
  if (const Seat& seat = seats_[member]; seat.link == 0) {
    base.turn = (structure.attitude * seat.X_LS.orientation.inverse()).renormalized();
    base.rate = seat.X_LS.orientation * structure.rate;
  } else {
    const FrameStated now = relative_state(member);
    const Rotationd R_BS = base.turn.inverse() * now.attitude;
    base.turn = (structure.attitude * R_BS.inverse()).renormalized();
    base.rate += R_BS * Vector3d(structure.rate - now.rate);
  }
  place();
  const FrameStated now = relative_state(member);
  anchor_ = structure.position - now.position;
  anchor_velocity_ = structure.velocity - now.velocity;
}

void Mechanism::set_time(double time) {
  time_ = time;
  fill_tanks();
  if (!links_.flexures().empty()) deflect();
  place();
}

void Mechanism::set_spin_momentum(const Vector3d& momentum) {
  const Bulk before = bulk();
  const Vector3d change = inverse_inertia(before.mass.inertia) * (momentum - before.spin_momentum);
  links_[0].rate += links_[0].axes.transpose() * change;
  anchor_velocity_ -= change.cross(before.mass.center);
  place();
}

FrameStated Mechanism::relative_state(std::size_t member) const { return state_of(seats_[member]); }

FrameStated Mechanism::relative_state(std::size_t member, std::size_t node) const {
  return node == no_index ? state_of(seats_[member]) : state_of(seat(member, node));
}

FrameStated Mechanism::state_of(const Seat& seat) const {
  return frame_of_link(links_[seat.link], seat.link == 0).at(seat.X_LS);
}

Vector3d Mechanism::point_on(const Seat& seat, const Vector3d& p_S) const {
  const Link& link = links_[seat.link];
  return sum(link.origin, times(link.axes, seat.X_LS * p_S));
}

Vector3d Mechanism::direction_on(const Seat& seat, const Vector3d& v_S) const {
  return times(links_[seat.link].axes, seat.X_LS.orientation * v_S);
}

MassPropertiesd Mechanism::mass_at_rest(std::size_t member) const {
  MassPropertiesd mass = model_.members[member].dry;
  const std::vector<Tank>& tanks = propulsion_.tanks;
  auto tank = std::partition_point(tanks.begin(), tanks.end(), [&](const Tank& t) { return t.member < member; });
  for (; tank != tanks.end() && tank->member == member; ++tank) {
    mass = with_tank(mass, spec_of(*tank), tank->mass_at(time_));
  }
  return mass;
}

template <class Read>
JointVector Mechanism::gather(std::size_t connection, const JointVector& if_still, Read read) const {
  if (first_link_[connection] == no_index) return if_still;
  JointVector all = JointVector::Zero();
  for (std::size_t i = first_link_[connection]; i < links_.size() && roles_[i].part.connection == connection; ++i) {
    const int count = freedoms(links_[i].type);
    all.segment(roles_[i].part.entry, count) = Vector3d(read(i)).head(count);
  }
  return all;
}

JointVector Mechanism::joint_position(std::size_t connection) const {
  return gather(connection, model_.connections[connection].joint.position, [&](std::size_t i) {
    return links_[i].type == JointType::ball ? links_[i].turn.log() : Vector3d(links_[i].position, 0, 0);
  });
}

JointVector Mechanism::joint_rate(std::size_t connection) const {
  return gather(connection, JointVector::Zero(), [&](std::size_t i) { return links_[i].rate; });
}

JointVector Mechanism::joint_effort(std::size_t connection) const {
  return gather(connection, JointVector::Zero(), [&](std::size_t i) { return links_[i].effort; });
}

JointVector Mechanism::passive_effort(std::size_t connection) const {
  return gather(connection, JointVector::Zero(), [&](std::size_t i) { return passive(i); });
}

Bulk Mechanism::bulk() const {
  Bulk all;
  for (std::size_t i = 0; i < links_.size(); ++i) {
    const Link& link = links_[i];
    all.mass += MassPropertiesd{link.mass.mass, link.origin + link.arm, link.inertia};
    all.velocity += link.mass.mass * link.velocity_at(link.origin + link.arm);
  }
  for (const Flexure& flexure : links_.flexures()) all.velocity += flexure.momentum().force;
  if (all.mass.mass > 0) all.velocity /= all.mass.mass;
  for (std::size_t i = 0; i < links_.size(); ++i) {
    const Link& link = links_[i];
    const Vector3d center = link.origin + link.arm, velocity = link.velocity_at(center) - all.velocity;
    const Vector3d own = link.inertia * link.spin;
    all.spin_momentum += own + link.mass.mass * (center - all.mass.center).cross(velocity);
    all.kinetic_energy += (own.dot(link.spin) + link.mass.mass * velocity.squaredNorm()) / 2;
  }
  for (const Wheel& wheel : wheels_) add_spin(wheel, all);
  for (const Flexure& flexure : links_.flexures()) add_modes(flexure, all);
  return all;
}

Bulk Mechanism::bulk(std::size_t member) const {
  const MovingBodyd body{member_mass(member), relative_state(member)};
  Vector3d velocity = body.center().velocity;
  const Flexure* flexure = links_.flexure_of(member);
  if (flexure != nullptr && body.properties.mass > 0) velocity += flexure->momentum().force / body.properties.mass;
  Bulk one{body.properties.transformed(body.state.pose()), velocity, body.spin_momentum(),
           body.kinetic_energy(velocity)};
  auto wheel = std::partition_point(wheels_.begin(), wheels_.end(), [&](const Wheel& w) { return w.member < member; });
  for (; wheel != wheels_.end() && wheel->member == member; ++wheel) add_spin(*wheel, one);
  if (flexure != nullptr) add_modes(*flexure, one);
  return one;
}

void Mechanism::add_spin(const Wheel& wheel, Bulk& bulk) const {
  const Link& link = link_of(wheel.member);
  const Vector3d axis = link.axes * wheel.axis;
  const double momentum = spec_of(wheel).inertia * wheel.speed;
  bulk.spin_momentum += momentum * axis;
  bulk.kinetic_energy += momentum * (wheel.speed / 2 + axis.dot(link.spin));
}

FrameStated Mechanism::center() const {
  if (!burnt_ && !model_.held) return {};
  const Bulk all = bulk();
  return {all.mass.center, all.velocity};
}

}  // namespace berth::detail
