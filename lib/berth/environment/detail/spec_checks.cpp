#include <algorithm>
#include <cmath>
#include <string>

#include <fmt/core.h>

#include <berth/environment/detail/calendar.hpp>
#include <berth/environment/detail/celestial_bodies.hpp>
#include <berth/environment/detail/spec_checks.hpp>
#include <berth/support/detail/limits.hpp>

namespace berth::detail {
namespace {

[[noreturn]] void refuse_key(const std::string& key, const std::string& reason) {
  throw Error::input("", "/environment/" + key, reason);
}

void check_positive(const std::string& key, double value) {
  if (!(value > 0 && std::isfinite(value))) refuse_key(key, fmt::format("{} must be positive", value));
}

void check_size(const std::string& key, double value, double most, std::string_view unit) {
  if (!(std::abs(value) <= most)) refuse_key(key, fmt::format("{} must be within {} {} of zero", value, most, unit));
}

void check_empty_space(const EnvironmentSpec& spec) {
  const auto forbid = [](bool is_given, const char* key) {
    if (is_given) refuse_key(key, fmt::format("'{}' needs a 'central_body'", key));
  };
  forbid(spec.gravity.field || spec.gravity.mu || spec.gravity.truncation.degree != 0, "gravity");
  forbid(spec.gravity_torque.has_value(), "gravity_torque");
  forbid(!spec.third_bodies.empty(), "third_bodies");
  forbid(spec.ephemeris != nullptr, "ephemeris");
  if (!spec.uniform_gravity.allFinite()) refuse_key("uniform_gravity", "must be finite");
}

void check_field(const EnvironmentSpec& spec) {
  const GravityField& field = *spec.gravity.field;
  const std::size_t terms = GravityField::index(std::max(field.degree, 0) + 1, 0);
  if (field.degree < 0 || field.cosine.size() != terms || field.sine.size() != terms || !(field.radius > 0) ||
      !(field.mu > 0)) {
    refuse_key("gravity",
               fmt::format("{} needs a positive mu and radius, and {} terms of each kind", field.name, terms));
  }
  // Two fields of one body agree to parts in a million, and the nearest two bodies here differ ninefold.
  const BodyConstants& body = constants_of(spec.central_body.value());
  if (!spec.gravity.mu && std::abs(field.mu / body.mu - 1) > 0.1) {
    refuse_key("gravity", fmt::format("{} has a mu of {:g} m3/s2, so it is no field of '{}', whose mu is {:g} m3/s2",
                                      field.name, field.mu, body.name, body.mu));
  }
}

void check_truncation(const EnvironmentSpec& spec, const std::string& key, const Truncation& truncation) {
  const int degree = truncation.degree, order = truncation.order.value_or(degree);
  if (degree < 0 || degree > limits::gravity_degree) {
    refuse_key(key + "/degree", fmt::format("{} must be from 0 to {}", degree, limits::gravity_degree));
  }
  if (order < 0 || order > degree)
    refuse_key(key + "/order", fmt::format("{} must be from 0 to the degree, {}", order, degree));
  if (degree < 2) return;
  const auto& field = spec.gravity.field;
  if (!field || degree > field->degree) {
    refuse_key(key + "/degree",
               (field ? fmt::format("{} is past degree {}, where {} ends here", degree, field->degree, field->name)
                      : fmt::format("{} needs a field: the 'model' gemt1 has the Earth's to degree 8", degree)) +
                   "; for more, give 'gravity' a 'file' in the ICGEM format, from https://icgem.gfz.de");
  }
  require_planet_and_epoch(spec, "a gravity field's harmonics");
}

void check_third_bodies(const EnvironmentSpec& spec) {
  for (auto body = spec.third_bodies.begin(); body != spec.third_bodies.end(); ++body) {
    const std::string key = fmt::format("third_bodies/{}", body - spec.third_bodies.begin());
    if (*body == spec.central_body) refuse_key(key, fmt::format("'{}' is the central body", constants_of(*body).name));
    if (std::find(spec.third_bodies.begin(), body, *body) != body) {
      refuse_key(key, fmt::format("'{}' is listed twice", constants_of(*body).name));
    }
    require_planet_and_epoch(spec, "third bodies");
  }
}

void check_ephemeris(const Ephemeris& ephemeris) {
  for (const Ephemeris::Segment& segment : ephemeris.segments) {
    if (segment.terms > 0 && segment.record_span > 0 && !segment.coefficients.empty() &&
        segment.coefficients.size() % (3 * segment.terms) == 0) {
      continue;
    }
    refuse_key("ephemeris",
               fmt::format("the segment of {} for body {} must hold whole records", ephemeris.name, segment.target));
  }
}

void check_earth_orientation(const EnvironmentSpec& spec) {
  // Each bound is far past any real value, and stops one that was given in the wrong unit.
  check_size("earth_orientation/tai_minus_utc", spec.time_rules.tai_minus_utc.value_or(0), 1000, "s");
  check_size("earth_orientation/ut1_minus_utc", spec.time_rules.ut1_minus_utc.value_or(0), 1000, "s");
  for (const double angle : spec.earth_orientation.polar_motion.value_or(std::array<double, 2>{})) {
    check_size("earth_orientation/polar_motion", angle, 1e-4, "rad (write \"0.2 arcsec\" for arcseconds)");
  }
  if (spec.central_body != CelestialBody::earth &&
      (spec.earth_orientation.table || spec.earth_orientation.polar_motion)) {
    refuse_key("earth_orientation", "a 'file' or 'polar_motion' needs 'earth' as the 'central_body'");
  }
  if (spec.earth_orientation.table) require_planet_and_epoch(spec, "a table of the Earth's orientation");
}

void check_atmosphere(const EnvironmentSpec& spec) {
  if (const auto* constant = std::get_if<ConstantAtmosphere>(&spec.atmosphere)) {
    if (constant->density != 0) check_positive("atmosphere/density", constant->density);
  } else if (const auto* exponential = std::get_if<ExponentialAtmosphere>(&spec.atmosphere)) {
    if (!spec.central_body) refuse_key("atmosphere", "an exponential atmosphere needs a 'central_body'");
    check_positive("atmosphere/density", exponential->density);
    check_positive("atmosphere/scale_height", exponential->scale_height);
    if (!std::isfinite(exponential->height)) refuse_key("atmosphere/height", "must be finite");
  } else if (std::holds_alternative<MetAtmosphere>(spec.atmosphere)) {
    if (spec.central_body != CelestialBody::earth)
      refuse_key("atmosphere", "the 'met' atmosphere needs 'earth' as the 'central_body'");
    require_planet_and_epoch(spec, "the 'met' atmosphere");
  }
}

void check_dates(const EnvironmentSpec& spec, double duration, std::vector<Warning>& warnings) {
  if (!spec.epoch) return;
  DayAndTime end;
  try {
    end = (*spec.epoch + duration).on(TimeScale::tai);
  } catch (const Error& error) {
    throw Error::input("", "/duration", error.reason());
  }
  const std::optional<int> expiry = leap_seconds_expiry(spec.time_rules);
  if (expiry && end.day >= *expiry) {
    warnings.push_back({"", "/epoch",
                        fmt::format("the table of leap seconds holds only until {}, and none is counted after it; give "
                                    "'earth_orientation' a newer 'leap_seconds' file, or 'tai_minus_utc'",
                                    date_text(*expiry))});
  }
}

}  // namespace

void require_planet_and_epoch(const EnvironmentSpec& spec, std::string_view user) {
  if (!spec.central_body)
    throw Error::input("", "/environment", fmt::format("a 'central_body' is needed for {}", user));
  if (!spec.epoch) {
    throw Error::input("", "/epoch",
                       fmt::format("an 'epoch', such as \"2007-11-20T00:00:00 UTC\", is needed for {}", user));
  }
}

void check_environment(const EnvironmentSpec& spec, double duration, std::vector<Warning>& warnings) {
  check_earth_orientation(spec);
  check_dates(spec, duration, warnings);
  check_atmosphere(spec);
  if (!spec.central_body) return check_empty_space(spec);
  if (spec.central_body == CelestialBody::sun) refuse_key("central_body", "must be 'earth', 'moon' or 'mars'");
  if (spec.uniform_gravity != Vector3d::Zero()) refuse_key("uniform_gravity", "has no meaning beside a 'central_body'");
  if (spec.gravity.mu) check_positive("gravity/mu", *spec.gravity.mu);
  if (spec.gravity.field) check_field(spec);
  check_truncation(spec, "gravity", spec.gravity.truncation);
  if (spec.gravity_torque) check_truncation(spec, "gravity_torque", *spec.gravity_torque);
  check_third_bodies(spec);
  if (spec.ephemeris) check_ephemeris(*spec.ephemeris);
}

}  // namespace berth::detail
