#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <berth/io/text/detail/json_node.hpp>
#include <berth/io/text/detail/json_text.hpp>
#include <berth/support/detail/words.hpp>

namespace berth::detail {

void JsonNode::fail(const std::string& reason) const {
  throw Error::input(*file_, pointer_.empty() ? "top level" : printable(pointer_), reason);
}

void JsonNode::refuse(const std::string& rule) const {
  fail(printable(value_->dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)) + " " + rule);
}

bool JsonNode::is_object() const { return value_->is_object(); }
bool JsonNode::is_array() const { return value_->is_array(); }
bool JsonNode::is_text() const { return value_->is_string(); }

void JsonNode::allow(const Keys& keys) const {
  if (!is_object()) refuse(fmt::format("must be an object with keys from: {}", fmt::join(keys, ", ")));
  for (auto member = value_->begin(); member != value_->end(); ++member) {
    if (std::find(keys.begin(), keys.end(), member.key()) == keys.end()) {
      at(member.key()).fail("unknown key " + in_quotes(member.key()) + suggestion(member.key(), keys));
    }
  }
}

bool JsonNode::has(std::string_view key) const { return value_->contains(std::string(key)); }

std::optional<JsonNode> JsonNode::find(std::string_view key) const {
  if (!is_object()) refuse("must be an object");
  const auto member = value_->find(std::string(key));
  if (member == value_->end()) return std::nullopt;
  return JsonNode(*member, *file_, pointer_ + pointer_step(key), log_);
}

JsonNode JsonNode::at(std::string_view key) const {
  std::optional<JsonNode> member = find(key);
  if (!member) fail(fmt::format("the key '{}' is required here", key));
  return std::move(*member);
}

std::string_view JsonNode::at_most_one_of(const Keys& keys) const {
  std::string_view found;
  for (const std::string_view key : keys) {
    if (!has(key)) continue;
    if (!found.empty()) fail(fmt::format("'{}' and '{}' cannot both be given", found, key));
    found = key;
  }
  return found;
}

std::string_view JsonNode::one_of(const Keys& keys) const {
  const std::string_view found = at_most_one_of(keys);
  if (found.empty()) refuse(fmt::format("must have one of the keys '{}'", fmt::join(keys, "', '")));
  return found;
}

void JsonNode::forbid(const Keys& keys, std::string_view where) const {
  for (const std::string_view key : keys) {
    if (has(key)) at(key).fail(fmt::format("'{}' has no meaning {}", key, where));
  }
}

std::vector<JsonNode> JsonNode::items() const {
  if (!is_array()) refuse("must be an array");
  std::vector<JsonNode> all;
  all.reserve(value_->size());
  for (const nlohmann::json& item : *value_)
    all.emplace_back(item, *file_, pointer_ + "/" + std::to_string(all.size()), log_);
  return all;
}

std::vector<std::pair<std::string, JsonNode>> JsonNode::members() const {
  if (!is_object()) refuse("must be an object");
  std::vector<std::pair<std::string, JsonNode>> all;
  for (auto member = value_->begin(); member != value_->end(); ++member) {
    all.emplace_back(member.key(), JsonNode(*member, *file_, pointer_ + pointer_step(member.key()), log_));
  }
  return all;
}

bool JsonNode::flag() const {
  if (!value_->is_boolean()) refuse("must be true or false");
  return value_->get<bool>();
}

std::string JsonNode::text() const {
  if (!is_text()) refuse("must be text in double quotes");
  return value_->get<std::string>();
}

long long JsonNode::integer(long long least, long long most) const {
  const double number = value_->is_number() ? value_->get<double>() : NAN;
  if (!(number >= static_cast<double>(least) && number <= static_cast<double>(most)) || number != std::floor(number)) {
    refuse(fmt::format("must be a whole number from {} to {}", least, most));
  }
  return static_cast<long long>(number);
}

std::size_t JsonNode::choice(const Keys& options) const {
  const std::string word = text();
  const auto found = std::find(options.begin(), options.end(), word);
  if (found == options.end()) refuse("is not known here" + suggestion(word, options));
  return static_cast<std::size_t>(found - options.begin());
}

}  // namespace berth::detail
