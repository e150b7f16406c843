#define XXH_INLINE_ALL
#define XXH_NO_XXH3
#include <xxhash.h>

#include <berth/support/detail/hash.hpp>

namespace berth::detail {

std::uint64_t checksum(std::string_view bytes) { return XXH64(bytes.data(), bytes.size(), 0); }

std::uint64_t checksum(const std::function<std::string_view()>& next) {
  XXH64_state_t state;
  XXH64_reset(&state, 0);
  for (std::string_view piece = next(); !piece.empty(); piece = next())
    XXH64_update(&state, piece.data(), piece.size());
  return XXH64_digest(&state);
}

}  // namespace berth::detail
