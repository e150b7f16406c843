#include <algorithm>
#include <string>

#include <fmt/core.h>

#include <berth/environment/detail/body_settings.hpp>
#include <berth/environment/detail/calendar.hpp>
#include <berth/environment/detail/celestial_bodies.hpp>
#include <berth/environment/detail/spec_warnings.hpp>

namespace berth::detail {
namespace {

class EnvironmentReview {
 public:
  EnvironmentReview(const EnvironmentSpec& spec, const EnvironmentUses& uses) : spec_(spec), uses_(uses) {}

  std::vector<Warning> warnings() && {
    review_leap_seconds();
    review_earth_orientation();
    for (std::size_t i = 0; i < celestial_bodies.size(); ++i) review_body(static_cast<CelestialBody>(i));
    if (spec_.ephemeris && !needs_positions())
      no_effect("ephemeris", "there is no third body, no tide and no sunlight");
    if (spec_.shadows && !spec_.shadows->empty() && !uses_.sunlight)
      no_effect("shadows", "no force, column or condition depends on sunlight");
    if (spec_.automatic_center && spec_.third_bodies.empty()) no_effect("automatic_center", "there is no third body");
    return std::move(warnings_);
  }

 private:
  void no_effect(const std::string& key, const std::string& cause) {
    warnings_.push_back({"", "/environment/" + key, cause + ", so this has no effect"});
  }

  [[nodiscard]] bool has_tides() const {
    return spec_.solid_tides || (spec_.central_body && BodySettings(spec_, *spec_.central_body).solid_tides);
  }

  [[nodiscard]] bool needs_positions() const {
    return !spec_.third_bodies.empty() || has_tides() || uses_.sunlight ||
           (spec_.relativity && spec_.relativity->de_sitter);
  }

  /// Whether a force, a state or a column depends on how far the body has turned.
  [[nodiscard]] bool turns(CelestialBody body) const {
    return has_body(spec_, body) && (BodySettings(spec_, body).has_turning_field() || uses_.targets.contains(body) ||
                                     (body == spec_.central_body && uses_.planet_frame));
  }

  /// What a leap second that is missing before the epoch would misplace. Nothing if it would do no harm.
  [[nodiscard]] std::string leap_second_risk() const {
    const bool is_on_utc = spec_.epoch_scale == TimeScale::utc || spec_.epoch_scale == TimeScale::ut1;
    const auto ground_of = [](CelestialBody body) {
      const BodyConstants& constants = constants_of(body);
      return fmt::format("turn the equator of '{}' by {:.0f} m", constants.name,
                         std::abs(constants.spin) * constants.figure.equatorial_radius);
    };
    // The Earth turns by UTC, and all else moves by TDB. It is what lies across from the epoch's scale that is at risk.
    if (!is_on_utc && turns(CelestialBody::earth) && !spec_.earth_orientation.table)
      return ground_of(CelestialBody::earth);
    if (!is_on_utc && spec_.epoch_scale) return "";
    if (has_body(spec_, CelestialBody::earth) && has_body(spec_, CelestialBody::moon))
      return "move the Moon along its orbit by 1 km";
    if (!spec_.third_bodies.empty()) return "move a planet along its orbit by up to 60 km";
    if (spec_.central_body && spec_.central_body != CelestialBody::earth && turns(*spec_.central_body))
      return ground_of(*spec_.central_body);
    return "";
  }

  void review_leap_seconds() {
    const std::optional<int> expiry = spec_.epoch ? leap_seconds_expiry(spec_.time_rules) : std::nullopt;
    if (!expiry || spec_.epoch.value().on(TimeScale::tai).day < *expiry) return;
    const std::string risk = leap_second_risk();
    if (risk.empty()) return;
    warnings_.push_back({"", "/epoch",
                         fmt::format("the table of leap seconds holds only until {}, and each one since would {}; give "
                                     "'earth_orientation' a newer 'leap_seconds' file, or 'tai_minus_utc'",
                                     date_text(*expiry), risk)});
  }

  void review_earth_orientation() {
    const TimeRules& rules = spec_.time_rules;
    const EarthOrientationSpec& orientation = spec_.earth_orientation;
    if (rules.leap_seconds && rules.tai_minus_utc)
      no_effect("earth_orientation/leap_seconds", "'tai_minus_utc' is given in its place");
    // A central Earth always has its frame, since every flight is watched for its surface.
    const bool has_frame = spec_.epoch && (spec_.central_body == CelestialBody::earth || turns(CelestialBody::earth));
    if (has_frame) {
      if (orientation.table && rules.ut1_minus_utc && orientation.polar_motion &&
          orientation.model == EarthOrientationSpec::Model::iau1980) {
        no_effect("earth_orientation/file", "'ut1_minus_utc' and 'polar_motion' replace all that iau1980 reads of it");
      }
      return;
    }
    const std::string cause = spec_.epoch ? "nothing in the run turns with the Earth" : "the scenario has no 'epoch'";
    if (orientation.table) no_effect("earth_orientation/file", cause);
    if (orientation.polar_motion.value_or(std::array<double, 2>{}) != std::array<double, 2>{})
      no_effect("earth_orientation/polar_motion", cause);
    if (rules.ut1_minus_utc.value_or(0) != 0 && spec_.epoch_scale != TimeScale::ut1)
      no_effect("earth_orientation/ut1_minus_utc", cause);
  }

  void review_field(const BodySettings& settings) {
    const GravitySpec& gravity = settings.gravity;
    const auto review_degree = [&](const std::string& key, const Truncation& truncation) {
      if (truncation.degree == 1) no_effect(key + "/degree", "a field's terms start at degree 2");
    };
    review_degree(settings.gravity_key, gravity.truncation);
    if (settings.gravity_torque) review_degree(settings.torque_key, *settings.gravity_torque);
    if (gravity.field && gravity.mu && !settings.has_turning_field()) {
      warnings_.push_back(
          {"", "/environment/" + settings.gravity_key,
           fmt::format("{} has no effect: the 'degree' leaves only its mu, which 'mu' replaces", gravity.field->name)});
    }
    if (gravity.tide_system && !(settings.solid_tides && gravity.truncation.degree >= 2))
      no_effect(settings.gravity_key + "/tide_system", "there are no 'solid_tides' on a field of degree 2 or more");
  }

  void review_body(CelestialBody body) {
    if (!has_body(spec_, body) && !spec_.bodies.contains(body)) return;
    const std::string_view name = constants_of(body).name;
    const BodySettings settings(spec_, body);
    if (!has_body(spec_, body)) {
      // A body that does not pull may still lend its mu to a tide.
      const bool raises_tide = has_tides() && (body == CelestialBody::sun || constants_of(body).naif_number / 100 == 3);
      if (!raises_tide || settings.has_turning_field())
        no_effect(fmt::format("bodies/{}", name), fmt::format("'{}' is not among the 'third_bodies'", name));
      return;
    }
    review_field(settings);
    if (is_given(settings.orientation) && !turns(body))
      no_effect(key_of(body, "orientation"), fmt::format("no harmonics, state or column turn with '{}'", name));
    // Left to itself a tree may never go there, and is warned if it does.
    if (spec_.automatic_center || !uses_.targets.contains(body)) return;
    if (std::optional<Warning> rough = rough_position_warning(spec_, body)) warnings_.push_back(std::move(*rough));
  }

  const EnvironmentSpec& spec_;
  const EnvironmentUses& uses_;
  std::vector<Warning> warnings_;
};

}  // namespace

std::optional<Warning> rough_position_warning(const EnvironmentSpec& spec, CelestialBody body) {
  const bool is_rough = body != CelestialBody::earth && constants_of(body).planet_number > 0;
  if (!is_rough || spec.ephemeris || body == spec.central_body) return std::nullopt;
  return Warning{"", "/environment/third_bodies",
                 fmt::format("the built-in series can misplace '{}' by 1000 km or far more, which is too rough to "
                             "arrive there; give an SPK file as 'ephemeris'",
                             constants_of(body).name)};
}

std::optional<Warning> missing_torque_warning(const EnvironmentSpec& spec, CelestialBody center) {
  const BodySettings first(spec, spec.central_body.value());
  if (!first.gravity_torque || BodySettings(spec, center).gravity_torque) return std::nullopt;
  return Warning{
      "", "/environment/" + first.torque_key,
      fmt::format("'{}' becomes a centre and makes no gravity torque, since this one is of '{}' alone; give "
                  "it its own as '{}'",
                  constants_of(center).name, constants_of(*spec.central_body).name, key_of(center, "gravity_torque"))};
}

std::vector<Warning> environment_warnings(const EnvironmentSpec& spec, const EnvironmentUses& uses) {
  return EnvironmentReview(spec, uses).warnings();
}

}  // namespace berth::detail
