#include <fmt/core.h>

#include "commands.hpp"

namespace berth::cli {

Work schema_command(CLI::App& /*command*/) {
  return [] {
    constexpr std::string_view name_and_text[][2] = {
#include "embedded/schema.inc"
    };
    fmt::print("{}", name_and_text[0][1]);
    return Exit::success;
  };
}

}  // namespace berth::cli
