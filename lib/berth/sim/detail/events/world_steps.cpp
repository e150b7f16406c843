// The order in which a World's islands take their steps.
#include <algorithm>

#include <berth/sim/detail/events/world.hpp>

namespace berth::detail {
namespace {

// Enough that pausing costs nothing, and few enough that observers hear of progress many times a second.
constexpr int steps_to_a_pause = 2048;

/// Of two times a rounding error apart, it keeps the first.
double sooner(double first, double second) { return earlier(second, first) ? second : first; }

}  // namespace

void World::schedule(std::size_t key) {
  const Entry& entry = islands_[key];
  const bool flies = entry.island && !landed_[key];
  const double reached = flies && !entry.island->landing() ? entry.island->reached() : never;
  const bool is_watched = flies && (pauses_at_landings_ || entry.island->may_interrupt() || !entry.watches.empty());
  watched_.set(key, is_watched ? reached : never);
  quiet_.set(key, is_watched ? never : reached);
  due_.set(key, flies ? entry.island->due() : never);
}

void World::pause_at_landings() {
  pauses_at_landings_ = true;
  for (const std::size_t root : flying_) schedule(root);
}

void World::expect_change(std::size_t body, double time) {
  expected_changes_.resize(islands_.size());
  double& expected = expected_changes_[key_of(body)];
  if (!earlier(now_, expected) || time < expected) expected = time;
}

Offer* World::step(std::size_t key, double target, bool offers) {
  Island& island = *islands_[key].island;
  const std::vector<std::size_t>& watches = islands_[key].watches;
  const auto is_gentle = [this](std::size_t index) { return watch(index).is_gentle(); };
  island.set_watched(!watches.empty(), std::all_of(watches.begin(), watches.end(), is_gentle));
  double limit = way_->limit;
  if (key < expected_changes_.size() && earlier(island.reached(), expected_changes_[key])) {
    limit = sooner(limit, expected_changes_[key]);
  }
  if (Offer* offer = offers ? island.offer_step(target, limit) : nullptr) return offer;
  const bool was_coarse = island.audit().finding().has_value();
  island.step(target, limit);
  if (!was_coarse && island.audit().finding()) on_coarse_step(island);
  return nullptr;
}

double World::next_review() const {
  double next = never;
  elements_.each([&](const auto& kind) { next = std::min(next, kind.next_review()); });
  return next;
}

void World::review() {
  elements_.each([&](auto& kind) {
    if (!earlier(now_, kind.next_review())) kind.review(*this);
  });
}

void World::heed_islands() { way_->target = sooner(sooner(way_->target, due_.first_time()), passages_.first_time()); }

void World::set_out(double target, double limit) {
  way_ = {target, limit};
  heed_islands();
  if (!quiet_.empty() && earlier(now_, now_ + stride_)) way_->target = sooner(way_->target, now_ + stride_);
}

Offer* World::go_on(bool offers) {
  if (Offer* offer = run_watched_islands(offers)) return offer;
  if (Offer* offer = stride_ == 0 && !quiet_.empty() ? find_stride(offers) : nullptr) return offer;
  if (Offer* offer = run_quiet_islands(offers)) return offer;
  if (way_->shortest_step != never) stride_ = steps_to_a_pause * way_->shortest_step;
  now_ = std::max(now_, way_->target);
  way_.reset();
  return nullptr;
}

Offer* World::run_watched_islands(bool offers) {
  for (Way& way = *way_; earlier(watched_.first_time(), way.target); ++way.watched_steps) {
    if (way.watched_steps >= steps_to_a_pause && earlier(now_, watched_.first_time())) {
      way.target = watched_.first_time();
      break;
    }
    const std::size_t key = watched_.first_key();
    if (Offer* offer = step(key, watched_.first_time(), offers)) return offer;
    schedule(key);
    for (const std::size_t index : islands_[key].watches) follow_watch(index);
    heed_islands();
  }
  return nullptr;
}

/// Nothing is known of the quiet islands' steps yet, so each takes one.
Offer* World::find_stride(bool offers) {
  while (!earlier(now_, quiet_.first_time()) && earlier(now_, way_->target)) {
    const std::size_t key = quiet_.first_key();
    if (Offer* offer = step(key, now_, offers)) return offer;
    schedule(key);
  }
  way_->target = sooner(way_->target, quiet_.first_time());
  stride_ = steps_to_a_pause * (way_->target - now_);
  return nullptr;
}

/// An island stays the first in the timetable until it has caught up.
Offer* World::run_quiet_islands(bool offers) {
  for (Way& way = *way_; earlier(quiet_.first_time(), way.target);) {
    const std::size_t key = quiet_.first_key();
    Island& next = *islands_[key].island;
    do {
      if (Offer* offer = step(key, way.target, offers)) return offer;
    } while (!next.landing() && earlier(next.reached(), way.target));
    way.shortest_step = std::min(way.shortest_step, next.take_longest_step());
    schedule(key);
  }
  return nullptr;
}

std::optional<std::size_t> World::next_due() const {
  return earlier(now_, due_.first_time()) ? std::nullopt : std::optional(due_.first_key());
}

}  // namespace berth::detail
