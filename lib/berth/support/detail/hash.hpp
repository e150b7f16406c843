// The hash that tells whether bytes have changed: XXH64. It is no defence against forgery.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace berth::detail {

[[nodiscard]] std::uint64_t checksum(std::string_view bytes);

/// Of the pieces that `next` gives, until an empty one.
[[nodiscard]] std::uint64_t checksum(const std::function<std::string_view()>& next);

}  // namespace berth::detail
