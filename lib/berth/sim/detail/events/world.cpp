// A World's trees, and how they are gathered into islands.
#include <algorithm>

#include <fmt/core.h>

#include <berth/sim/detail/events/world.hpp>
#include <berth/sim/detail/model/scenario_checks.hpp>

namespace berth::detail {
namespace {

/// Puts a value in a sorted list, or takes it out.
void set_membership(std::vector<std::size_t>& sorted, std::size_t value, bool member) {
  const auto where = std::lower_bound(sorted.begin(), sorted.end(), value);
  const bool present = where != sorted.end() && *where == value;
  if (member && !present) sorted.insert(where, value);
  if (!member && present) sorted.erase(where);
}

Setup checked_setup(const Assembly& assembly, Environment& environment, std::vector<Warning>& warnings) {
  check_scenario(assembly.scenario(), assembly, environment, warnings);
  return {assembly.scenario(), assembly, environment, warnings};
}

}  // namespace

World::World(const Scenario& scenario, std::vector<Warning>& warnings)
    : assembly_(scenario),
      environment_(scenario.environment, checked_duration(scenario)),
      elements_(checked_setup(assembly_, environment_, warnings)),
      sensors_({scenario, assembly_, environment_, warnings}),
      laws_({scenario, assembly_, environment_, warnings}, sensors_),
      catalog_(scenario),
      trees_(assembly_.size()),
      landed_(assembly_.size()),
      keys_(assembly_.size(), no_index),
      islands_(assembly_.size()) {
  for (Timetable* table : {&watched_, &quiet_, &due_}) table->resize(assembly_.size());
  start_trees(warnings);
  gather();
}

Tree& World::tree(std::size_t body, double time) const {
  island(body).show(time);
  return *trees_[assembly_.root(body)];
}

Tree& World::evaluated_tree(std::size_t body, double time) const {
  island(body).evaluate(time);
  return *trees_[assembly_.root(body)];
}

std::optional<Drift> World::drift() {
  std::optional<Drift> worst = ended_drift_;
  for (const std::size_t root : flying_) {
    if (keys_[root] == root) worst = worse(worst, islands_[root].island->drift(now_));
  }
  return worst;
}

Tree& World::disturb(std::size_t body) {
  const std::size_t key = key_of(body);
  Entry& entry = islands_[key];
  for (const std::size_t index : entry.watches) pause_watch(index);
  if (earlier(now_, entry.island->reached())) {
    entry.island->cut(now_);
    // In the middle of gather(), another body of a watch may have no island to be read from.
    const auto has_island = [&](std::size_t one) { return key_of(one) < islands_.size(); };
    for (const std::size_t index : entry.watches) {
      const std::vector<std::size_t>& bodies = watch(index).signal().bodies;
      if (std::all_of(bodies.begin(), bodies.end(), has_island)) watch(index).allow_for_cut();
    }
    schedule(key);
  }
  entry.island->close_step();
  return tree(body, now_);
}

Tree& World::touch(std::size_t body) {
  Tree& touched = disturb(body);
  island(body).touch();
  schedule(key_of(body));
  return touched;
}

void World::retune(std::size_t body) {
  disturb(body);
  if (!island(body).restart_if_lone()) touch(body);
}

Tree& World::prepare(std::size_t body) {
  Tree& prepared = disturb(body);
  ended_drift_ = worse(ended_drift_, island(body).drift(now_));
  if (!prepared.is_welded()) assembly_.take_state(prepared.mechanism(), prepared.index());
  return prepared;
}

std::unique_ptr<Tree> World::new_tree(std::size_t root) {
  return std::make_unique<Tree>(assembly_, root, environment_, now_);
}

/// Ends the island of a root, which has been cut and shows its state.
void World::loosen(std::size_t root) {
  const std::size_t key = keys_[root];
  if (key == no_index) return;
  Island& ending = *islands_[key].island;
  ending.hand_over();
  loose_error_ = std::max(loose_error_, ending.audit().sum());
  for (const Tree* member : ending.trees()) {
    keys_[member->root()] = no_index;
    loose_.push_back(member->root());
  }
  islands_[key] = {};
  schedule(key);
}

void World::launch(std::unique_ptr<Tree> tree) {
  const std::size_t root = tree->root();
  loosen(root);
  loose_.push_back(root);
  tree->launch();
  trees_[root] = std::move(tree);
  set_membership(flying_, root, true);
}

void World::retire(std::size_t root) {
  loosen(root);
  trees_[root].reset();
  set_membership(flying_, root, false);
}

void World::gather() {
  constexpr std::size_t gathering = no_index - 1;
  std::vector<std::size_t> group, coupled;
  // NOLINTNEXTLINE(modernize-loop-convert): an island that is broken up on the way adds its trees.
  for (std::size_t next = 0; next < loose_.size(); ++next) {
    const std::size_t first = loose_[next];
    if (!trees_[first] || keys_[first] != no_index) continue;
    group = {first};
    keys_[first] = gathering;
    for (std::size_t i = 0; i < group.size() && !landed_[first]; ++i) {
      coupled.clear();
      elements_.each([&](const auto& kind) { kind.couple(assembly_, group[i], coupled); });
      for (const std::size_t body : coupled) {
        const std::size_t root = assembly_.root(body);
        if (keys_[root] == gathering || landed_[root]) continue;
        if (keys_[root] != no_index) {
          disturb(root);
          ended_drift_ = worse(ended_drift_, island(root).drift(now_));
          loosen(root);
        }
        keys_[root] = gathering;
        group.push_back(root);
      }
    }
    std::vector<Tree*> members;
    for (const std::size_t root : group) members.push_back(trees_[root].get());
    std::sort(members.begin(), members.end(), [](const Tree* a, const Tree* b) {
      return std::tuple(!a->is_held(), !a->is_fixed(), a->root()) <
             std::tuple(!b->is_held(), !b->is_fixed(), b->root());
    });
    share_center(members);
    install(std::move(members));
    island(first).audit().inherit(loose_error_);
    schedule(keys_[first]);
  }
  loose_error_ = 0;
  const std::vector<std::size_t> made = std::exchange(loose_, {});
  for (const std::size_t root : made) {
    if (on_new_island && keys_[root] == root && !landed_[root]) on_new_island(*islands_[root].island);
  }
}

/// Trees that are integrated together take the centre of the first.
void World::share_center(const std::vector<Tree*>& trees) const {
  for (Tree* tree : trees) {
    if (&tree->environment() == &trees[0]->environment()) continue;
    if (tree->is_fixed()) {
      throw Error::input("", assembly_.place_of(tree->root()),
                         fmt::format("{} and {} are coupled, and so cannot be fixed about different centres",
                                     assembly_.quoted_name(trees[0]->root()), assembly_.quoted_name(tree->root())));
    }
    tree->switch_center(trees[0]->environment());
  }
}

void World::switch_center(std::size_t body, CelestialBody to) {
  disturb(body);
  const std::vector<Tree*> members = island(body).trees();
  loosen(assembly_.root(body));
  for (Tree* member : members) member->switch_center(environment_.about(to));
}

void World::install(std::vector<Tree*> trees) {
  const std::size_t key = trees[0]->root();
  for (const Tree* member : trees) keys_[member->root()] = key;
  islands_[key].island = std::make_unique<Island>(assembly_, elements_, std::move(trees), now_);
  list_watches(key);
}

void World::regroup(std::size_t body) {
  disturb(body);
  if (!is_flying(body)) return;
  ended_drift_ = worse(ended_drift_, island(body).drift(now_));
  loosen(assembly_.root(body));
  gather();
}

void World::settle(std::size_t body, News& news) {
  disturb(body);
  island(body).settle(news);
  schedule(key_of(body));
}

bool World::land(std::size_t root) {
  const bool coupled = island(root).trees().size() > 1;
  disturb(root);
  const std::vector<std::size_t> watching = islands_[keys_[root]].watches;
  for (const std::size_t index : watching) {
    const std::vector<std::size_t>& bodies = watch(index).signal().bodies;
    const auto has_landed = [&](std::size_t body) { return assembly_.root(body) == root; };
    if (std::any_of(bodies.begin(), bodies.end(), has_landed)) close_watch(index);
  }
  landed_[root] = true;
  set_membership(flying_, root, false);
  if (coupled) {
    loosen(root);
    gather();
  }
  schedule(keys_[root]);
  return coupled;
}

void World::store_islands(Archive& archive) {
  std::vector<std::vector<std::size_t>> groups;
  for (const Entry& entry : islands_) {
    if (!entry.island) continue;
    groups.emplace_back();
    for (const Tree* member : entry.island->trees()) groups.back().push_back(member->root());
  }
  archive(groups);
  for (const std::vector<std::size_t>& group : groups) {
    Archive::require(!group.empty());
    std::vector<Tree*> members;
    for (const std::size_t root : group) {
      Archive::require(root < trees_.size() && !assembly_.parent(root) && !(archive.reading() && trees_[root]));
      if (archive.reading()) trees_[root] = new_tree(root);
      bool landed = landed_[root];
      archive(landed);
      Tree& member = *members.emplace_back(trees_[root].get());
      archive.keyed([&](Fields& field) { member.fields(field, environment_); });
      Archive::require(&member.environment() == &members[0]->environment());
      landed_[root] = landed;
      if (archive.reading()) set_membership(flying_, root, !landed);
    }
    if (archive.reading()) install(std::move(members));
    archive(island(group[0]));
  }
}

void World::fields(Fields& field) {
  field("time", now_);
  Assembly::Saved saved = field.reading() ? Assembly::Saved{} : assembly_.save();
  field("assembly", saved);
  if (field.reading()) {
    for (std::size_t index = 0; index < watches_.size(); ++index) {
      for (const std::size_t body : watch(index).signal().bodies) open_watches_.remove(body, index);
      watches_[index].is_open = watches_[index].is_paused = false;
    }
    paused_.clear();
    flying_.clear();
    way_.reset();
    for (std::size_t root = 0; root < trees_.size(); ++root) {
      islands_[root] = {};
      trees_[root].reset();
      keys_[root] = no_index;
      landed_[root] = false;
    }
    assembly_.restore(saved);
  }
  elements_.each([&](auto& kind) { kind.fields(field); });
  sensors_.fields(field);
  laws_.fields(field);
  field.each("watches", watches_,
             [](Archive& archive, Watched& one) { archive(one.is_open, one.is_paused, one.watch); });
  field.each("centers of watches", watches_, [](Archive& archive, Watched& one) { archive(one.center); });
  for (std::size_t index = 0; index < watches_.size() && field.reading(); ++index) {
    const Watched& one = watches_[index];
    for (const std::size_t body : one.watch.signal().bodies) {
      if (one.is_open) open_watches_.add(body, index);
    }
    if (one.is_paused) paused_.push_back(index);
    passages_.set(index, one.is_open && one.watch.passage() ? one.watch.passage()->time : never);
  }
  field.under("islands", [&](Archive& archive) { store_islands(archive); });
  field("drift", ended_drift_);
  if (field.reading()) expected_changes_.clear();
  field("expected changes", expected_changes_);
  if (!field.reading()) return;
  for (std::size_t body = 0; body < trees_.size(); ++body) {
    Archive::require(assembly_.parent(body) || trees_[body]);
    Archive::require(!islands_[body].island || landed_[body] || !earlier(now_, islands_[body].island->began()));
    schedule(body);
  }
}

}  // namespace berth::detail
