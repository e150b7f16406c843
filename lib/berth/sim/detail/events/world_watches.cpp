// Keeps a World's watches level with the islands that they read.
#include <algorithm>

#include <berth/sim/detail/events/world.hpp>

namespace berth::detail {

std::size_t World::add_watch(Watch watch) {
  watches_.push_back({std::move(watch)});
  passages_.resize(watches_.size());
  if (paused_.capacity() < watches_.size()) paused_.reserve(2 * watches_.size());
  return watches_.size() - 1;
}

void World::list_watches(std::size_t key) {
  std::vector<std::size_t>& list = islands_[key].watches;
  list.clear();
  for (const Tree* member : islands_[key].island->trees())
    open_watches_.append_in_tree(assembly_, member->root(), list);
  std::sort(list.begin(), list.end());
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

void World::open_watch(std::size_t index) {
  Watched& opened = watches_[index];
  const std::vector<std::size_t>& bodies = opened.watch.signal().bodies;
  if (!std::all_of(bodies.begin(), bodies.end(), [&](std::size_t body) { return is_flying(body); })) return;
  opened.is_open = opened.is_paused = true;
  paused_.push_back(index);
  for (const std::size_t body : bodies) {
    open_watches_.add(body, index);
    std::vector<std::size_t>& list = islands_[key_of(body)].watches;
    const auto where = std::lower_bound(list.begin(), list.end(), index);
    if (where == list.end() || *where != index) list.insert(where, index);
    schedule(key_of(body));
  }
}

void World::close_watch(std::size_t index) {
  if (!is_open(index)) return;
  pause_watch(index);
  watches_[index].is_open = false;
  passages_.set(index, never);
  for (const std::size_t body : watch(index).signal().bodies) {
    open_watches_.remove(body, index);
    std::erase(islands_[key_of(body)].watches, index);
    schedule(key_of(body));
  }
}

Pace World::pace_of(const Watch& watch, double span) const {
  double rate = 0;
  bool is_long = false;
  for (const std::size_t body : watch.signal().bodies) {
    rate += island(body).turn_rate();
    is_long = is_long || island(body).took_long_step();
  }
  const bool is_adaptive = scenario().integrator.method == IntegratorSpec::Method::adaptive;
  Pace pace = Pace::of(rate * span, is_adaptive, is_long);
  if (!is_adaptive) pace.fixed_step = scenario().integrator.step;
  return pace;
}

/// Brings it back to now, and leaves it there until resume_watches().
void World::pause_watch(std::size_t index) {
  Watched& paused = watches_[index];
  if (std::exchange(paused.is_paused, true)) return;
  paused_.push_back(index);
  if (!earlier(now_, paused.watch.until())) return;
  paused.watch.rewind(now_, pace_of(paused.watch, now_ - paused.watch.since()));
  passages_.set(index, paused.watch.passage() ? paused.watch.passage()->time : never);
}

void World::pause_sensor_watches(std::size_t body) {
  for (const std::size_t index : islands_[key_of(body)].watches) {
    if (watch(index).signal().is_held) pause_watch(index);
  }
}

void World::follow_watch(std::size_t index) {
  Watch& followed = watch(index);
  double end = never;
  for (const std::size_t body : followed.signal().bodies) end = std::min(end, island(body).reached());
  if (!followed.passage() && earlier(followed.until(), end))
    followed.follow(end, pace_of(followed, end - followed.until()));
  passages_.set(index, followed.passage() ? followed.passage()->time : never);
}

void World::resume_watches() {
  for (const std::size_t index : paused_) {
    Watched& resumed = watches_[index];
    if (!std::exchange(resumed.is_paused, false) || !resumed.is_open || resumed.watch.passage()) continue;
    if (const Signal& signal = resumed.watch.signal(); signal.follows_center) {
      const std::optional<CelestialBody> center = trees_[assembly_.root(signal.bodies[0])]->environment().center();
      if (resumed.center && resumed.center != center) resumed.watch.forget_sides();
      resumed.center = center;
    }
    resumed.watch.restart(now_);
    follow_watch(index);
  }
  paused_.clear();
}

std::optional<std::pair<std::size_t, Watch::Passage>> World::take_passage() {
  if (!has_passage()) return std::nullopt;
  const std::size_t index = passages_.first_key();
  pause_watch(index);
  passages_.set(index, never);
  return std::pair(index, watch(index).take_passage());
}

}  // namespace berth::detail
