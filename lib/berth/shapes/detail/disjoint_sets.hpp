// Which things have been joined to which.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace berth::detail {

class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parent_(count) { std::iota(parent_.begin(), parent_.end(), 0U); }

  /// The lowest member of the set that holds `member`.
  [[nodiscard]] std::uint32_t first_of(std::uint32_t member) {
    while (parent_[member] != member) member = parent_[member] = parent_[parent_[member]];
    return member;
  }

  void join(std::uint32_t a, std::uint32_t b) {
    const std::uint32_t first_a = first_of(a), first_b = first_of(b);
    parent_[std::max(first_a, first_b)] = std::min(first_a, first_b);
  }

 private:
  std::vector<std::uint32_t> parent_;
};

}  // namespace berth::detail
