#include <algorithm>

#include <berth/support/error.hpp>
#include <berth/sweep/detail/lanes.hpp>

namespace berth::detail {

// Here, so that no file for a wider unit has a copy of them.
LaneSteps::LaneSteps() = default;
LaneSteps::~LaneSteps() = default;

void LaneScheduler::enroll(const Offer& offer) {
  PackedModel& model = *offer.model;
  model.serial = ++serials_;
  const std::pair key(model.root, model.shape);
  const auto [first, last] = by_shape_.equal_range(key);
  const auto found = std::find_if(
      first, last, [&](const auto& entry) { return groups_[entry.second].configuration == *offer.configuration; });
  model.group = found != last ? found->second : groups_.size();
  if (found != last) return;
  groups_.push_back({*offer.configuration});
  by_shape_.emplace(key, model.group);
}

/// The offer with the earliest target goes first, so that runs which have fallen behind catch up. Runs take their trees
/// in turn, so to keep them together, another group must be earlier by as much as it has still to go. Within a group
/// DOP853 goes first, since that is how a run starts on Adams's formula.
LaneOffers LaneScheduler::choose_offers(const LaneOffers& offers) {
  const auto rank = [&](const Offer& offer) {
    return offer.target + (offer.model->group == in_hand_ ? 0 : offer.target - offer.leg.time(0));
  };
  const Offer* first = nullptr;
  for (const Offer* offer : offers) {
    if (offer == nullptr) continue;
    if (offer->model->serial == 0) enroll(*offer);
    if (first == nullptr || rank(*offer) < rank(*first)) first = offer;
  }
  in_hand_ = first->model->group;
  for (const Offer* offer : offers) {
    if (offer != nullptr && offer->model->group == in_hand_ && offer->formula < first->formula) first = offer;
  }
  LaneOffers chosen = offers;
  for (Offer*& offer : chosen) {
    if (offer != nullptr && (offer->model->group != in_hand_ || offer->formula != first->formula)) offer = nullptr;
  }
  return chosen;
}

void LaneScheduler::answer_some(const LaneOffers& offers) {
  const LaneOffers chosen = choose_offers(offers);
  Offer::Answer answer = Offer::Answer::declined;
  if (std::ssize(chosen) - std::count(chosen.begin(), chosen.end(), nullptr) > 1) {
    Group& group = groups_[in_hand_];
    if (!group.steps) {
      group.steps = for_vector_unit(unit_, [&](auto unit) { return make_lane_steps<unit()>(group.configuration); });
    }
    try {
      answer = group.steps->take(chosen);
    } catch (const Error&) {
      answer = Offer::Answer::declined;  // The run that caused it meets it again alone.
    }
  }
  for (Offer* offer : chosen) {
    if (offer != nullptr) offer->answer = answer;
  }
}

void LaneScheduler::tidy() {
  // Draws that change a run's shape could otherwise add groups without end.
  constexpr std::size_t most_groups = 64;
  if (groups_.size() <= most_groups) return;
  groups_.clear();
  by_shape_.clear();
}

}  // namespace berth::detail
