// An environment made ready to be asked for forces.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include <berth/environment/environment_spec.hpp>
#include <berth/environment/frames.hpp>
#include <berth/support/error.hpp>

namespace berth::detail {

/// One for each simulation: it keeps caches, so threads must not share it, but every result is a pure function of the
/// arguments. `t` is seconds from the epoch, and vectors are inertial, in and out.
class Environment {
 public:
  /// Throws an input error, with a JSON Pointer for its place, unless the spec holds for the whole duration.
  Environment(const EnvironmentSpec& spec, double duration);

  /// Must come before light_pressure(), lit_fraction() and shadow_margin(). Throws as the constructor does.
  void require_sun();
  /// For a scenario that uses planet_frame() or a longitude. Throws as the constructor does.
  void require_planet_frame();
  [[nodiscard]] const std::vector<Warning>& warnings() const;

  [[nodiscard]] bool has_planet() const { return mu_ > 0; }
  [[nodiscard]] double mu() const { return mu_; }
  [[nodiscard]] const Ellipsoid& ellipsoid() const { return ellipsoid_; }
  [[nodiscard]] const Vector3d& uniform_gravity() const { return uniform_gravity_; }
  [[nodiscard]] bool has_harmonics() const { return has_harmonics_; }
  [[nodiscard]] bool has_third_bodies() const { return has_third_bodies_; }
  [[nodiscard]] bool has_air() const { return has_air_; }
  [[nodiscard]] bool has_gravity_torque() const { return has_gravity_torque_; }
  [[nodiscard]] bool gravity_torque_is_point_mass() const { return gravity_torque_is_point_mass_; }

  /// Of degree 2 and up.
  [[nodiscard]] Vector3d harmonic_gravity(double t, const Vector3d& r) const;
  [[nodiscard]] Vector3d third_body_gravity(double t, const Vector3d& r) const;
  /// From every source.
  [[nodiscard]] Vector3d gravity(double t, const Vector3d& r) const;
  /// The central body's, to the degree of the gravity torque. Zero if there is none.
  [[nodiscard]] Matrix3d gravity_gradient(double t, const Vector3d& r) const;

  [[nodiscard]] double density(double t, const Vector3d& r) const;
  /// The air's velocity.
  [[nodiscard]] Vector3d wind(const Vector3d& r) const { return cross(air_rate_, r); }

  /// The force of sunlight on each unit of cr * area, shadow included.
  [[nodiscard]] Vector3d light_pressure(double t, const Vector3d& r) const;
  [[nodiscard]] double lit_fraction(double t, const Vector3d& r) const;
  /// An angle that is continuous, positive in light, and zero where the planet's limb crosses the Sun's centre.
  [[nodiscard]] double shadow_margin(double t, const Vector3d& r) const;

  /// With no epoch, the planet turns about the inertial z axis from an angle of 0.
  [[nodiscard]] FrameStated planet_frame(double t) const;
  [[nodiscard]] Geodetic geodetic(double t, const Vector3d& r) const;
  /// Above the ellipsoid. It needs a planet and nothing else.
  [[nodiscard]] double height(double t, const Vector3d& r) const;

  /// The longest step that does not pass over the field's shortest waves. Infinite if it has none.
  [[nodiscard]] double longest_step(const Vector3d& r, const Vector3d& v) const;

  /// Continuous functions whose changes of sign mark the breaks in a force. Those not in use are 1.
  using Switches = std::array<double, 6>;
  [[nodiscard]] Switches switches(double t, const Vector3d& r, bool drag, bool radiation) const;

  /// The first time after `t` at which the density jumps. Infinite if it never does.
  [[nodiscard]] double next_break(double t) const;

 private:
  struct Models;

  /// Owns the models, and copies them with itself, without their headers.
  class ModelsHolder {
   public:
    explicit ModelsHolder(std::unique_ptr<Models> models);
    ModelsHolder(const ModelsHolder& other);
    ModelsHolder(ModelsHolder&& other) noexcept;
    ModelsHolder& operator=(ModelsHolder other) noexcept;
    ~ModelsHolder();

    Models* operator->() const { return models_.get(); }

   private:
    std::unique_ptr<Models> models_;
  };

  double mu_ = 0;
  Ellipsoid ellipsoid_;
  Vector3d uniform_gravity_ = Vector3d::Zero(), air_rate_ = Vector3d::Zero();
  bool has_harmonics_ = false, has_third_bodies_ = false, has_air_ = false;
  bool has_gravity_torque_ = false, gravity_torque_is_point_mass_ = true;
  ModelsHolder models_;
};

}  // namespace berth::detail
