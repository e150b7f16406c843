#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <berth/io/sweep/detail/target.hpp>
#include <berth/io/text/detail/json_text.hpp>
#include <berth/io/text/detail/numbers.hpp>
#include <berth/support/detail/words.hpp>

namespace berth::detail {
namespace {

using JsonPointer = nlohmann::json::json_pointer;

std::vector<std::string> tokens_of(const JsonNode& path) {
  const std::string text = path.text();
  std::vector<std::string> tokens;
  try {
    for (JsonPointer rest(text); !rest.empty(); rest.pop_back()) tokens.push_back(rest.back());
  } catch (const nlohmann::json::exception&) {
    tokens.clear();
  }
  if (tokens.empty()) path.refuse("must be a JSON Pointer, such as \"/bodies/0/mass\"");
  std::reverse(tokens.begin(), tokens.end());
  for (const char* fixed : {"berth", "dispersions", "measures", "reference"}) {
    if (tokens[0] == fixed) path.refuse(fmt::format("is in '{}', which is the same for every run", fixed));
  }
  return tokens;
}

JsonNode child_of(const JsonNode& node, const std::string& token, const JsonNode& path) {
  const std::string missing =
      "names nothing: " + (node.pointer().empty() ? "the top level" : printable(node.pointer()));
  if (node.is_array()) {
    const long long index = parse_integer(token).value_or(-1);
    const std::size_t size = node.json().size();
    if (index < 0 || static_cast<std::size_t>(index) >= size) {
      path.refuse(
          fmt::format("{} is an array of {}, counted from 0, and has no item {}", missing, size, in_quotes(token)));
    }
    return {node.json()[static_cast<std::size_t>(index)], node.file(), fmt::format("{}/{}", node.pointer(), index)};
  }
  if (!node.is_object()) path.refuse(missing + " is a single value, with nothing inside it");
  if (node.has(token)) return node.at(token);
  JsonNode::Keys keys;
  for (auto member = node.json().begin(); member != node.json().end(); ++member) keys.emplace_back(member.key());
  path.refuse(fmt::format("{} has no key {} (a default has to be written out to be dispersed){}", missing,
                          in_quotes(token), suggestion(token, keys)));
}

/// Gathers the quantities under a node, and says whether there is nothing else.
class NumberFinder {
 public:
  NumberFinder(Target& target, const QuantityLog& log) : target_(target), log_(log) {}

  bool find(const JsonNode& node, const std::string& pointer) {
    if (is_wrapper(node)) {
      // One of several wrappers in an array goes when a bare number is put in its place, or is a row that stays.
      note_unit(node.at("unit").text());
      return !node.at("value").is_array() && find(node.at("value"), pointer);
    }
    if (node.is_array()) {
      std::size_t index = 0;
      for (const JsonNode& item : node.items()) {
        if (!find(item, fmt::format("{}/{}", pointer, index++))) return false;
      }
      return true;
    }
    const auto read = log_.numbers.find(node.pointer());
    if (read == log_.numbers.end() || (!target_.numbers.empty() && read->second.of.powers != target_.of.powers)) {
      return false;
    }
    if (node.is_text()) {
      const std::string text = node.text();
      note_unit(trimmed(std::string_view(text).substr(text.find_first_not_of(" \t\r\n+-.0123456789eE"))));
    }
    target_.of = read->second.of;
    target_.numbers.push_back({pointer, "", read->second.value});
    return true;
  }

  void note_unit(std::string_view unit) {
    try {
      if (si_factor(unit) != 1) target_.written_unit = unit;
    } catch (const UnitError&) {
      return;  // It is not the unit of a quantity.
    }
  }

 private:
  Target& target_;
  const QuantityLog& log_;
};

/// An inertia's numbers that have two indices are terms of a symmetric tensor.
void pair_mirrored_terms(Target& target) {
  if (target.of.powers != dimension::inertia.powers) return;
  target.is_tensor = target.numbers.size() == 9;
  const auto is_index = [](std::string_view step) { return step == "/0" || step == "/1" || step == "/2"; };
  for (Target::Number& number : target.numbers) {
    const std::size_t at = number.pointer.size() - 4;
    const std::string row = number.pointer.substr(at, 2), column = number.pointer.substr(at + 2);
    if (!is_index(row) || !is_index(column) || row == column) continue;
    number.mirror = number.pointer.substr(0, at).append(column).append(row);
  }
  if (!target.is_tensor) return;
  std::erase_if(target.numbers, [](const Target::Number& n) { return !n.mirror.empty() && n.mirror < n.pointer; });
}

nlohmann::json in_si(const JsonNode& node, const QuantityLog& log) {
  if (!node.is_array()) return log.numbers.at(node.pointer()).value;
  nlohmann::json items = nlohmann::json::array();
  for (const JsonNode& item : node.items()) items.push_back(in_si(item, log));
  return items;
}

}  // namespace

bool is_wrapper(const JsonNode& node) {
  return node.is_object() && node.json().size() == 2 && node.has("value") && node.has("unit") &&
         node.at("unit").is_text();
}

Target find_target(const JsonNode& path, const JsonNode& root, const QuantityLog& log) {
  Target target;
  NumberFinder finder(target, log);
  JsonNode node = root;
  const auto enter_wrapper = [&] {
    target.wrapper = target.pointer;
    finder.note_unit(node.at("unit").text());
    node = node.at("value");
  };
  for (const std::string& token : tokens_of(path)) {
    if (log.rotations.count(node.pointer()) != 0 && (token == "quaternion" || token == "matrix")) {
      path.refuse(fmt::format("is inside a {}, which a draw would spoil; name the whole rotation, {}", token,
                              printable(node.pointer())));
    }
    if (is_wrapper(node)) {
      if (token == "unit") path.refuse("names a unit; disperse the value, and give the draws a unit of their own");
      enter_wrapper();
      if (token == "value") continue;
    }
    const std::size_t length = node.pointer().size();
    node = child_of(node, token, path);
    target.pointer += node.pointer().substr(length);
  }
  if (is_wrapper(node)) enter_wrapper();
  if (log.rotations.count(node.pointer()) != 0) target.rotation = node.rotation();
  if (!finder.find(node, target.pointer)) target.numbers.clear();
  pair_mirrored_terms(target);
  for (const Target::Number& number : target.numbers) {
    const bool in_same_wrapper = !target.wrapper.empty() && number.mirror.starts_with(target.wrapper);
    if (number.mirror.empty() || in_same_wrapper || (target.wrapper.empty() && log.numbers.count(number.mirror) != 0))
      continue;
    path.refuse("is in a tensor that has units on its rows or terms; give the whole tensor one unit");
  }
  return target;
}

void unwrap_units(nlohmann::json& document, const Target& target, const JsonNode& root, const QuantityLog& log) {
  if (target.wrapper.empty() || target.numbers.empty()) return;
  const JsonPointer where(target.wrapper);
  document[where] = in_si(JsonNode(root.json()[where], root.file(), target.wrapper).at("value"), log);
}

std::vector<double> read_like(const JsonNode& node, const Target& target, bool one_for_all) {
  const std::size_t count = target.numbers.size();
  const bool single = !(is_wrapper(node) ? node.at("value") : node).is_array();
  if (count == 1 || (single && one_for_all)) {
    std::vector<double> same(count, node.quantity(target.of));
    return same;
  }
  if (!target.is_tensor) return node.quantities(target.of, count);
  const Matrix3d tensor = node.inertia();
  return {tensor(0, 0), tensor(0, 1), tensor(0, 2), tensor(1, 1), tensor(1, 2), tensor(2, 2)};
}

}  // namespace berth::detail
