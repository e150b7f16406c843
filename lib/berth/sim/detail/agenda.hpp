// Things that are due at known times.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include <berth/sim/detail/archive.hpp>
#include <berth/sim/detail/clock.hpp>

namespace berth::detail {

/// A queue of indices by time. Those of one instant come out in order of index, whatever their rounding.
class Agenda {
 public:
  void add(double time, std::size_t index) {
    waiting_.push_back({time, index});
    std::push_heap(waiting_.begin(), waiting_.end(), is_later);
    due_.reserve(waiting_.capacity());
  }

  [[nodiscard]] double next() const { return waiting_.empty() ? never : waiting_.front().time; }

  /// The next index that is due by now. It does not allocate.
  [[nodiscard]] std::optional<std::size_t> take(double now) {
    while (!earlier(now, next())) {
      std::pop_heap(waiting_.begin(), waiting_.end(), is_later);
      due_.push_back(waiting_.back().index);
      std::push_heap(due_.begin(), due_.end(), std::greater());
      waiting_.pop_back();
    }
    if (due_.empty()) return std::nullopt;
    std::pop_heap(due_.begin(), due_.end(), std::greater());
    const std::size_t index = due_.back();
    due_.pop_back();
    return index;
  }

  /// `count` bounds the indices.
  void archive(Archive& archive, std::size_t count) {
    archive(waiting_, due_);
    for (const Entry& entry : waiting_) Archive::require(entry.index < count && !std::isnan(entry.time));
    for (const std::size_t index : due_) Archive::require(index < count);
  }

 private:
  struct Entry {
    double time = 0;
    std::size_t index = 0;

    void archive(Archive& archive) { archive(time, index); }
  };

  static bool is_later(const Entry& a, const Entry& b) { return a.time > b.time; }

  std::vector<Entry> waiting_;
  std::vector<std::size_t> due_;
};

}  // namespace berth::detail
