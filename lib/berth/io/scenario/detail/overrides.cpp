// --set POINTER=JSON
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <berth/io/scenario/detail/scenario_document.hpp>
#include <berth/io/text/detail/json_text.hpp>
#include <berth/io/text/detail/numbers.hpp>
#include <berth/support/detail/limits.hpp>
#include <berth/support/detail/words.hpp>

namespace berth::detail {
namespace {

/// The keys and indices of a pointer, first to last.
std::vector<std::string> pointer_tokens(const std::string& pointer, const std::string& file, const std::string& place) {
  std::vector<std::string> tokens;
  try {
    for (nlohmann::json::json_pointer rest(pointer); !rest.empty(); rest.pop_back()) tokens.push_back(rest.back());
  } catch (const nlohmann::json::exception&) {
    tokens.clear();
  }
  if (tokens.empty() || tokens.size() > limits::json_depth) {
    throw Error::input(file, place, in_quotes(pointer) + " must be a JSON Pointer, such as /bodies/0/mass");
  }
  return {tokens.rbegin(), tokens.rend()};
}

}  // namespace

void apply_override(nlohmann::json& document, const std::string& assignment, const std::string& file) {
  const std::string place = "--set " + printable(assignment);
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos) throw Error::input(file, place, "this must be POINTER=JSON, such as /duration=60");
  const std::vector<std::string> tokens = pointer_tokens(assignment.substr(0, equals), file, place);
  nlohmann::json value;
  try {
    value = parse_json(std::string_view(assignment).substr(equals + 1), "");
  } catch (const Error&) {
    throw Error::input(file, place,
                       "the value must be JSON; text needs double quotes, kept from the shell as in '/rules=\"jeod\"'");
  }

  nlohmann::json* node = &document;
  std::string passed;
  for (const std::string& token : tokens) {
    const bool is_last = &token == &tokens.back(), removes = is_last && value.is_null();
    const auto refuse = [&](const std::string& reason) {
      throw Error::input(file, place,
                         fmt::format("{} {}", passed.empty() ? "the top level" : printable(passed), reason));
    };
    if (node->is_array()) {
      const auto size = static_cast<long long>(node->size());
      const long long index = token == "-" ? size : parse_integer(token).value_or(-1);
      if (index < 0 || index > size || (index == size && (!is_last || removes))) {
        refuse(fmt::format("is an array of {} items, counted from 0, and has no item {}", size, in_quotes(token)));
      }
      if (removes) return node->erase(static_cast<std::size_t>(index));
      node = &(*node)[static_cast<std::size_t>(index)];
    } else if (node->is_null() && token == "-") {
      node = &node->emplace_back();
    } else {
      if (!node->is_object() && !node->is_null()) refuse("is a single value, with nothing inside it");
      if (removes && !node->contains(token)) refuse("has no key " + in_quotes(token) + " to remove");
      if (removes) return static_cast<void>(node->erase(token));
      node = &(*node)[token];
    }
    passed += pointer_step(token);
  }
  *node = std::move(value);
}

}  // namespace berth::detail
