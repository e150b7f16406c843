// The environment's loads on one tree.
#pragma once

#include <berth/environment/detail/environment.hpp>
#include <berth/environment/detail/point_mass.hpp>
#include <berth/sim/scenario.hpp>
#include <berth/support/detail/gradient_torque.hpp>

namespace berth::detail {

/// `center` is always the state of the tree's centre of mass, with the root's structure axes. Forces are in inertial
/// axes, and torques in those structure axes and about that centre.
class Ambient {
 public:
  /// What changes little in a twentieth of a second, and costs the most to evaluate.
  struct Slow {
    double density = 0;
    Vector3d third_body_gravity = Vector3d::Zero();
    Vector3d light_force = Vector3d::Zero();
  };

  Ambient(const Environment& environment, const BodySpec& root)
      : environment_(environment),
        drag_(environment.has_air() ? root.drag : std::nullopt),
        radiation_(root.radiation) {}

  [[nodiscard]] bool has_drag() const { return drag_.has_value(); }
  [[nodiscard]] bool has_radiation() const { return radiation_.has_value(); }
  [[nodiscard]] bool makes_surface_torque() const {
    return (drag_ && drag_->center_of_pressure) || (radiation_ && radiation_->center_of_pressure);
  }

  [[nodiscard]] Slow slow(double t, const Vector3d& r) const {
    Slow values;
    if (drag_) values.density = environment_.density(t, r);
    if (environment_.has_third_bodies()) values.third_body_gravity = environment_.third_body_gravity(t, r);
    if (radiation_) values.light_force = radiation_->coefficient * radiation_->area * environment_.light_pressure(t, r);
    return values;
  }

  [[nodiscard]] Vector3d drag_force(const Slow& slow, const FrameStated& center) const {
    if (!drag_) return Vector3d::Zero();
    const Vector3d airspeed = difference(center.velocity, environment_.wind(center.position));
    return scaled(-0.5 * drag_->coefficient * drag_->area * slow.density * std::sqrt(dot(airspeed, airspeed)),
                  airspeed);
  }

  [[nodiscard]] Vector3d drag_torque(const Vector3d& force, const FrameStated& center, const Vector3d& com) const {
    return surface_torque(drag_, force, center, com);
  }
  [[nodiscard]] Vector3d light_torque(const Slow& slow, const FrameStated& center, const Vector3d& com) const {
    return surface_torque(radiation_, slow.light_force, center, com);
  }

  [[nodiscard]] Vector3d gravity_torque(double t, const FrameStated& center, const Matrix3d& inertia) const {
    if (!environment_.has_gravity_torque()) return Vector3d::Zero();
    return gradient_torque(rotated_tensor(center.attitude.inverse(), environment_.gravity_gradient(t, center.position)),
                           inertia);
  }

 private:
  /// `com` is the centre of mass in the root's structure frame.
  static Vector3d surface_torque(const std::optional<Surface>& surface, const Vector3d& force,
                                 const FrameStated& center, const Vector3d& com) {
    if (!surface || !surface->center_of_pressure) return Vector3d::Zero();
    return cross(difference(*surface->center_of_pressure, com), center.attitude.inverse() * force);
  }

  const Environment& environment_;
  std::optional<Surface> drag_, radiation_;
};

}  // namespace berth::detail
