// JSON text to a document, with errors that a person can act on.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

namespace berth::detail {

/// Comments are allowed. A duplicate key and nesting past the limit are errors. `file` is for messages.
[[nodiscard]] nlohmann::json parse_json(std::string_view text, const std::string& file);

[[nodiscard]] nlohmann::json read_json(const std::filesystem::path& path);

/// What a key adds to a JSON Pointer: a slash, and the key with its own slashes and tildes escaped.
[[nodiscard]] std::string pointer_step(std::string_view key);

}  // namespace berth::detail
