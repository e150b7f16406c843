// The hash that tells whether bytes have changed: 64-bit FNV-1a. It is no defence against forgery.
#pragma once

#include <cstdint>
#include <string_view>

namespace berth::detail {

inline constexpr std::uint64_t checksum_of_nothing = 0xcbf29ce484222325;

/// To hash bytes that come in pieces, pass each the checksum of those before it.
[[nodiscard]] constexpr std::uint64_t checksum(std::string_view bytes, std::uint64_t sum = checksum_of_nothing) {
  for (const char byte : bytes) sum = (sum ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return sum;
}

}  // namespace berth::detail
