// Short ways to read a log in a test.
#pragma once

#include <berth/io/logs/log_file.hpp>

#include "helpers/checks.hpp"
#include "helpers/files.hpp"

namespace berth::test {

inline LogFile log_of(const std::string& bytes, LogSource source = {}, std::string_view body = "") {
  source.file = "a.log";
  WorldSetting setting;
  return parse_log(bytes, source, setting, body);
}

inline LogFile log_at(const std::filesystem::path& file, LogSource source = {}) {
  source.file = file;
  WorldSetting setting;
  return read_log(source, setting);
}

inline const FrameStated& first_state(const LogFile& log) { return log.frames.at(0).samples.at(0).state; }

inline bool has_warning(const LogFile& log, std::string_view phrase) {
  return std::any_of(log.warnings.begin(), log.warnings.end(),
                     [&](const Warning& warning) { return warning.text().find(phrase) != std::string::npos; });
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  const std::size_t at = text.find(from);
  REQUIRE(at != std::string::npos);
  return text.replace(at, from.size(), to);
}

}  // namespace berth::test
