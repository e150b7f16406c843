#include <berth/io/logs/detail/reference_section.hpp>

namespace berth::detail {
namespace {

Tolerances read_tolerances(const JsonNode& node) {
  node.allow({"position", "velocity", "attitude", "rate", "mass"});
  const auto bound = [&](std::string_view key, const Dimension& of) -> std::optional<double> {
    const std::optional<JsonNode> value = node.find(key);
    return value ? std::optional(value->not_negative(of)) : std::nullopt;
  };
  return {bound("position", dimension::length), bound("velocity", dimension::speed),
          bound("attitude", dimension::angle), bound("rate", dimension::rate), bound("mass", dimension::none)};
}

LogSource read_log_source(const JsonNode& node, ReadContext& context) {
  if (!node.is_object()) return {context.input_file(node)};
  node.allow({"file", "vehicle"});
  LogSource source{context.input_file(node.at("file"))};
  if (const auto vehicle = node.find("vehicle")) source.vehicle = vehicle->text();
  return source;
}

}  // namespace

Reference read_reference(const JsonNode& reference, ReadContext& context) {
  reference.allow({"logs", "mass", "tolerance"});
  Reference read;
  if (const auto logs = reference.find("logs")) {
    for (const auto& [body, log] : logs->members()) read.logs.push_back({body, read_log_source(log, context)});
  }
  if (const auto mass = reference.find("mass")) read.mass = context.input_file(*mass);
  if (const auto tolerance = reference.find("tolerance")) read.tolerances = read_tolerances(*tolerance);
  if (read.empty()) reference.fail("there is nothing to compare with; name a file under 'logs' or 'mass'");
  return read;
}

}  // namespace berth::detail
