// CCSDS orbit and attitude messages: OEM, AEM, and OPM as a trajectory of one sample.
#pragma once

#include <berth/io/logs/log_file.hpp>

namespace berth::detail {

/// Whether the text starts as a CCSDS message does, even one that is then refused.
[[nodiscard]] bool is_ccsds(std::string_view text);

[[nodiscard]] LogFile read_ccsds(std::string_view text, const LogSource& source, WorldSetting& setting,
                                 std::string_view body);

}  // namespace berth::detail
