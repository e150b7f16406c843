#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include <fmt/core.h>

#include <berth/environment/detail/air_profile.hpp>
#include <berth/environment/detail/body_path.hpp>
#include <berth/environment/detail/body_settings.hpp>
#include <berth/environment/detail/celestial_bodies.hpp>
#include <berth/environment/detail/eclipses.hpp>
#include <berth/environment/detail/environment.hpp>
#include <berth/environment/detail/gravity_source.hpp>
#include <berth/environment/detail/magnetic_field.hpp>
#include <berth/environment/detail/point_mass.hpp>
#include <berth/environment/detail/relativity.hpp>
#include <berth/environment/detail/spec_checks.hpp>
#include <berth/environment/detail/spec_warnings.hpp>
#include <berth/environment/detail/thermosphere.hpp>

namespace berth::detail {
namespace {

Vertical quick_vertical(const Ellipsoid& figure, const Vector3d& fixed) {
  return vertical_through(figure, std::sqrt(fixed.x() * fixed.x() + fixed.y() * fixed.y()), fixed.z(), 1);
}

/// An Earth that is only a mass and a surface needs its pole and no UTC, which the years before 1960 lack.
EnvironmentSpec spec_of_third_body(EnvironmentSpec spec, CelestialBody body) {
  if (body == CelestialBody::earth && !spec.earth_orientation.table && !BodySettings(spec, body).has_turning_field())
    spec.time_rules.tai_minus_utc = spec.time_rules.tai_minus_utc.value_or(0);
  return spec;
}

}  // namespace

struct Environment::Models {
  struct ThirdBody {
    GravitySource source;
    BodyPath path;
  };

  EnvironmentSpec spec;
  double duration;
  EnvironmentUses uses;
  std::vector<Warning> table_warnings, warnings;
  std::vector<CelestialBody> bodies;
  std::optional<GravitySource> center;
  std::vector<ThirdBody> third_bodies;
  std::optional<Eclipses> eclipses;
  std::optional<Thermosphere> thermosphere;
  std::optional<MagneticField> magnetic_field;
  AtmosphereModel users_air;
  std::optional<BodyPath> de_sitter_sun;
  double sun_mu = 0;
  std::map<CelestialBody, Environment> views;

  void add_bodies(CelestialBody origin, bool has_air) {
    center.emplace(spec, origin, duration, table_warnings);
    bodies.push_back(origin);
    // The body that was the centre takes the place of the one that now is.
    for (const CelestialBody listed : spec.third_bodies) {
      const CelestialBody body = listed == origin ? spec.central_body.value() : listed;
      BodyPath path(spec, body, origin, duration);
      third_bodies.push_back({{spec_of_third_body(spec, body), body, duration, table_warnings}, std::move(path)});
      bodies.push_back(body);
    }
    if (has_air && std::holds_alternative<MetAtmosphere>(spec.atmosphere))
      thermosphere.emplace(spec, duration, table_warnings);
    if (spec.magnetic_field) magnetic_field.emplace(spec, duration, table_warnings);
    if (spec.relativity && spec.relativity->de_sitter && origin == CelestialBody::earth) {
      de_sitter_sun.emplace(spec, CelestialBody::sun, origin, duration);
      sun_mu = BodySettings(spec, CelestialBody::sun).mu;
    }
  }

  void review() {
    warnings = environment_warnings(spec, uses);
    warnings.insert(warnings.end(), table_warnings.begin(), table_warnings.end());
  }

  /// Nothing for the centre, or for a body that does not pull.
  [[nodiscard]] const ThirdBody* third_body(CelestialBody body) const {
    const auto found = std::find_if(third_bodies.begin(), third_bodies.end(),
                                    [&](const ThirdBody& candidate) { return candidate.source.body() == body; });
    return found == third_bodies.end() ? nullptr : &*found;
  }

  [[nodiscard]] Vector3d fixed(double t, const Vector3d& r) const {
    return transposed_times(center.value().rotation().matrix(t), r);
  }

  /// The term is that of the spec's central body, about whichever centre.
  [[nodiscard]] Vector3d jeods_relativity(double t, const Vector3d& r, const Vector3d& v) const {
    std::array<PointMass, celestial_bodies.size()> masses{PointMass{center.value().mu()}};
    Vector3d velocity = Vector3d::Zero();
    for (std::size_t i = 0; i < third_bodies.size(); ++i) {
      const ThirdBody& body = third_bodies[i];
      masses.at(i + 1) = {body.source.mu(), body.path.position(t)};
      if (body.source.body() != spec.central_body) continue;
      std::swap(masses[0], masses[i + 1]);
      velocity = body.path.state(t).velocity;
    }
    return jeod_relativity(masses[0], velocity, std::span(masses).subspan(1, third_bodies.size()), r, v);
  }
};

Environment::ModelsHolder::ModelsHolder(std::unique_ptr<Models> models) : models_(std::move(models)) {}
Environment::ModelsHolder::ModelsHolder(const ModelsHolder& other)
    : models_(std::make_unique<Models>(*other.models_)) {}
Environment::ModelsHolder::ModelsHolder(ModelsHolder&& other) noexcept = default;
Environment::ModelsHolder::~ModelsHolder() = default;

Environment::ModelsHolder& Environment::ModelsHolder::operator=(ModelsHolder other) noexcept {
  models_.swap(other.models_);
  return *this;
}

Environment::Environment(const EnvironmentSpec& spec, double duration)
    : Environment(spec, duration, spec.central_body) {}

Environment::Environment(const EnvironmentSpec& spec, double duration, std::optional<CelestialBody> center)
    : center_(center),
      has_air_(center == spec.central_body && !std::holds_alternative<std::monostate>(spec.atmosphere)),
      models_(std::make_unique<Models>(Models{spec, duration})) {
  check_environment(spec, duration);
  uniform_gravity_ = spec.uniform_gravity;
  free_stream_.temperature = spec.free_stream.temperature.value_or(default_air_temperature);
  free_stream_.gas_constant = spec.free_stream.gas_constant.value_or(default_gas_constant);
  has_relativity_ = spec.relativity.has_value();
  has_wind_ = has_air_ && has_wind(spec);
  if (center) {
    if (center != spec.central_body) require_among_bodies(spec, *center, "/environment/third_bodies");
    try {
      models_->add_bodies(*center, has_air_);
    } catch (const Error& error) {
      // What has no place of its own is a date that its scale lacks.
      if (!error.file().empty() || !error.place().empty()) throw;
      throw Error::input("", "/epoch", error.reason());
    }
    const GravitySource& source = models_->center.value();
    const bool others_make_torque = std::any_of(models_->third_bodies.begin(), models_->third_bodies.end(),
                                                [](const auto& body) { return body.source.makes_torque(); });
    mu_ = source.mu();
    has_planet_ = mu_ > 0;
    ellipsoid_ = constants_of(*center).figure;
    has_harmonics_ = source.has_harmonics();
    has_third_bodies_ = !spec.third_bodies.empty();
    has_gravity_torque_ = source.makes_torque() || others_make_torque;
    gravity_torque_is_point_mass_ = !source.has_harmonic_gradient() && !others_make_torque;
    if (has_air_) air_rate_ = source.rotation().air_rate();
  }
  models_->review();
}

void Environment::require_sun() {
  require_planet_and_epoch(models_->spec, "sunlight and shadow");
  if (models_->eclipses) return;
  models_->eclipses.emplace(models_->spec, center_.value(), models_->duration);
  for (auto& view : models_->views) view.second.require_sun();
  models_->uses.sunlight = true;
  models_->review();
}

void Environment::require_planet_frame() {
  require_planet_and_epoch(models_->spec, "the planet-fixed frame");
  if (!std::exchange(models_->uses.planet_frame, true)) models_->review();
}

void Environment::require_magnetic_field(const std::string& place) {
  if (!has_magnetic_field()) {
    throw Error::input("", place,
                       "this needs a 'magnetic_field' in the 'environment', such as {\"model\": \"igrf14\"}");
  }
  require_planet_frame();
}

void Environment::require_body(CelestialBody body, const std::string& place) {
  require_among_bodies(models_->spec, body, place);
  if (body != center_ && !models_->views.contains(body)) {
    Environment view(models_->spec, models_->duration, body);
    if (models_->eclipses) view.require_sun();
    models_->views.emplace(body, std::move(view));
  }
  if (models_->uses.targets.insert(body).second) models_->review();
}

const Environment& Environment::about(std::optional<CelestialBody> body) const {
  return !body || body == center_ ? *this : models_->views.at(*body);
}

const std::vector<Warning>& Environment::warnings() const { return models_->warnings; }

const EnvironmentSpec& Environment::spec() const { return models_->spec; }

const std::vector<CelestialBody>& Environment::bodies() const { return models_->bodies; }

Vector3d Environment::position_of(CelestialBody body, double t) const {
  if (body == center_) return Vector3d::Zero();
  const Models::ThirdBody* third = models_->third_body(body);
  return third != nullptr ? third->path.position(t) : models_->eclipses.value().sun(t);
}

FrameStated Environment::state_of(CelestialBody body, double t) const {
  const Models::ThirdBody* third = models_->third_body(body);
  return third != nullptr ? third->path.state(t) : FrameStated{};
}

FrameStated Environment::exact_state_of(CelestialBody body, double t) const {
  const Models::ThirdBody* third = models_->third_body(body);
  return third != nullptr ? third->path.exact_state(t) : FrameStated{};
}

double Environment::mu_of(CelestialBody body) const {
  const Models::ThirdBody* third = models_->third_body(body);
  return third != nullptr ? third->source.mu() : mu_;
}

double Environment::height_above(CelestialBody body, double t, const Vector3d& r) const {
  const Models::ThirdBody* third = models_->third_body(body);
  if (third == nullptr) return height(t, r);
  const Vector3d fixed = transposed_times(third->source.rotation().matrix(t), difference(r, third->path.position(t)));
  return quick_vertical(constants_of(body).figure, fixed).height;
}

[[gnu::flatten]] Vector3d Environment::harmonic_gravity(double t, const Vector3d& r) const {
  return has_harmonics_ ? models_->center->harmonic_gravity(t, r) : Vector3d::Zero();
}

Vector3d Environment::third_body_gravity(double t, const Vector3d& r) const {
  Vector3d total = Vector3d::Zero();
  for (const Models::ThirdBody& body : models_->third_bodies) {
    const Vector3d position = body.path.position(t);
    total = sum(total, tidal_gravity(body.source.mu(), position, r));
    // As in JEOD, their pull on the origin is not taken off.
    if (body.source.has_harmonics()) total = sum(total, body.source.harmonic_gravity(t, difference(r, position)));
  }
  return total;
}

Vector3d Environment::third_body_point_gravity(double t, const Vector3d& r) const {
  Vector3d total = Vector3d::Zero();
  for (const Models::ThirdBody& body : models_->third_bodies) {
    total = sum(total, tidal_gravity(body.source.mu(), body.path.position(t), r));
  }
  return total;
}

Vector3d Environment::all_harmonic_gravity(double t, const Vector3d& r) const {
  Vector3d total = harmonic_gravity(t, r);
  for (const Models::ThirdBody& body : models_->third_bodies) {
    if (!body.source.has_harmonics()) continue;
    total = sum(total, body.source.harmonic_gravity(t, difference(r, body.path.position(t))));
  }
  return total;
}

bool Environment::has_any_harmonics() const {
  return has_harmonics_ || std::any_of(models_->third_bodies.begin(), models_->third_bodies.end(),
                                       [](const Models::ThirdBody& body) { return body.source.has_harmonics(); });
}

Vector3d Environment::relativity(double t, const Vector3d& r, const Vector3d& v) const {
  if (!has_relativity_) return Vector3d::Zero();
  const RelativitySpec& relativity = *models_->spec.relativity;
  if (relativity.model == RelativitySpec::Model::jeod) return models_->jeods_relativity(t, r, v);
  Vector3d total = schwarzschild_term(mu_, r, v);
  if (relativity.lense_thirring && center_ == CelestialBody::earth)
    total += lense_thirring_term(mu_, models_->center->rotation().matrix(t).col(2), r, v);
  if (models_->de_sitter_sun) {
    const FrameStated sun = models_->de_sitter_sun->state(t);
    total += de_sitter_term(models_->sun_mu, sun.position, sun.velocity, v);
  }
  return total;
}

Vector3d Environment::gravity(double t, const Vector3d& r) const {
  if (!has_planet()) return uniform_gravity_;
  return sum(point_mass_gravity(mu_, r), sum(harmonic_gravity(t, r), third_body_gravity(t, r)));
}

Matrix3d Environment::gravity_gradient(double t, const Vector3d& r) const {
  if (!has_gravity_torque_) return Matrix3d::Zero();
  if (gravity_torque_is_point_mass_) return point_mass_gradient(mu_, r);
  Matrix3d total = models_->center->makes_torque() ? models_->center->gradient(t, r) : Matrix3d::Zero();
  for (const Models::ThirdBody& body : models_->third_bodies) {
    if (body.source.makes_torque()) total += body.source.gradient(t, difference(r, body.path.position(t)));
  }
  return total;
}

double Environment::density(double t, const Vector3d& r) const {
  if (!has_air_) return 0;
  if (models_->users_air) return checked_air(models_->users_air, t, geodetic(t, r)).density;
  if (models_->thermosphere) {
    const Vector3d fixed = models_->fixed(t, r);
    return models_->thermosphere->density(t, quick_vertical(ellipsoid_, fixed), std::atan2(fixed.y(), fixed.x()));
  }
  if (const auto* air = std::get_if<ExponentialAtmosphere>(&models_->spec.atmosphere)) {
    return air->density * std::exp((air->height - height(t, r)) / air->scale_height);
  }
  if (const auto* air = std::get_if<TabulatedAtmosphere>(&models_->spec.atmosphere)) {
    return profile_density(*air->profile, height(t, r));
  }
  const auto* air = std::get_if<ConstantAtmosphere>(&models_->spec.atmosphere);
  return air != nullptr ? air->density : 0;
}

AirState Environment::air(double t, const Vector3d& r) const {
  AirState state;
  if (!has_air_) return state;
  if (models_->thermosphere) {
    const Vector3d fixed = models_->fixed(t, r);
    state = models_->thermosphere->air(t, quick_vertical(ellipsoid_, fixed), std::atan2(fixed.y(), fixed.x()));
  } else if (const auto* table = std::get_if<TabulatedAtmosphere>(&models_->spec.atmosphere)) {
    state = profile_air(*table->profile, height(t, r));
  } else if (!models_->users_air) {
    state.density = density(t, r);
  }
  const FreeStream& constants = models_->spec.free_stream;
  state = {state.density, constants.temperature.value_or(state.temperature),
           constants.gas_constant.value_or(state.gas_constant)};
  if (!models_->users_air) return state;
  const Air users = checked_air(models_->users_air, t, geodetic(t, r));
  return {users.density, users.temperature.value_or(state.temperature),
          users.molar_mass ? molar_gas_constant / *users.molar_mass : state.gas_constant};
}

void Environment::set_atmosphere_model(AtmosphereModel model) { models_->users_air = std::move(model); }

bool Environment::has_atmosphere_model() const { return models_->users_air != nullptr; }

Vector3d Environment::wind_over_ground(double t, const Vector3d& r) const {
  if (!has_planet()) return models_->spec.wind.velocity;
  const Matrix3d& R_NP = models_->center.value().rotation().matrix(t);
  const Vector3d fixed = transposed_times(R_NP, r);
  return times(R_NP, ground_wind(models_->spec, fixed, quick_vertical(ellipsoid_, fixed)));
}

Vector3d Environment::light_pressure(double t, const Vector3d& r) const {
  return models_->eclipses.value().pressure(t, r);
}

double Environment::lit_fraction(double t, const Vector3d& r) const {
  return models_->eclipses.value().lit_fraction(t, r);
}

double Environment::shadow_margin(double t, const Vector3d& r) const { return models_->eclipses.value().margin(t, r); }

Vector3d Environment::magnetic_field(double t, const Vector3d& r) const {
  if (!models_->magnetic_field) return Vector3d::Zero();
  const Models::ThirdBody* far = models_->third_body(models_->spec.central_body.value());
  const Matrix3d& R_NP = (far != nullptr ? far->source : models_->center.value()).rotation().matrix(t);
  const Vector3d from_planet = far != nullptr ? difference(r, far->path.position(t)) : r;
  return times(R_NP, models_->magnetic_field->at(t, transposed_times(R_NP, from_planet)));
}

FrameStated Environment::planet_frame(double t) const { return models_->center.value().rotation().frame(t); }

Geodetic Environment::geodetic(double t, const Vector3d& r) const {
  return ellipsoid_.to_geodetic(models_->fixed(t, r));
}

double Environment::height(double t, const Vector3d& r) const {
  return quick_vertical(ellipsoid_, models_->fixed(t, r)).height;
}

double Environment::longest_step(const Vector3d& r, const Vector3d& v) const {
  return has_harmonics_ ? models_->center->longest_step(r, v) : std::numeric_limits<double>::infinity();
}

double Environment::longest_step(double t, const Vector3d& r, const Vector3d& v) const {
  double step = longest_step(r, v);
  for (const Models::ThirdBody& body : models_->third_bodies) {
    if (!body.source.has_harmonics()) continue;
    const FrameStated state = body.path.state(t);
    step = std::min(step, body.source.longest_step(r - state.position, v - state.velocity));
  }
  return step;
}

Environment::Switches Environment::switches(double t, const Vector3d& r, bool drag, bool radiation) const {
  Switches values;
  values.fill(1);
  if (radiation) {
    const std::array<double, 2> edges = models_->eclipses.value().edges(t, r);
    std::copy(edges.begin(), edges.end(), values.begin());
  }
  if (drag && models_->thermosphere) {
    const double here = height(t, r);
    std::transform(Thermosphere::break_heights.begin(), Thermosphere::break_heights.end(), values.begin() + 2,
                   [&](double edge) { return here - edge; });
  }
  return values;
}

std::pair<double, double> Environment::smooth_air_around(double radius) const {
  const double equator = ellipsoid_.equatorial_radius, pole = equator * (1 - ellipsoid_.flattening);
  double floor = 0;
  if (models_->thermosphere) {
    for (const double edge : Thermosphere::break_heights) {
      if (radius <= equator + edge) return {floor, pole + edge};
      floor = equator + edge;
    }
  }
  return {floor, std::numeric_limits<double>::infinity()};
}

double Environment::next_break(double t) const {
  return models_->thermosphere ? models_->thermosphere->next_break(t) : std::numeric_limits<double>::infinity();
}

}  // namespace berth::detail
