// The stage of one welded tree that flies alone. It is a few numbers, which stay in registers.
#pragma once

#include <berth/environment/detail/lane_environment.hpp>
#include <berth/sim/detail/dynamics/site.hpp>
#include <berth/sim/detail/dynamics/slow_fields.hpp>

namespace berth::detail {

/// Its members mean what Stage's do. The origin is the centre of mass, and the one link has the root's structure axes.
/// Unless it is `Oriented`, every element has said that it neither turns the tree nor reads its attitude.
template <class Scalar, bool Oriented>
class LoneStage {
 public:
  using Vector = Vector3<Scalar>;
  using State = FrameState<Scalar>;

  static constexpr bool is_lone = true, is_oriented = Oriented;

  LoneStage(const EnvironmentOf<Scalar>& environment, const Matrix3<Scalar>& inertia, const Scalar& time,
            const State& state, const SlowFieldsOf<Scalar>& slow, const ElementStatesOf<Scalar>& states)
      : environment_(environment), inertia_(inertia), time_(time), state_(state), slow_(slow), states_(states) {}

  [[nodiscard]] const Scalar& time() const { return time_; }
  [[nodiscard]] const EnvironmentOf<Scalar>& environment() const { return environment_; }
  [[nodiscard]] const State& origin() const { return state_; }

  [[nodiscard]] State frame(const SiteOf<Scalar>& site) const {
    return State{.attitude = state_.attitude, .rate = state_.rate}.at(site.X_LS);
  }
  [[nodiscard]] Vector point(const SiteOf<Scalar>& site, const Vector& p_S) const {
    return state_.attitude * (site.X_LS * p_S);
  }
  [[nodiscard]] MassPropertiesd composite(const SiteOf<Scalar>& site) const {
    return site.tree->mass(site.body).composite;
  }
  [[nodiscard]] const State& inertial_center(const SiteOf<Scalar>& /*site*/) const { return state_; }

  [[nodiscard]] const Scalar& density(const SiteOf<Scalar>& /*site*/) const { return slow_.air.density; }
  [[nodiscard]] const AirStateOf<Scalar>& air(const SiteOf<Scalar>& /*site*/) const { return slow_.air; }
  [[nodiscard]] const Vector& light_pressure(const SiteOf<Scalar>& /*site*/) const { return slow_.light_pressure; }
  [[nodiscard]] const Vector& magnetic_field(const SiteOf<Scalar>& /*site*/) const { return slow_.magnetic_field; }
  [[nodiscard]] const Vector& harmonic_gravity() const { return slow_.harmonic_gravity; }
  [[nodiscard]] const Vector& third_body_gravity() const { return slow_.third_body_gravity; }

  void fall(Source /*source*/, const Vector& acceleration) { fall_ = sum(fall_, acceleration); }
  void push(Source source, const SiteOf<Scalar>& site, const Vector& force, const Vector& point, const Vector& torque) {
    push_center(source, site, force);
    twist(state_.attitude.inverse() * sum(torque, cross(point, force)));
  }
  void push_on_link(Source /*source*/, const SiteOf<Scalar>& /*site*/, const Wrench<Scalar>& load) {
    push_on_lone_link(load);
  }
  void push_center(Source /*source*/, const SiteOf<Scalar>& /*site*/, const Vector& force) {
    force_ = sum(force_, force);
  }

  [[nodiscard]] const ElementStatesOf<Scalar>& states() const { return states_; }

  void push_on_lone_link(const Wrench<Scalar>& load) {
    if constexpr (Oriented) force_ = sum(force_, Vector(state_.attitude * load.force));
    twist(load.torque);
  }
  /// About the centre of mass, in the link's axes, as is the next.
  [[nodiscard]] const Matrix3<Scalar>& inertia() const { return inertia_; }
  void twist(const Vector& torque) { torque_ = sum(torque_, torque); }

  [[nodiscard]] Vector acceleration(const Scalar& per_mass) const { return add_scaled(fall_, per_mass, force_); }
  [[nodiscard]] const Vector& torque() const { return torque_; }

 private:
  const EnvironmentOf<Scalar>& environment_;
  const Matrix3<Scalar>& inertia_;
  const Scalar& time_;
  const State& state_;
  const SlowFieldsOf<Scalar>& slow_;
  const ElementStatesOf<Scalar>& states_;
  Vector fall_ = Vector::Zero(), force_ = Vector::Zero(), torque_ = Vector::Zero();
};

}  // namespace berth::detail
