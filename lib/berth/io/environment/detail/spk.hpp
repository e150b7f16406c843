// JPL's ephemerides in NAIF's SPK format: segments of types 2 and 3, in either byte order.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <berth/environment/tables.hpp>

namespace berth::detail {

/// Keeps the segments of the Sun, the Earth, the Moon, Mars and their barycentres. `file` is for messages.
[[nodiscard]] Ephemeris parse_spk(std::string_view bytes, const std::string& file);

/// As parse_spk(). Files run to gigabytes, so of a segment that is longer than a century it reads only the century that
/// starts a day before `epoch`, which is in seconds from J2000.
[[nodiscard]] Ephemeris read_spk(const std::filesystem::path& path, double epoch);

}  // namespace berth::detail
