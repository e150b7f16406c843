#include <algorithm>
#include <utility>
#include <vector>

#include <erfa.h>
#include <erfam.h>
#include <fmt/core.h>

#include <berth/environment/detail/body_path.hpp>
#include <berth/environment/detail/calendar.hpp>
#include <berth/environment/detail/celestial_bodies.hpp>
#include <berth/support/error.hpp>

namespace berth::detail {
namespace {

/// Over this time a polynomial of degree 7 follows the Moon to about a centimetre.
constexpr double path_span = day_length;

/// ERFA's series for the Earth is stated to hold for a century either side of J2000.
constexpr double series_reach = 36525.0 * day_length;

/// No real chain of centres is longer. It also ends a loop of them.
constexpr std::size_t longest_chain = 8;

const Ephemeris::Segment* segment_of(const Ephemeris& ephemeris, int target, double seconds) {
  const auto found = std::find_if(ephemeris.segments.rbegin(), ephemeris.segments.rend(), [&](const auto& segment) {
    return segment.target == target && seconds >= segment.start && seconds <= segment.stop;
  });
  return found == ephemeris.segments.rend() ? nullptr : &*found;
}

Vector3d segment_position(const Ephemeris::Segment& segment, double seconds) {
  const std::size_t records = segment.coefficients.size() / (3 * segment.terms);
  const double record = std::clamp(std::floor((seconds - segment.first_record) / segment.record_span), 0.0,
                                   static_cast<double>(records - 1));
  const double x = 2 * (seconds - (segment.first_record + record * segment.record_span)) / segment.record_span - 1;
  const double* series = &segment.coefficients[static_cast<std::size_t>(record) * 3 * segment.terms];
  Vector3d position;
  for (int axis = 0; axis < 3; ++axis, series += segment.terms) {
    double sum = 0, later = 0;  // Clenshaw's recurrence.
    for (std::size_t k = segment.terms - 1; k > 0; --k) later = std::exchange(sum, series[k] + 2 * x * sum - later);
    position[axis] = series[0] + x * sum - later;
  }
  return position;
}

/// A body's position from each centre above it, the first being itself.
struct CenterChain {
  std::array<int, longest_chain> centers{};
  std::array<Vector3d, longest_chain> positions;
  std::size_t length = 1;

  CenterChain(const Ephemeris& ephemeris, int body, double seconds) {
    centers[0] = body;
    positions.fill(Vector3d::Zero());
    for (; length < longest_chain; ++length) {
      const Ephemeris::Segment* segment = segment_of(ephemeris, centers[length - 1], seconds);
      if (segment == nullptr) break;
      centers[length] = segment->center;
      positions[length] = positions[length - 1] + segment_position(*segment, seconds);
    }
  }
};

/// Mars is within 0.2 m of its system's barycentre, which is all that JPL's newer planetary files hold.
int naif_number_in(const Ephemeris& ephemeris, CelestialBody body, double seconds) {
  const int number = constants_of(body).naif_number;
  return body == CelestialBody::mars && segment_of(ephemeris, number, seconds) == nullptr ? 4 : number;
}

Vector3d series_position_from_earth(CelestialBody body, double days) {
  if (body == CelestialBody::earth) return Vector3d::Zero();
  double own[2][3] = {}, earth_from_sun[2][3] = {}, unused[2][3];
  if (body == CelestialBody::moon) eraMoon98(ERFA_DJ00, days, own);
  if (body == CelestialBody::mars) eraPlan94(ERFA_DJ00, days, 4, own);
  if (body != CelestialBody::moon) eraEpv00(ERFA_DJ00, days, earth_from_sun, unused);
  return ERFA_DAU * (Vector3d::Map(own[0]) - Vector3d::Map(earth_from_sun[0]));
}

std::string tdb_text(double seconds) {
  // Some of JPL's files reach far outside the years that a date can be written in.
  const double from_midnight = std::clamp(seconds + day_length / 2.0, -6.3e10, 2.5e11);
  return (Epoch() + from_midnight).format(TimeScale::tai, 0);
}

std::string coverage_text(const Ephemeris& ephemeris, int target) {
  double start = std::numeric_limits<double>::infinity(), stop = -start;
  for (const Ephemeris::Segment& segment : ephemeris.segments) {
    if (segment.target != target) continue;
    start = std::min(start, segment.start);
    stop = std::max(stop, segment.stop);
  }
  return start <= stop ? fmt::format("; its segments for that body run from {} to {}", tdb_text(start), tdb_text(stop))
                       : "";
}

}  // namespace

std::optional<Vector3d> ephemeris_position(const Ephemeris& ephemeris, int target, int observer, double seconds) {
  const CenterChain from(ephemeris, observer, seconds), to(ephemeris, target, seconds);
  for (std::size_t i = 0; i < to.length; ++i) {
    for (std::size_t j = 0; j < from.length; ++j) {
      if (to.centers[i] == from.centers[j]) return to.positions[i] - from.positions[j];
    }
  }
  return std::nullopt;
}

BodyPath::BodyPath(const EnvironmentSpec& spec, CelestialBody body, double duration)
    : epoch_(spec.epoch.value()),
      body_(body),
      center_(spec.central_body.value()),
      ephemeris_(spec.ephemeris),
      path_(path_span, ephemeris_ ? ephemeris_limit(duration) : series_limit(duration)) {}

double BodyPath::tdb_seconds(double t) const {
  const DayAndTime tdb = (epoch_ + t).on(TimeScale::tdb);
  return (tdb.day - first_day_of_2000 - 0.5) * day_length + tdb.seconds;
}

std::optional<Vector3d> BodyPath::from_ephemeris(double seconds) const {
  return ephemeris_position(*ephemeris_, naif_number_in(*ephemeris_, body_, seconds),
                            naif_number_in(*ephemeris_, center_, seconds), seconds);
}

double BodyPath::ephemeris_limit(double duration) const {
  const double start = tdb_seconds(0);
  // Cover can only end where a segment does, so it is tried just after each such time.
  std::vector<double> ends{start};
  for (const Ephemeris::Segment& segment : ephemeris_->segments) {
    if (segment.stop >= start) ends.push_back(std::nextafter(segment.stop, std::numeric_limits<double>::infinity()));
  }
  std::sort(ends.begin(), ends.end());
  const double end =
      *std::find_if(ends.begin(), ends.end() - 1, [&](double seconds) { return !from_ephemeris(seconds); });
  // TDB and TT part by under 4 ms.
  if (end > start && end - start > duration - 0.004) return end - start;
  throw Error::input(
      "", "/environment/ephemeris/file",
      fmt::format("{} has no position of '{}' from '{}' {} {} TDB, and the run needs {} to {}{}", ephemeris_->name,
                  constants_of(body_).name, constants_of(center_).name, end > start ? "after" : "at", tdb_text(end),
                  tdb_text(start), tdb_text(start + duration),
                  coverage_text(*ephemeris_, naif_number_in(*ephemeris_, body_, start))));
}

double BodyPath::series_limit(double duration) const {
  const double start = tdb_seconds(0);
  if (start >= -series_reach && start + duration <= series_reach) return series_reach - start;
  throw Error::input(
      "", "/epoch",
      fmt::format("the built-in positions of the Sun and the Moon hold from 1900 to 2100, and the run needs "
                  "{} to {} TDB; give an SPK file as 'ephemeris'",
                  tdb_text(start), tdb_text(start + duration)));
}

std::array<double, 3> BodyPath::exact(double t) const {
  const double seconds = tdb_seconds(t), days = seconds / day_length;
  const std::optional<Vector3d> position =
      ephemeris_ ? from_ephemeris(seconds)
                 : Vector3d(series_position_from_earth(body_, days) - series_position_from_earth(center_, days));
  if (!position) refuse_time(t, t);
  return {position->x(), position->y(), position->z()};
}

}  // namespace berth::detail
