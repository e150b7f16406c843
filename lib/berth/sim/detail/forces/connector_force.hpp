// The force laws of springs, cables, pushers and bushings.
#pragma once

#include <array>
#include <vector>

#include <berth/sim/connector.hpp>
#include <berth/sim/detail/dynamics/site.hpp>
#include <berth/sim/detail/elements/characteristic.hpp>
#include <berth/sim/detail/integration/turn_functions.hpp>

namespace berth::detail {

/// What a connector does at one state.
template <class Scalar>
struct ConnectorEffect {
  Vector3<Scalar> point, to_point;  ///< Where the force and its opposite act.
  Wrench<Scalar> load;              ///< On `body`, in inertial axes.
  Rotation<Scalar> R_NQ;            ///< A bushing's axes.
  Eigen::Matrix<Scalar, 6, 1> displacement = Eigen::Matrix<Scalar, 6, 1>::Zero();
  Scalar length = 0.0;  ///< Between the points, or a pusher's travel.
  Scalar effort = 0.0;  ///< The tension or the push that it has, or would have if it were loaded.
};

/// A connector while each of its tables stays in one span.
template <class Scalar>
struct ConnectorLaw {
  using Vector = Vector3<Scalar>;
  using Frame = FrameState<Scalar>;

  /// A tension by extension, a push by travel, or one of a bushing's six restoring loads.
  struct Axis {
    StraightSpan<Scalar> spring;
    Scalar damping = 0.0, preload = 0.0;

    auto members() { return std::tie(spring, damping, preload); }
  };

  Connector::Type type = Connector::Type::spring;
  Pose<Scalar> X_SP, X_TQ;            ///< Its two frames, in the structure frames of `body` and `to`.
  Vector direction = Vector::Zero();  ///< Of a pusher, as a unit vector.
  Scalar length = 0.0;                ///< Of a spring or a cable at rest.
  std::array<Axis, 6> axes;

  auto members() { return std::tie(type, X_SP, X_TQ, direction, length, axes); }

  /// From the states of its two frames, which may count from any one origin.
  [[nodiscard]] ConnectorEffect<Scalar> between(const Frame& p, const Frame& q) const {
    ConnectorEffect<Scalar> effect{p.position, p.position};
    if (type == Connector::Type::bushing) {
      restore_six_axes(p, q, effect);
    } else if (type == Connector::Type::pusher) {
      push_along_axis(p, q, effect);
    } else {
      pull_along_line(p, q, effect);
    }
    return effect;
  }

 private:
  void pull_along_line(const Frame& p, const Frame& q, ConnectorEffect<Scalar>& effect) const {
    const Vector apart = difference(p.position, q.position);
    effect.length = length_of(apart);
    const Vector line = scaled(choose(effect.length > 0.0, 1.0 / effect.length, 0.0), apart);
    effect.displacement[0] = effect.length - length;
    effect.effort =
        axes[0].spring.at(effect.displacement[0]) + axes[0].damping * dot(line, difference(p.velocity, q.velocity));
    effect.load.force = scaled(-effect.effort, line);
    effect.to_point = q.position;
  }

  void push_along_axis(const Frame& p, const Frame& q, ConnectorEffect<Scalar>& effect) const {
    const Frame seen = p.relative_to(q);
    effect.length = effect.displacement[0] = dot(direction, seen.position);
    effect.effort = axes[0].spring.at(effect.length) - axes[0].damping * dot(direction, seen.velocity);
    effect.load.force = scaled(effect.effort, q.attitude * direction);
  }

  // The springs come from a potential in the offset and in the rotation vector, so they make no energy at any angle.
  void restore_six_axes(const Frame& p, const Frame& q, ConnectorEffect<Scalar>& effect) const {
    const Frame seen = p.relative_to(q);
    const Vector turn = lane_by_lane<Scalar>(plain_log, seen.attitude), spin = seen.attitude * seen.rate;
    Vector force, spring_torque, damper_torque;
    for (Eigen::Index i = 0; i < 3; ++i) {
      const Axis &along = axes[static_cast<std::size_t>(i)], &about = axes[static_cast<std::size_t>(3 + i)];
      effect.displacement[i] = seen.position[i];
      effect.displacement[3 + i] = turn[i];
      force[i] = along.preload - along.spring.at(seen.position[i]) - along.damping * seen.velocity[i];
      spring_torque[i] = about.preload - about.spring.at(turn[i]);
      damper_torque[i] = -about.damping * spin[i];
    }
    effect.load = {q.attitude * force, q.attitude * sum(turn_rate(turn, spring_torque), damper_torque)};
    effect.length = length_of(seen.position);
    effect.effort = length_of(effect.load.force);
    effect.R_NQ = q.attitude;
  }
};

template <class Scalar>
struct PlacedConnector {
  SiteOf<Scalar> site, to;
  ConnectorLaw<Scalar> law;
  /// 1 if it is loaded, and otherwise 0. As a number, it lets a slack cable share a vector with a taut one.
  Scalar is_loaded = 0.0;

  auto members() { return std::tie(site, to, law, is_loaded); }

  template <class S>
  void apply(S& stage) const {
    if (!in_any_lane(is_loaded > 0.0)) return;
    const ConnectorEffect<Scalar> effect = law.between(stage.frame(site).at(law.X_SP), stage.frame(to).at(law.X_TQ));
    const Vector3<Scalar> none = Vector3<Scalar>::Zero(), force = choose(is_loaded > 0.0, effect.load.force, none),
                          torque = choose(is_loaded > 0.0, effect.load.torque, none);
    stage.push(Source::other, site, force, effect.point, torque);
    stage.push(Source::other, to, scaled(-1.0, force), effect.to_point, scaled(-1.0, torque));
  }
};

template <class Scalar>
struct ConnectorForce {
  std::vector<PlacedConnector<Scalar>> each;

  auto members() { return std::tie(each); }

  template <class S>
  void apply(S& stage) const {
    for (const PlacedConnector<Scalar>& connector : each) connector.apply(stage);
  }
};

}  // namespace berth::detail
