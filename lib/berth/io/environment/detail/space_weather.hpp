// CelesTrak's files of solar flux and geomagnetic activity.
#pragma once

#include <string>
#include <string_view>

#include <berth/environment/tables.hpp>

namespace berth::detail {

/// From the decoded text of SW-All.txt or SW-All.csv. The fluxes are those observed, not those adjusted to 1 au.
/// Monthly forecasts are joined by straight lines, and have no ap. `file` is for messages.
[[nodiscard]] SpaceWeatherTable parse_space_weather(std::string_view text, const std::string& file);

}  // namespace berth::detail
