#include <nlohmann/json.hpp>

#include <berth/io/parts/detail/body_parts.hpp>
#include <berth/io/parts/detail/mass_options.hpp>
#include <berth/io/parts/detail/mesh_file.hpp>
#include <berth/io/parts/detail/urdf.hpp>
#include <berth/io/text/detail/json_text.hpp>
#include <berth/io/text/detail/numbers.hpp>
#include <berth/io/text/detail/text_file.hpp>
#include <berth/support/detail/words.hpp>

namespace berth::detail {
namespace {

/// A number, or a text such as "12 lb".
nlohmann::json typed_value(std::string_view text) {
  const std::optional<double> number = parse_number(text);
  return number ? nlohmann::json(*number) : nlohmann::json(std::string(text));
}

template <class Read>
auto read_option(const std::string& option, const nlohmann::json& value, Read&& read) {
  const std::string no_file;
  try {
    return read(JsonNode(value, no_file));
  } catch (const Error& error) {
    throw Error::input("", option, error.reason());
  }
}

double positive_option(const std::string& option, const std::string& text, const Dimension& of) {
  return read_option(option, typed_value(text), [&](const JsonNode& node) { return node.positive(of); });
}

double mesh_mass(const MeshOptions& options, double measure, std::vector<Warning>& warnings) {
  const bool needs_thickness = options.shell && !options.density.empty();
  if (!options.mass.empty() && !options.density.empty())
    throw Error::input("", "", "give --mass or --density, not both");
  if (needs_thickness == options.thickness.empty()) {
    throw Error::input("", "", "--thickness goes with --shell and --density, which need it");
  }
  if (!options.mass.empty()) return positive_option("--mass", options.mass, dimension::mass);
  if (options.density.empty()) {
    warnings.push_back({"", "",
                        options.shell ? "with no --mass or --density, 1 kg/m2 is taken: the mass is the area"
                                      : "with no --mass or --density, 1 kg/m3 is taken: the mass is the volume"});
    return measure;
  }
  const double depth = needs_thickness ? positive_option("--thickness", options.thickness, dimension::length) : 1;
  return positive_option("--density", options.density, dimension::density) * measure * depth;
}

}  // namespace

ScenarioFile mesh_scenario(const std::filesystem::path& path, const MeshOptions& options) {
  const double scale = read_option("--mesh-unit", options.unit.empty() ? "m" : options.unit, length_unit);
  const MeshFile mesh = read_mesh_file(path, options.shell);
  ScenarioFile file{.scenario = {.source = path.string()}, .warnings = mesh.warnings};
  const double mass = mesh_mass(options, mesh.measure_at(scale), file.warnings);
  file.scenario.bodies.push_back(
      {.name = "mesh", .properties = mesh.measure.with_mass(mass, scale), .place = "the mesh"});
  return file;
}

ScenarioFile urdf_scenario(const std::filesystem::path& path, const std::vector<std::string>& joints) {
  Robot robot = parse_urdf(read_bytes(path), path.string());
  for (const std::string& joint : joints) {
    const std::size_t equals = joint.rfind('=');
    if (equals == std::string::npos) throw Error::input("", "--joint", in_quotes(joint) + " must be NAME=POSITION");
    nlohmann::json setting;
    setting["position"] = typed_value(joint.substr(equals + 1));
    read_option("--joint " + printable(joint), setting,
                [&](const JsonNode& node) { set_joint(joint.substr(0, equals), node, robot); });
  }
  settle_joints(robot, path.string());
  ScenarioFile file{.scenario = {.source = path.string()}, .warnings = std::move(robot.warnings)};
  for (RobotLink& link : robot.links) file.scenario.bodies.push_back(std::move(link.body));
  return file;
}

double time_option(const std::string& at) {
  return read_option("--at", typed_value(at), [](const JsonNode& node) { return node.not_negative(dimension::time); });
}

std::optional<TensorFrame> tensor_frame_option(const std::string& about, const std::string& axes) {
  if (about.empty() && axes.empty()) return std::nullopt;
  TensorFrame frame;
  if (about.find(',') != std::string::npos) {
    nlohmann::json position;
    for (std::size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
      end = about.find(',', start);
      position.push_back(typed_value(about.substr(start, end - start)));
    }
    frame.point = read_option("--about", position, [](const JsonNode& node) { return node.vector(dimension::length); });
  } else if (!about.empty()) {
    frame.point = about;
  }
  if (axes.starts_with('{')) {
    frame.axes =
        read_option("--axes", parse_json(axes, "--axes"), [](const JsonNode& node) { return node.rotation(); });
  } else if (!axes.empty()) {
    frame.axes = axes;
  }
  return frame;
}

}  // namespace berth::detail
