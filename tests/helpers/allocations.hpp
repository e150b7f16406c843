// Counts uses of the heap.
#pragma once

#include <cstddef>

namespace berth::test {

/// Counts this thread's allocations since it was made: new, and the malloc family, which is what Eigen calls.
/// Read the count before a CHECK, since doctest allocates.
class AllocationCounter {
 public:
  AllocationCounter();
  [[nodiscard]] std::size_t count() const;

 private:
  std::size_t start_;
};

/// The number of allocations that `action` makes.
template <class Action>
[[nodiscard]] std::size_t allocations_in(Action&& action) {
  const AllocationCounter counter;
  action();
  return counter.count();
}

}  // namespace berth::test
