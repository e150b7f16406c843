#include <numbers>
#include <utility>

#include <berth/environment/detail/point_mass.hpp>
#include <berth/sim/detail/dynamics/step_fields.hpp>

namespace berth::detail {

void StepFields::want(const FieldForecast::Request& wanted, bool reads_light) {
  // Up to this, the stages of a step share the harmonics. In low orbit that errs about as much as the method does.
  constexpr double longest_sharing_step = 1;
  const Environment& environment = *wanted.environment;
  wanted_ = wanted;
  reads_light_ = reads_light;
  shares_harmonics_ = wanted.step <= longest_sharing_step && environment.has_any_harmonics();
  can_forecast_ =
      environment.has_planet() && (wanted.air != FieldForecast::Air::none || wanted.light || wanted.magnetic_field ||
                                   environment.has_harmonics() || environment.has_third_bodies());
}

void StepFields::find_air(double t, const Vector3d& r, SlowFields& slow) const {
  if (wanted_.air == FieldForecast::Air::gas) {
    slow.air = wanted_.environment->air(t, r);
  } else if (wanted_.air == FieldForecast::Air::density) {
    slow.air.density = wanted_.environment->density(t, r);
  }
}

SlowFields StepFields::exact(double t, const Vector3d& r) const {
  const Environment& environment = *wanted_.environment;
  SlowFields slow;
  find_air(t, r, slow);
  if (environment.has_harmonics()) slow.harmonic_gravity = environment.harmonic_gravity(t, r);
  if (environment.has_third_bodies()) slow.third_body_gravity = environment.third_body_gravity(t, r);
  if (reads_light_) slow.light_pressure = environment.light_pressure(t, r);
  if (wanted_.magnetic_field) slow.magnetic_field = environment.magnetic_field(t, r);
  return slow;
}

void StepFields::begin(double t, double h, const Vector3d& r, const Vector3d& v, double first) {
  is_forecast_ = can_forecast_ && forecast_.serves(wanted_, t, h, r, v, *path_);
  has_gravity_ = is_forecast_ && forecast_.has_gravity();
  start_ = t;
  middle_ = h / 2;
  given_ = never;
  slow_.third_body_gravity.setZero();
  move_to(first, add_scaled(r, first, v));
  if (!has_gravity_ && shares_harmonics_) fit_harmonics(h, r, v);
}

void StepFields::move_to(double dt, const Vector3d& r) {
  const Environment& environment = *wanted_.environment;
  const double t = start_ + dt;
  if (!is_forecast_ || !forecast_.has_air()) find_air(t, r, slow_);
  if (!has_gravity_ && environment.has_third_bodies()) {
    slow_.third_body_gravity =
        shares_harmonics_ ? environment.third_body_point_gravity(t, r) : environment.third_body_gravity(t, r);
  }
  if (reads_light_ && !(is_forecast_ && forecast_.has_light())) slow_.light_pressure = environment.light_pressure(t, r);
  if (!is_forecast_ && wanted_.magnetic_field) slow_.magnetic_field = environment.magnetic_field(t, r);
}

const SlowFields& StepFields::at(double dt, const Vector3d& r) {
  if (is_forecast_ && dt != std::exchange(given_, dt)) forecast_.give(start_ + dt, slow_);
  if (has_gravity_) return slow_;
  const Environment& environment = *wanted_.environment;
  slow_.harmonic_gravity = shares_harmonics_             ? add_scaled(mean_, dt - middle_, slope_)
                           : environment.has_harmonics() ? environment.harmonic_gravity(start_ + dt, r)
                                                         : Vector3d::Zero();
  return slow_;
}

void StepFields::fit_harmonics(double h, const Vector3d& r, const Vector3d& v) {
  const Environment& environment = *wanted_.environment;
  const Vector3d pull = point_mass_gravity(environment.mu(), r);
  const auto harmonics = [&](double dt, const Vector3d& bend) {
    return environment.all_harmonic_gravity(start_ + dt, add_scaled(r, dt, add_scaled(v, dt / 2, bend)));
  };
  const double reach = middle_ * std::numbers::inv_sqrt3, first = middle_ - reach, second = middle_ + reach;
  Vector3d early, late;
  if (h <= longest_held_step) {
    early = harmonics(first, pull);
    late = harmonics(second, pull);
  } else {
    const Vector3d whole = sum(pull, slow_.third_body_gravity);
    const Vector3d jerk = point_mass_jerk(environment.mu(), r, v);
    early = harmonics(first, add_scaled(whole, first / 3, jerk));
    // The first point lacked the harmonics' own bend. The second makes up for it, since it is their mean that counts.
    const double share = 1 + first * first / (second * second);
    late = harmonics(second, add_scaled(add_scaled(whole, share, early), second / 3, jerk));
  }
  mean_ = scaled(0.5, sum(early, late));
  slope_ = scaled(0.5 / reach, difference(late, early));
}

}  // namespace berth::detail
