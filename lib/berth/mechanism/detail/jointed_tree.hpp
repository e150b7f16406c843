// The equations of a free mechanism of rigid links and steady masses, for any scalar.
#pragma once

#include <optional>
#include <vector>

#include <berth/mechanism/detail/link_passes.hpp>
#include <berth/mechanism/detail/profile.hpp>

namespace berth::detail {

template <class Scalar>
auto members_of(WorkedLink<Scalar>& worked) {
  LinkOf<Scalar>& link = worked.link;
  return std::tie(link.parent, link.type, link.reversed, link.mount, link.mount_axes, link.mass, link.driven);
}

/// Mechanism::describe() makes one, which holds until a stop, friction or a command next changes something. Its anchor
/// and its packed state are the Mechanism's. Use: unpack(), push() at will, solve(). None of them allocates.
template <class Scalar>
struct JointedTree {
  using Vector = Vector3<Scalar>;
  using Link = LinkOf<Scalar>;

  /// What a link has beyond its mass and joint.
  struct Part {
    Scalar weight = 0.0;  ///< Its share of the anchor, whose point is `weighted_center` on it.
    Vector weighted_center = Vector::Zero();
    JointSpring<Scalar> spring;
    Vector effort = Vector::Zero();  ///< Of the motor and of friction.
    std::optional<OfEachRun<Scalar, const std::vector<Waypoint>>> motion;
    Wrench<Scalar> load;  ///< From outside, about the link's origin.

    auto members() { return std::tie(weight, weighted_center, spring, effort, motion); }
  };

  ArticulatedBodies<Scalar, std::vector<WorkedLink<Scalar>>> links;
  std::vector<Part> parts;
  Scalar mass = 0.0;
  bool is_burnt = false;                         ///< The anchor is no longer the centre of mass.
  std::optional<Matrix3<Scalar>> rigid_inverse;  ///< Of its inertia, if it is one rigid body and no more.
  Vector anchor = Vector::Zero(), anchor_velocity = Vector::Zero();

  auto members() { return std::tie(links.array(), parts, mass, is_burnt, rigid_inverse); }

  /// Takes all but the anchor from the front of a packed state, and clears the loads. A rigid body's `inertia` is
  /// placed only if it `feels_gradient`.
  [[gnu::flatten, gnu::noinline]] void unpack(const Scalar& time, const Scalar*& position, const Scalar*& rate,
                                              bool feels_gradient) {
    unpack_joints(links, position, rate);
    for (std::size_t i = 0; i < parts.size(); ++i) {
      parts[i].load = {};
      if (!parts[i].motion) continue;
      const ProfilePointOf<Scalar> point = lane_by_lane<Scalar>(profile_at, *parts[i].motion, time);
      links[i].position = point.position;
      links[i].rate.x() = point.rate;
      links[i].acceleration.x() = point.acceleration;
    }
    if (rigid_inverse && !feels_gradient) return links.place_base();
    links.place(LanewiseLinks{});
    MeanPoint<Scalar> mean;
    for (std::size_t i = 0; i < parts.size(); ++i) mean.add(parts[i].weight, links[i], weighted_arm(i));
    mean.make_origin_of(links);
  }

  /// The centre of mass and its velocity, from the anchor.
  [[nodiscard]] MeanPoint<Scalar> center() const {
    MeanPoint<Scalar> mean;
    for (std::size_t i = 0; i < parts.size() && is_burnt; ++i) {
      mean.add(links[i].mass.mass / mass, links[i], links[i].arm);
    }
    return mean;
  }

  void push(std::size_t link, const Vector& force, const Vector& point, const Vector& torque) {
    add_load(parts[link].load, links[link], force, point, torque);
  }

  /// Finds the accelerations of the links and of the anchor, or else gives a link that some motion finds no inertia in.
  [[nodiscard, gnu::flatten, gnu::noinline]] std::optional<std::size_t> solve(Vector& anchor_acceleration) {
    if (rigid_inverse) {
      solve_rigid_body(links[0], *rigid_inverse, parts[0].load);
      anchor_acceleration = links[0].response.linear;
      return std::nullopt;
    }
    links.begin_forces();
    Vector force = Vector::Zero();
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const Part& part = parts[i];
      Link& link = links[i];
      links.push_at_origin(i, part.load);
      force = sum(force, part.load.force);
      if (i > 0 && !link.driven) link.effort = sum(part.spring.effort(link), part.effort);
      if (link.driven && !part.motion) link.acceleration.x() = 0.0;
    }
    if (const std::optional<std::size_t> singular = links.solve(std::nullopt)) return singular;
    anchor_acceleration = is_burnt ? Vector::Zero() : scaled(1.0 / mass, force);
    for (std::size_t i = 0; i < parts.size() && is_burnt; ++i) {
      anchor_acceleration = add_scaled(anchor_acceleration, parts[i].weight, links[i].acceleration_at(weighted_arm(i)));
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] Vector weighted_arm(std::size_t i) const {
    return is_burnt ? times(links[i].axes, parts[i].weighted_center) : links[i].arm;
  }
};

}  // namespace berth::detail
