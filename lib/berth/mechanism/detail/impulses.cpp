// Impulses through a mechanism, and the one-sided limits: stops, latches and the wheels' top speeds.
#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include <berth/mechanism/detail/mechanism.hpp>
#include <berth/support/detail/words.hpp>
#include <berth/support/error.hpp>

namespace berth::detail {
namespace {

// A limit counts as met once it is passed by this share of its size, and as left once it would have to pull with this
// acceleration. So each margin starts clear of zero, by more than rounding and by less than any result shows.
constexpr double limit_give = 1e-12;

// A rebound that would rise less than this ends the bouncing, which would otherwise go on ever faster. It must be well
// above limit_give, which each bounce gains.
constexpr double least_rebound = 1e-9;

double give_at(double position) { return limit_give * std::max(1.0, std::abs(position)); }

double stop_on(const JointSpec& joint, int side) { return side > 0 ? joint.upper : joint.lower; }

bool touches(double position, const JointSpec& joint, int side) {
  const double stop = stop_on(joint, side);
  return std::isfinite(stop) && side * (position - stop) >= -give_at(stop);
}

/// Murty's rule for one-sided constraints: solve, change the first that is wrong, and repeat. It ends because an
/// inverse inertia is positive definite. One just changed is right but for rounding, so it is not asked again at once.
template <class Solve, class Wrong, class Change>
void pivot_constraints(std::size_t count, double time, Solve solve, Wrong wrong, Change change) {
  std::size_t last = no_index;
  for (std::size_t pass = 0; pass < 100 * (count + 1); ++pass) {
    solve();
    std::size_t i = 0;
    while (i < count && (i == last || !wrong(i))) ++i;
    if (i == count) return;
    change(last = i);
  }
  throw Error::run(fmt::format("at t = {} s, no way was found to share the load among the joints' stops", time));
}

}  // namespace

/// Leaves the new rates in the links' accelerations.
void Mechanism::solve_impulse(const std::vector<FrameStated>& before, const std::optional<Blow>& blow) {
  links_.begin_impulses();
  for (std::size_t i = 1; i < links_.size(); ++i) links_[i].effort.setZero();
  for (std::size_t member = 0; member < seats_.size(); ++member) {
    const MassPropertiesd mass = member_mass(member);
    const Vector3d& rate = before[member].rate;
    const Vector3d velocity = before[member].velocity + direction_on(member, rate.cross(mass.center));
    links_.push(seats_[member].link, mass.mass * velocity, point_on(member, mass.center),
                direction_on(member, mass.inertia * rate));
  }
  // A rotor keeps its own spin about its axis, so that part of the momentum is not the link's to share.
  for (const Wheel& wheel : wheels_) {
    const std::size_t link = seats_[wheel.member].link;
    const Vector3d axis = links_[link].axes * wheel.axis;
    const double inertia = spec_of(wheel).inertia,
                 along = axis.dot(direction_on(wheel.member, before[wheel.member].rate));
    links_.free_rotor(link, axis, inertia);
    links_.push(link, Vector3d::Zero(), Vector3d::Zero(), -inertia * along * axis);
  }
  if (blow) {
    links_.push(seats_[blow->member].link, direction_on(blow->member, blow->impulse.force),
                point_on(blow->member, Vector3d::Zero()), direction_on(blow->member, blow->impulse.torque));
  }
  if (const std::optional<std::size_t> bare = solve({links_[0].velocity, links_[0].spin}))
    throw Error::run(describe_bare(*bare));
}

void Mechanism::take_impulse(const std::vector<FrameStated>& before) {
  for (Wheel& wheel : wheels_) {
    const Link& link = link_of(wheel.member);
    const Vector3d lost = direction_on(wheel.member, before[wheel.member].rate) - link.response.angular;
    wheel.speed += lost.dot(link.axes * wheel.axis);
  }
  for (std::size_t i = blueprint_.held ? 1 : 0; i < links_.size(); ++i) links_[i].rate = links_[i].acceleration;
  place();
  anchor_velocity_ += links_[0].response.linear - links_[0].velocity;
}

void Mechanism::absorb(const std::vector<FrameStated>& before, const std::optional<Blow>& blow, std::size_t kept) {
  for (std::size_t i = 1; i < links_.size(); ++i) {
    links_[i].driven = joint_of(i).motion || roles_[i].stage.connection == kept;
    links_[i].acceleration = links_[i].rate;
  }
  solve_impulse(before, blow);
  take_impulse(before);
  for (std::size_t i = 1; i < links_.size(); ++i) links_[i].driven = joint_of(i).motion.has_value();
}

/// Notes which stops are touched, and frees their joints. True if any is passed or is being run into.
bool Mechanism::touch_stops() {
  bool hit = false;
  for (const std::size_t i : guarded_) {
    Link& link = links_[i];
    if (link.type == JointType::ball) {
      // The spring changes to the other way round here, and only here.
      const Rotationd& turn = link.turn;
      if ((roles_[i].unrest * turn).w() < 0) link.turn = Rotationd::from_unit_quaternion(-turn.w(), -turn.xyz());
      continue;
    }
    link.driven = joint_of(i).motion.has_value();
    roles_[i].side = 0;
    for (const int side : {-1, 1}) {
      const double stop = stop_on(joint_of(i), side), past = side * (link.position - stop);
      if (link.driven && past > give_at(stop) / 2) {
        throw Error::run(fmt::format("at t = {} s, the prescribed motion of {} runs into its limit at {}", time_,
                                     in_quotes(blueprint_.connections[roles_[i].stage.connection].name), stop));
      }
      if (link.driven || !touches(link.position, joint_of(i), side)) continue;
      roles_[i].side = side;
      hit = hit || past > 0 || side * link.rate.x() > 0;
    }
  }
  return hit;
}

std::vector<StopHit> Mechanism::hit_stops(Outside& outside) {
  evaluate(outside);
  const std::vector<FrameStated> before = relative_states();
  const Vector3d momentum = bulk().spin_momentum;
  struct Contact {
    std::size_t link;
    double side, rebound;
  };
  std::vector<Contact> contacts;
  for (const std::size_t i : guarded_) {
    if (roles_[i].side == 0) continue;
    Link& link = links_[i];
    const double side = roles_[i].side, speed = joint_of(i).restitution * std::max(0.0, side * link.rate.x());
    const bool rises = speed * speed > 2 * side * link.acceleration.x() * least_rebound;
    contacts.push_back({i, side, rises ? -side * speed : 0});
    link.position = stop_on(joint_of(i), roles_[i].side);
    link.driven = side * link.rate.x() >= 0;
  }
  place();

  pivot_constraints(
      contacts.size(), time_,
      [&] {
        for (std::size_t i = 1; i < links_.size(); ++i) links_[i].acceleration = links_[i].rate;
        for (const Contact& contact : contacts) links_[contact.link].acceleration.x() = contact.rebound;
        solve_impulse(before, {});
      },
      [&](std::size_t i) {
        const Link& link = links_[contacts[i].link];
        return contacts[i].side * (link.driven ? link.effort.x() : link.acceleration.x() - contacts[i].rebound) > 0;
      },
      [&](std::size_t i) { links_[contacts[i].link].driven = !links_[contacts[i].link].driven; });

  std::vector<StopHit> hits;
  for (const Contact& contact : contacts) {
    Link& link = links_[contact.link];
    if (link.driven && contact.side * link.rate.x() > 0) {
      hits.push_back({roles_[contact.link].stage.connection, link.effort.x()});
    }
    link.driven = false;
  }
  take_impulse(before);
  // Setting a joint back on its stop moved some mass, if only by limit_give.
  if (!blueprint_.held) set_spin_momentum(momentum);
  return hits;
}

/// How fast a joint that touches a stop would speed into it. If it rests there, that is judged from the stop's load.
double Mechanism::pressure(std::size_t i) const {
  const Link& link = links_[i];
  if (!link.driven) return roles_[i].side * link.acceleration.x();
  return roles_[i].side * (passive(i).x() + joint_of(i).effort[0] - link.effort.x()) / links_.joint_inertia(i);
}

double Mechanism::pressure(const Wheel& wheel) const {
  const Link& link = link_of(wheel.member);
  const double unchecked = wheel.torque / spec_of(wheel).inertia - (link.axes * wheel.axis).dot(link.response.angular);
  return wheel.speed < 0 ? -unchecked : unchecked;
}

void Mechanism::bear_on_limits(Outside& outside) {
  const auto rests = [&](std::size_t i) { return roles_[i].side != 0 && links_[i].rate.x() == 0; };
  const auto at_top = [&](const Wheel& wheel) { return std::abs(wheel.speed) >= spec_of(wheel).max_speed; };
  if (std::none_of(guarded_.begin(), guarded_.end(), rests) && std::none_of(wheels_.begin(), wheels_.end(), at_top)) {
    return;
  }
  const std::size_t joints = guarded_.size();
  const auto bears = [&](std::size_t i) -> bool& {
    return i < joints ? links_[guarded_[i]].driven : wheels_[i - joints].saturated;
  };
  pivot_constraints(
      joints + wheels_.size(), time_, [&] { evaluate(outside); },
      [&](std::size_t i) {
        if (!(i < joints ? rests(guarded_[i]) : at_top(wheels_[i - joints]))) return false;
        return bears(i) != ((i < joints ? pressure(guarded_[i]) : pressure(wheels_[i - joints])) > 0);
      },
      [&](std::size_t i) { bears(i) = !bears(i); });
}

std::vector<StopHit> Mechanism::settle(Outside& outside) {
  for (Wheel& wheel : wheels_) wheel.saturated = false;
  std::vector<StopHit> hits;
  if (touch_stops()) hits = hit_stops(outside);
  for (Wheel& wheel : wheels_) {
    wheel.ceiling = std::max(spec_of(wheel).max_speed, std::abs(wheel.speed)) * (1 + limit_give);
  }
  bear_on_limits(outside);
  return hits;
}

bool Mechanism::has_limits() const {
  return !guarded_.empty() || std::any_of(wheels_.begin(), wheels_.end(),
                                          [&](const Wheel& wheel) { return std::isfinite(spec_of(wheel).max_speed); });
}

Margin Mechanism::latch_margin(std::size_t i) const {
  const JointSpec& joint = joint_of(i);
  if (!joint.latch) return {};
  const double side = *joint.latch > joint.position[0] ? 1 : -1;
  return {side * (*joint.latch - links_[i].position), -side * links_[i].rate.x()};
}

std::size_t Mechanism::caught_latch() const {
  for (const std::size_t i : guarded_) {
    if (joint_of(i).latch && latch_margin(i).value <= give_at(*joint_of(i).latch)) return roles_[i].stage.connection;
  }
  return no_index;
}

bool Mechanism::has_impact_due() const {
  return caught_latch() != no_index || std::any_of(guarded_.begin(), guarded_.end(), [&](std::size_t i) {
           const Link& link = links_[i];
           if (link.driven || link.rate.x() == 0) return false;
           const int side = link.rate.x() > 0 ? 1 : -1;
           return touches(link.position, joint_of(i), side);
         });
}

void Mechanism::margins(Outside& outside, std::span<Margin> margins) {
  const auto rests = [&](std::size_t i) { return links_[i].driven && roles_[i].side != 0; };
  if (std::any_of(guarded_.begin(), guarded_.end(), rests) ||
      std::any_of(wheels_.begin(), wheels_.end(), [](const Wheel& wheel) { return wheel.saturated; })) {
    evaluate(outside);
  }
  std::fill(margins.begin(), margins.end(), Margin{});
  Margin* margin = margins.data();
  for (const std::size_t i : guarded_) {
    const Link& link = links_[i];
    if (link.type == JointType::ball) {
      const Rotationd stretch = roles_[i].unrest * link.turn;
      margin[0] = {stretch.w() + limit_give, -stretch.xyz().dot(link.rate) / 2};
    } else if (rests(i)) {
      margin[0] = {pressure(i) + limit_give};
    } else {
      for (const int side : {-1, 1}) {
        const double stop = stop_on(joint_of(i), side);
        if (std::isfinite(stop))
          margin[side > 0] = {side * (stop - link.position) + give_at(stop), -side * link.rate.x()};
      }
      margin[2] = latch_margin(i);
    }
    margin += 3;
  }
  for (const Wheel& wheel : wheels_) {
    const double room = std::min(1.0, wheel.ceiling - std::abs(wheel.speed));
    *margin++ = {wheel.saturated ? pressure(wheel) + limit_give : room};
  }
}

}  // namespace berth::detail
