#include <algorithm>

#include <fmt/core.h>

#include <berth/environment/detail/calendar.hpp>
#include <berth/environment/detail/celestial_bodies.hpp>
#include <berth/io/environment/detail/environment_section.hpp>
#include <berth/io/environment/detail/icgem.hpp>
#include <berth/io/environment/detail/iers.hpp>
#include <berth/io/environment/detail/space_weather.hpp>
#include <berth/io/environment/detail/spk.hpp>
#include <berth/io/text/detail/text_file.hpp>

namespace berth::detail {
namespace {

/// What `parse(text, name)` makes of the text file that a node names. `variant` is whatever else that depends on.
template <class T, class Parse>
std::shared_ptr<const T> parsed_file(const JsonNode& name, ReadContext& context, const Parse& parse,
                                     const std::string& variant = "") {
  const std::filesystem::path path = context.input_file(name);
  return context.cache.get<T>(variant + " " + path.string(), [&] { return parse(read_text(path), path.string()); });
}

CelestialBody read_celestial_body(const JsonNode& node, bool may_be_sun) {
  JsonNode::Keys names;
  for (const BodyConstants& body : celestial_bodies) names.push_back(body.name);
  if (!may_be_sun) names.pop_back();
  return static_cast<CelestialBody>(node.choice(names));
}

std::optional<int> read_degree(const JsonNode& node, std::string_view key) {
  const std::optional<JsonNode> value = node.find(key);
  return value ? std::optional(static_cast<int>(value->integer(0, limits::gravity_degree))) : std::nullopt;
}

std::optional<double> read_optional(const JsonNode& node, std::string_view key, const Dimension& of = dimension::none) {
  const std::optional<JsonNode> value = node.find(key);
  return value ? std::optional(value->quantity(of)) : std::nullopt;
}

void read_earth_orientation(const JsonNode& node, ReadContext& context, EnvironmentSpec& spec) {
  node.allow({"model", "file", "leap_seconds", "tai_minus_utc", "ut1_minus_utc", "polar_motion"});
  if (const auto model = node.find("model")) {
    spec.earth_orientation.model = static_cast<EarthOrientationSpec::Model>(model->choice({"iau2006", "iau1980"}));
  }
  if (const auto file = node.find("file")) {
    spec.earth_orientation.table = parsed_file<EarthOrientationTable>(*file, context, parse_earth_orientation);
  }
  if (const auto file = node.find("leap_seconds")) {
    spec.time_rules.leap_seconds = parsed_file<LeapSecondTable>(*file, context, parse_leap_seconds);
  }
  spec.time_rules.tai_minus_utc = read_optional(node, "tai_minus_utc", dimension::time);
  spec.time_rules.ut1_minus_utc = read_optional(node, "ut1_minus_utc", dimension::time);
  if (const auto pole = node.find("polar_motion")) {
    const std::vector<double> angles = pole->quantities(dimension::angle, 2);
    spec.earth_orientation.polar_motion = {angles[0], angles[1]};
  }
}

Epoch read_epoch(const JsonNode& node, const TimeRules& rules) {
  const std::string text = node.text();
  try {
    return Epoch::parse(text, rules);
  } catch (const Error& error) {
    node.fail(error.reason());
  }
}

/// Enough of the file for both the force and the torque.
std::shared_ptr<const GravityField> read_gravity_file(const JsonNode& node, ReadContext& context,
                                                      const EnvironmentSpec& spec) {
  const Truncation torque = spec.gravity_torque.value_or(Truncation{});
  IcgemRequest request{read_degree(node, "degree"), read_degree(node, "order")};
  if (!request.order) request.order = request.degree;
  if (request.degree) request.degree = std::max(*request.degree, torque.degree);
  if (request.order) request.order = std::max(*request.order, torque.order.value_or(torque.degree));
  if (spec.epoch) {
    const DayAndTime tt = spec.epoch->on(TimeScale::tt);
    request.date = tt.day + tt.seconds / day_length;
  }
  const auto parse = [&](std::string_view text, const std::string& file) { return parse_icgem(text, file, request); };
  const std::string variant =
      fmt::format("{} {} {}", request.degree.value_or(-1), request.order.value_or(-1), request.date.value_or(-1));
  const auto file = parsed_file<IcgemFile>(node.at("file"), context, parse, variant);
  context.warnings.insert(context.warnings.end(), file->warnings.begin(), file->warnings.end());
  return {file, &file->field};
}

GravitySpec read_gravity(const JsonNode& node, ReadContext& context, const EnvironmentSpec& spec) {
  node.allow({"model", "file", "mu", "degree", "order"});
  GravitySpec gravity{.mu = read_optional(node, "mu", dimension::gravitational_parameter)};
  const std::string_view source = node.at_most_one_of({"model", "file"});
  if (source == "model") {
    static_cast<void>(node.at("model").choice({"gemt1"}));
    gravity.field = GravityField::gem_t1();
  } else if (source == "file") {
    gravity.field = read_gravity_file(node, context, spec);
  }
  gravity.truncation = {read_degree(node, "degree").value_or(gravity.field ? gravity.field->degree : 0),
                        read_degree(node, "order")};
  return gravity;
}

std::shared_ptr<const Ephemeris> read_ephemeris(const JsonNode& node, ReadContext& context,
                                                const std::optional<Epoch>& epoch) {
  node.allow({"file"});
  const std::filesystem::path path = context.input_file(node.at("file"));
  // By whole days, which is near enough for choosing a century, so that the runs of a sweep share what is read.
  const int days = epoch.value_or(Epoch()).on(TimeScale::tt).day - first_day_of_2000;
  return context.cache.get<Ephemeris>(fmt::format("{} {}", days, path.string()),
                                      [&] { return read_spk(path, static_cast<double>(days) * day_length); });
}

MetAtmosphere read_met(const JsonNode& node, ReadContext& context) {
  node.allow({"model", "f107", "f107_mean", "ap", "kp", "file", "forecast_ap"});
  if (const auto file = node.find("file")) {
    node.forbid({"f107", "f107_mean", "ap", "kp"}, "beside a 'file' of space weather");
    return {.table = parsed_file<SpaceWeatherTable>(*file, context, parse_space_weather),
            .forecast_ap = read_optional(node, "forecast_ap")};
  }
  node.forbid({"forecast_ap"}, "without a 'file' of space weather");
  const double f107 = node.at("f107").quantity();
  static_cast<void>(node.one_of({"ap", "kp"}));
  return {{f107, node.quantity_or("f107_mean", dimension::none, f107), node.quantity_or("ap", dimension::none),
           read_optional(node, "kp")}};
}

Atmosphere read_atmosphere(const JsonNode& node, ReadContext& context) {
  switch (node.at("model").choice({"constant", "exponential", "met"})) {
    case 0:
      node.allow({"model", "density"});
      return ConstantAtmosphere{node.at("density").not_negative(dimension::density)};
    case 1:
      node.allow({"model", "density", "height", "scale_height"});
      return ExponentialAtmosphere{node.at("density").positive(dimension::density),
                                   node.quantity_or("height", dimension::length),
                                   node.at("scale_height").positive(dimension::length)};
    default:
      return read_met(node, context);
  }
}

}  // namespace

EnvironmentSpec read_environment(const JsonNode& scenario, ReadContext& context) {
  EnvironmentSpec spec;
  const std::optional<JsonNode> node = scenario.find("environment");
  if (node) {
    node->allow({"central_body", "uniform_gravity", "gravity", "gravity_torque", "earth_orientation", "third_bodies",
                 "ephemeris", "atmosphere"});
    if (const auto orientation = node->find("earth_orientation")) read_earth_orientation(*orientation, context, spec);
  }
  // What a date on UTC means depends on the keys above, and the files below are read for the date.
  if (const auto epoch = scenario.find("epoch")) spec.epoch = read_epoch(*epoch, spec.time_rules);
  if (!node) return spec;

  if (node->at_most_one_of({"central_body", "uniform_gravity"}) == "central_body") {
    spec.central_body = read_celestial_body(node->at("central_body"), false);
  }
  spec.uniform_gravity = node->vector_or_zero("uniform_gravity", dimension::acceleration);
  if (const auto torque = node->find("gravity_torque")) {
    torque->allow({"degree", "order"});
    spec.gravity_torque = {read_degree(*torque, "degree").value_or(0), read_degree(*torque, "order")};
  }
  if (const auto gravity = node->find("gravity")) spec.gravity = read_gravity(*gravity, context, spec);
  if (const auto bodies = node->find("third_bodies")) {
    for (const JsonNode& body : bodies->items()) spec.third_bodies.push_back(read_celestial_body(body, true));
  }
  if (const auto ephemeris = node->find("ephemeris")) spec.ephemeris = read_ephemeris(*ephemeris, context, spec.epoch);
  if (const auto atmosphere = node->find("atmosphere")) spec.atmosphere = read_atmosphere(*atmosphere, context);
  return spec;
}

}  // namespace berth::detail
