#include <berth/environment/detail/calendar.hpp>
#include <berth/environment/detail/celestial_bodies.hpp>
#include <berth/environment/detail/planet_rotation.hpp>

namespace berth::detail {
namespace {

/// The Earth's quaternion turns 0.075 rad in this time, which a polynomial of degree 7 follows to 1e-18.
constexpr double rotation_span = 2048;

/// In degrees, and degrees a day.
struct Libration {
  double phase, rate, right_ascension, declination, meridian;
};

/// Archinal and others, Celestial Mechanics and Dynamical Astronomy 109 (2011).
constexpr Libration lunar_librations[] = {
    {125.045, -0.0529921, -3.8787, 1.5419, 3.5610},
    {250.089, -0.1059842, -0.1204, 0.0239, 0.1208},
    {260.008, 13.0120009, 0.0700, -0.0278, -0.0642},
    {176.625, 13.3407154, -0.0172, 0.0068, 0.0158},
    {357.529, 0.9856003, 0, 0, 0.0252},
    {311.589, 26.4057084, 0.0072, -0.0029, -0.0066},
    {134.963, 13.0649930, 0, 0.0009, -0.0047},
    {276.617, 0.3287146, 0, 0, -0.0046},
    {34.226, 1.7484877, 0, 0, 0.0028},
    {15.134, -0.1589763, -0.0052, 0.0008, 0.0052},
    {119.743, 0.0036096, 0, 0, 0.0040},
    {239.961, 0.1643573, 0, 0, 0.0019},
    {25.053, 12.9590088, 0.0043, -0.0009, -0.0044},
};

Rotationd degrees_about(int axis, double degrees) {
  return Rotationd::exp(degrees * radians_per_degree * Vector3d::Unit(axis));
}

Rotationd from_pole(double right_ascension, double declination, double meridian) {
  return degrees_about(2, 90 + right_ascension) * degrees_about(0, 90 - declination) * degrees_about(2, meridian);
}

std::optional<EarthRotation> earth_rotation_of(const EnvironmentSpec& spec, double duration,
                                               std::vector<Warning>& warnings) {
  if (spec.central_body != CelestialBody::earth || !spec.epoch) return std::nullopt;
  return EarthRotation(spec, duration, warnings);
}

}  // namespace

Rotationd iau_attitude(CelestialBody body, double days, double part) {
  const double d = days + part, centuries = d / 36525;
  const auto advanced = [&](double phase, double rate) { return std::fmod(phase + rate * days, 360) + rate * part; };
  if (body == CelestialBody::mars) {
    return from_pole(317.68143 - 0.1061 * centuries, 52.88650 - 0.0609 * centuries, advanced(176.630, 350.89198226));
  }
  double right_ascension = 269.9949 + 0.0031 * centuries, declination = 66.5392 + 0.0130 * centuries;
  double meridian = advanced(38.3213, 13.17635815) - 1.4e-12 * d * d;
  for (const Libration& term : lunar_librations) {
    const double angle = advanced(term.phase, term.rate) * radians_per_degree;
    right_ascension += term.right_ascension * std::sin(angle);
    declination += term.declination * std::cos(angle);
    meridian += term.meridian * std::sin(angle);
  }
  return from_pole(right_ascension, declination, meridian);
}

PlanetRotation::PlanetRotation(const EnvironmentSpec& spec, double duration, std::vector<Warning>& warnings)
    : body_(spec.central_body.value()),
      earth_(earth_rotation_of(spec, duration, warnings)),
      has_jeods_rate_(!spec.epoch || (earth_ && spec.earth_orientation.model == EarthOrientationSpec::Model::iau1980)),
      quaternion_(rotation_span, earth_ ? earth_->limit() : std::numeric_limits<double>::infinity()) {
  // TDB then runs as TT does. They part by under 4 ms, which is 1 m on Mars and far inside the model's own error.
  if (spec.epoch && !earth_) tdb_ = spec.epoch->on(TimeScale::tdb);
}

std::array<double, 4> PlanetRotation::exact(double t) const {
  const Rotationd turn =
      earth_ ? earth_->attitude(t)
      : tdb_ ? iau_attitude(body_, tdb_->day - first_day_of_2000, (tdb_->seconds + t) / day_length - 0.5)
             : Rotationd::exp({0, 0, constants_of(body_).spin * t});
  return {turn.w(), turn.xyz().x(), turn.xyz().y(), turn.xyz().z()};
}

Rotationd PlanetRotation::attitude(double t) const {
  const auto q = quaternion_.at(t, [this](double node) { return exact(node); });
  return Rotationd::from_unit_quaternion(q[0], {q[1], q[2], q[3]}).renormalized();
}

void PlanetRotation::update_matrix(double t) const {
  matrix_ = attitude(t).matrix();
  matrix_time_ = t;
}

FrameStated PlanetRotation::frame(double t) const {
  FrameStated state{.attitude = attitude(t), .rate = {0, 0, constants_of(body_).spin}};
  if (has_jeods_rate_) return state;
  const auto change = quaternion_.rate(t, [this](double node) { return exact(node); });
  state.rate =
      2 *
      (state.attitude.inverse().quaternion() * Eigen::Quaterniond(change[0], change[1], change[2], change[3])).vec();
  return state;
}

Vector3d PlanetRotation::air_rate() const {
  const Vector3d spin(0, 0, constants_of(body_).spin);
  return has_jeods_rate_ ? spin : attitude(0) * spin;
}

}  // namespace berth::detail
