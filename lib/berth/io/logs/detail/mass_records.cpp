#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <berth/io/logs/detail/mass_records.hpp>
#include <berth/io/text/detail/json_node.hpp>
#include <berth/io/text/detail/json_text.hpp>
#include <berth/io/text/detail/numbers.hpp>
#include <berth/io/text/detail/text_file.hpp>
#include <berth/support/detail/words.hpp>

namespace berth::detail {
namespace {

/// Whatever else `berth mass` prints follows from these, so other keys are let be.
RecordedMass read_mass_record(const JsonNode& node, double time, const BodyNames& bodies) {
  const JsonNode name = node.at("name"), composite = node.at("composite");
  RecordedMass record{
      time, bodies.find(name.text(), name.file(), name.pointer()), composite.at("mass").quantity(dimension::mass),
      composite.at("center_of_mass").vector(dimension::length), composite.at("inertia").matrix(dimension::inertia)};
  if (const auto moments = composite.find("principal_moments")) {
    record.principal_moments = moments->vector(dimension::inertia);
  }
  if (const auto parent = node.find("parent")) record.parent = parent->json().is_null() ? "" : parent->text();
  return record;
}

std::vector<RecordedMass> parse_mass_json(std::string_view text, const std::string& file, const BodyNames& bodies) {
  const nlohmann::json document = parse_json(text, file);
  std::vector<RecordedMass> records;
  for (const JsonNode& phase : JsonNode(document, file).items()) {
    const double time = phase.at("at").not_negative(dimension::time);
    for (const JsonNode& body : phase.at("bodies").items()) records.push_back(read_mass_record(body, time, bodies));
  }
  const auto earlier = [](const RecordedMass& a, const RecordedMass& b) { return a.time < b.time; };
  std::stable_sort(records.begin(), records.end(), earlier);
  return records;
}

/// What JEOD's print_tree() writes: for each body a rule of '=', its name, and labelled blocks of numbers.
class MassPrintout {
 public:
  MassPrintout(std::string_view text, const std::string& file) : lines_(text, file) {}

  std::vector<RecordedMass> read(const BodyNames& bodies, double time) {
    std::vector<RecordedMass> records;
    while (const std::optional<std::string_view> line = next_line()) {
      if (!line->starts_with("====")) continue;
      const std::optional<std::string_view> name = next_line();
      if (!name) break;
      RecordedMass& record =
          records.emplace_back(RecordedMass{time, bodies.find(*name, lines_.file(), lines_.place())});
      skip_to("C.M.P. CM vector [m]:");
      record.center = numbers(3);
      skip_to("C.M.P. Mass [kg]:");
      record.mass = numbers(1)[0];
      skip_to("C.M.P. Ib tensor [kgM2]:");
      for (int row = 0; row < 3; ++row) record.inertia.row(row) = numbers(3);
    }
    return records;
  }

 private:
  std::optional<std::string_view> next_line() {
    while (const std::optional<std::string_view> line = lines_.next()) {
      if (!trimmed(*line).empty()) return trimmed(*line);
    }
    return std::nullopt;
  }

  void skip_to(std::string_view label) {
    for (auto line = next_line(); line != label; line = next_line()) {
      if (!line || line->starts_with("====")) lines_.fail("the body's printout ends with no " + in_quotes(label));
    }
  }

  Vector3d numbers(int count) {
    const std::string_view line = next_line().value_or("");
    const std::vector<std::string_view> words = words_of(line);
    Vector3d values = Vector3d::Zero();
    for (int i = 0; i < count; ++i) {
      const auto value = std::ssize(words) == count ? parse_number(words[static_cast<std::size_t>(i)]) : std::nullopt;
      if (!value) lines_.fail(fmt::format("{} must be {}", in_quotes(line), count == 1 ? "a number" : "three numbers"));
      values[i] = *value;
    }
    return values;
  }

  LineReader lines_;
};

}  // namespace

BodyNames::BodyNames(const Scenario& scenario) {
  for (const BodySpec& body : scenario.bodies) {
    indices_.emplace(body.name, names_.size());
    names_.emplace_back(body.name);
  }
}

std::size_t BodyNames::find(std::string_view name, const std::string& file, const std::string& place) const {
  if (const auto found = indices_.find(name); found != indices_.end()) return found->second;
  throw Error::input(file, place, in_quotes(name) + " is not a body of the scenario" + suggestion(name, names_));
}

std::vector<RecordedMass> parse_mass_records(std::string_view text, const std::string& file, const Scenario& scenario,
                                             std::optional<double> printout_time) {
  const BodyNames bodies(scenario);
  if (trimmed(text).starts_with("====")) {
    return MassPrintout(text, file).read(bodies, printout_time.value_or(scenario.duration.value_or(0)));
  }
  if (printout_time) throw Error::input(scenario.source, "/reference/mass/at", "a JSON file gives its own times");
  return parse_mass_json(text, file, bodies);
}

}  // namespace berth::detail
