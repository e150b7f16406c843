// An environment made ready to be asked for forces.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <berth/environment/detail/environment_constants.hpp>
#include <berth/environment/environment_spec.hpp>
#include <berth/environment/frames.hpp>
#include <berth/support/error.hpp>

namespace berth::detail {

/// One for each simulation: it keeps caches, so threads must not share it, but every result is a pure function of the
/// arguments. `t` is seconds from the epoch, and vectors are inertial, in and out.
class Environment : public EnvironmentConstants<double> {
 public:
  /// Throws an input error, with a JSON Pointer for its place, unless the spec holds for the whole duration.
  Environment(const EnvironmentSpec& spec, double duration);
  /// The same world about one of its bodies(). Every other body is then a third body, with the field, torque and tides
  /// that it had. Only the view about the spec's own central body has air, and only its warnings are worth reading.
  Environment(const EnvironmentSpec& spec, double duration, std::optional<CelestialBody> center);

  /// Must come before light_pressure(), lit_fraction() and shadow_margin(). Throws as the constructor does.
  void require_sun();
  /// For a scenario that uses planet_frame() or a longitude. Throws as the constructor does.
  void require_planet_frame();
  /// For one that uses magnetic_field(). Throws at `place` if there is none.
  void require_magnetic_field(const std::string& place);
  /// For a scenario that measures from a body, or makes it a centre. Throws at `place` unless it is among bodies().
  void require_body(CelestialBody body, const std::string& place);
  /// They name what the spec holds and nothing has required, so they are read after those calls.
  [[nodiscard]] const std::vector<Warning>& warnings() const;

  [[nodiscard]] const EnvironmentSpec& spec() const;
  [[nodiscard]] std::optional<CelestialBody> center() const { return center_; }
  /// The view about the centre, or about a body that has been required. It lasts as long as this does.
  [[nodiscard]] const Environment& about(std::optional<CelestialBody> body) const;
  /// The centre, and then the third bodies.
  [[nodiscard]] const std::vector<CelestialBody>& bodies() const;
  /// Of one of bodies(), or of the Sun after require_sun().
  [[nodiscard]] Vector3d position_of(CelestialBody body, double t) const;
  /// The position and velocity of one of bodies(), with inertial axes. They are those that its pull comes from.
  [[nodiscard]] FrameStated state_of(CelestialBody body, double t) const;
  /// The same, straight from the ephemeris. It is slower, and is for a change of centre.
  [[nodiscard]] FrameStated exact_state_of(CelestialBody body, double t) const;
  [[nodiscard]] double mu_of(CelestialBody body) const;
  /// Above the ellipsoid of one of bodies().
  [[nodiscard]] double height_above(CelestialBody body, double t, const Vector3d& r) const;

  [[nodiscard]] const Ellipsoid& ellipsoid() const { return ellipsoid_; }
  [[nodiscard]] bool has_air() const { return has_air_; }

  /// The centre's terms of degree 2 and up, with its tides.
  [[nodiscard]] Vector3d harmonic_gravity(double t, const Vector3d& r) const;
  /// With their own harmonics and tides.
  [[nodiscard]] Vector3d third_body_gravity(double t, const Vector3d& r) const;
  /// That and harmonic_gravity() again, parted otherwise: the third bodies as point masses, and every body's harmonics.
  [[nodiscard]] Vector3d third_body_point_gravity(double t, const Vector3d& r) const;
  [[nodiscard]] Vector3d all_harmonic_gravity(double t, const Vector3d& r) const;
  [[nodiscard]] bool has_any_harmonics() const;
  /// The relativistic correction to gravity. Zero if there is none.
  [[nodiscard]] Vector3d relativity(double t, const Vector3d& r, const Vector3d& v) const;
  /// From every source, without relativity.
  [[nodiscard]] Vector3d gravity(double t, const Vector3d& r) const;
  /// Of each body that makes a gravity torque, to that torque's degree. Zero if there is none.
  [[nodiscard]] Matrix3d gravity_gradient(double t, const Vector3d& r) const;

  [[nodiscard]] double density(double t, const Vector3d& r) const;
  /// With its temperature and gas, which cost more.
  [[nodiscard]] AirState air(double t, const Vector3d& r) const;
  /// The user's model takes the place of the spec's density, and of whatever else it gives.
  void set_atmosphere_model(AtmosphereModel model);
  [[nodiscard]] bool has_atmosphere_model() const;
  /// The air's velocity: the planet's turning, and the wind over its ground.
  [[nodiscard]] Vector3d air_velocity(double t, const Vector3d& r) const {
    return has_wind_ ? sum(wind(r), wind_over_ground(t, r)) : wind(r);
  }
  [[nodiscard]] Vector3d wind_over_ground(double t, const Vector3d& r) const;

  /// The force of sunlight on each unit of cr * area, shadow included.
  [[nodiscard]] Vector3d light_pressure(double t, const Vector3d& r) const;
  [[nodiscard]] double lit_fraction(double t, const Vector3d& r) const;
  /// An angle that is continuous, positive in light, and zero where a body's limb crosses the Sun's centre.
  [[nodiscard]] double shadow_margin(double t, const Vector3d& r) const;

  [[nodiscard]] bool has_magnetic_field() const { return spec().magnetic_field.has_value(); }
  /// That of the spec's central body, in tesla. Zero if there is none.
  [[nodiscard]] Vector3d magnetic_field(double t, const Vector3d& r) const;

  /// With no epoch, the planet turns about the inertial z axis from an angle of 0.
  [[nodiscard]] FrameStated planet_frame(double t) const;
  [[nodiscard]] Geodetic geodetic(double t, const Vector3d& r) const;
  /// Above the ellipsoid. It needs a planet and nothing else.
  [[nodiscard]] double height(double t, const Vector3d& r) const;

  /// The longest step that does not pass over the field's shortest waves. Infinite if it has none.
  [[nodiscard]] double longest_step(const Vector3d& r, const Vector3d& v) const;
  /// The same, for the fields of the third bodies too.
  [[nodiscard]] double longest_step(double t, const Vector3d& r, const Vector3d& v) const;

  /// Continuous functions whose changes of sign mark the breaks in a force. Those not in use are 1.
  using Switches = std::array<double, 6>;
  [[nodiscard]] Switches switches(double t, const Vector3d& r, bool drag, bool radiation) const;

  /// The distances from the centre between which the density is sure to have no break in height. The first is under
  /// `radius`, and so is the second if a break may lie there.
  [[nodiscard]] std::pair<double, double> smooth_air_around(double radius) const;
  /// The first time after `t` at which the density jumps. Infinite if it never does.
  [[nodiscard]] double next_break(double t) const;

  /// As a LaneEnvironment has them.
  auto members() {
    return std::tuple_cat(EnvironmentConstants::members(), std::tuple(OfEachRun<double, const Environment>{this}));
  }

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

  std::optional<CelestialBody> center_;
  Ellipsoid ellipsoid_;
  bool has_air_;
  ModelsHolder models_;
};

}  // namespace berth::detail
