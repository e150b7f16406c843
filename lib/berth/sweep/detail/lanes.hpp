// Finds the runs whose next steps are alike, and takes those together, one to each lane of a vector register.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <vector>

#include <berth/sweep/detail/lane_steps.hpp>

namespace berth::detail {

/// Each thread has its own. A run must keep to one lane.
class LaneScheduler {
 public:
  /// The unit must be available.
  explicit LaneScheduler(VectorUnit unit) : unit_(unit) {}

  [[nodiscard]] VectorUnit unit() const { return unit_; }

  /// Answers at least one of the offers. One that has no company is declined.
  void answer_some(const LaneOffers& offers);
  /// Call it only while no run is under way.
  void tidy();

 private:
  /// Islands of one shape that have the same first body, so that a run has at most one in it.
  struct Group {
    Configuration configuration;
    std::unique_ptr<LaneSteps> steps;
  };

  void enroll(const Offer& offer);
  [[nodiscard]] LaneOffers choose_offers(const LaneOffers& offers);

  VectorUnit unit_;
  std::deque<Group> groups_;
  std::multimap<std::pair<std::size_t, std::vector<std::uint64_t>>, std::size_t> by_shape_;
  std::size_t in_hand_ = 0;
  std::uint64_t serials_ = 0;
};

}  // namespace berth::detail
