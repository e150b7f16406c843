// The HTML file round a report's data. The scripts in ../page draw everything from that data.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

namespace berth::detail {

/// The name of a scenario's file or, if that is scenario.json, of its folder.
[[nodiscard]] std::string title_of(const std::filesystem::path& scenario);

/// What every page has. `kind` is "run", "suite" or "sweep".
[[nodiscard]] nlohmann::json new_page(std::string_view kind, const std::string& title);
void add_fact(nlohmann::json& page, std::string_view name, const std::string& value);
void set_verdict(nlohmann::json& page, bool good, const std::string& text);

[[nodiscard]] std::string page_html(const nlohmann::json& page);

}  // namespace berth::detail
