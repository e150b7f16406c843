// The store behind a mass tree's handles.
#pragma once

#include <atomic>
#include <cstdint>

#include <berth/core/status.hpp>

namespace berth::detail {

inline constexpr std::uint32_t no_slot = UINT32_MAX;

/// A number that is never zero and, until 2^32 have been drawn, has not been given before in this program.
inline std::uint32_t fresh_serial() {
  static constinit std::atomic<std::uint32_t> last{0};
  const std::uint32_t serial = last.fetch_add(1, std::memory_order_relaxed) + 1;
  return serial != 0 ? serial : last.fetch_add(1, std::memory_order_relaxed) + 1;
}

template <class Tag>
struct Handle {
  std::uint32_t tree = 0;  ///< Shared by a tree and its copies.
  std::uint32_t slot = 0;
  std::uint32_t serial = 0;  ///< Tells this occupant of the slot from every other, in any copy.

  friend bool operator==(const Handle&, const Handle&) = default;
};

template <class T>
struct Slot {
  T value{};
  std::uint32_t serial = 0;  ///< Zero while the slot is free.
  std::uint32_t next_free = no_slot;
};

/// Values that keep their places. `Array` holds Slot<T>, and has size(), operator[] and a grow() that may refuse.
template <class T, class Array>
class Slots {
 public:
  Slots() = default;
  template <class Memory>
  explicit Slots(Memory memory) : array_(memory) {}

  /// The value's slot, or no_slot if there is no room.
  [[nodiscard]] std::uint32_t insert(const T& value) {
    std::uint32_t slot = first_free_;
    if (slot != no_slot) {
      first_free_ = array_[slot].next_free;
    } else {
      if (!array_.grow()) return no_slot;
      slot = extent() - 1;
    }
    array_[slot] = {value, fresh_serial(), no_slot};
    ++count_;
    return slot;
  }

  void erase(std::uint32_t slot) {
    array_[slot].serial = 0;
    array_[slot].next_free = first_free_;
    first_free_ = slot;
    --count_;
  }

  template <class Tag>
  [[nodiscard]] Status check(const Handle<Tag>& handle, std::uint32_t tree) const {
    if (handle.serial == 0) return Status::stale_handle;
    if (handle.tree != tree) return Status::foreign_handle;
    return handle.slot < extent() && serial(handle.slot) == handle.serial ? Status::ok : Status::stale_handle;
  }

  [[nodiscard]] std::uint32_t count() const { return count_; }
  [[nodiscard]] std::uint32_t serial(std::uint32_t slot) const { return array_[slot].serial; }
  T& operator[](std::uint32_t slot) { return array_[slot].value; }
  const T& operator[](std::uint32_t slot) const { return array_[slot].value; }

 private:
  [[nodiscard]] std::uint32_t extent() const { return static_cast<std::uint32_t>(array_.size()); }

  Array array_;
  std::uint32_t first_free_ = no_slot;
  std::uint32_t count_ = 0;
};

}  // namespace berth::detail
