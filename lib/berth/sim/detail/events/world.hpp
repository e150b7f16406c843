// All the trees of a simulation, the islands that they fly in, and the watches on them.
#pragma once

#include <deque>
#include <memory>
#include <vector>

#include <berth/sim/detail/control/laws.hpp>
#include <berth/sim/detail/control/sensors.hpp>
#include <berth/sim/detail/dynamics/island.hpp>
#include <berth/sim/detail/events/timetable.hpp>
#include <berth/sim/detail/events/watch.hpp>
#include <berth/sim/detail/quantities/catalog.hpp>

namespace berth::detail {

/// Each island keeps its own steps, and the last of them covers now(). Anything that changes a tree first cuts its
/// island there, and leaves the others alone. The scenario must outlive it.
class World {
 public:
  /// Checks the scenario, and sets its starting states.
  World(const Scenario& scenario, std::vector<Warning>& warnings);
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  // ---- Reading

  [[nodiscard]] double now() const { return now_; }
  [[nodiscard]] const Scenario& scenario() const { return assembly_.scenario(); }
  [[nodiscard]] Assembly& assembly() { return assembly_; }
  [[nodiscard]] Environment& environment() { return environment_; }
  [[nodiscard]] ElementKinds::Shared& elements() { return elements_; }
  /// Whether a program has given it a force or an atmosphere as a function.
  [[nodiscard]] bool calls_users_functions() const {
    return !elements_.of<ForceModels>().empty() || !elements_.of<PairForceModels>().empty() ||
           environment_.has_atmosphere_model();
  }
  [[nodiscard]] Sensors& sensors() { return sensors_; }
  [[nodiscard]] const Sensors& sensors() const { return sensors_; }
  [[nodiscard]] Laws& laws() { return laws_; }
  [[nodiscard]] const Laws& laws() const { return laws_; }
  [[nodiscard]] const Catalog& catalog() const { return catalog_; }
  /// The roots of the trees that have not landed, in order.
  [[nodiscard]] const std::vector<std::size_t>& flying() const { return flying_; }
  [[nodiscard]] bool is_flying(std::size_t body) const { return !landed_[assembly_.root(body)]; }
  [[nodiscard]] Island& island(std::size_t body) const { return *islands_[key_of(body)].island; }
  /// The view about the centre of a body's tree. It can be asked for in the middle of a step.
  [[nodiscard]] const Environment& environment_of(std::size_t body) const {
    return trees_[assembly_.root(body)]->environment();
  }
  /// A body's tree, showing its state at a time in its last step.
  [[nodiscard]] Tree& tree(std::size_t body, double time) const;
  /// The same, with its accelerations and its ledger.
  [[nodiscard]] Tree& evaluated_tree(std::size_t body, double time) const;
  /// The worst of the islands that have ended, and of the others up to now.
  [[nodiscard]] std::optional<Drift> drift();

  // ---- Time, in world_steps.cpp

  /// Sets out for `target`, or for where an island or a watch needs attention, or for as long as a pause can be put
  /// off. No step is to pass `limit`.
  void set_out(double target, double limit);
  /// Goes all of that way. If it `offers`, it stops for each step that the lanes could take, and must be called again
  /// once they have answered.
  [[nodiscard]] Offer* go_on(bool offers);
  [[nodiscard]] bool is_under_way() const { return way_.has_value(); }
  /// Ends a step of the body's island at this time, so that a change that is likely then wastes no longer one.
  void expect_change(std::size_t body, double time);
  /// Sets the clock back to the last landing, once nothing flies.
  void end_at(double time) { now_ = time; }
  /// When an element next wants to look at the trees, and letting those that do by now.
  [[nodiscard]] double next_review() const;
  void review();
  /// A body of the first island that is due by now.
  [[nodiscard]] std::optional<std::size_t> next_due() const;
  /// Unless this is called, a tree that flies alone may be found to have landed only at the next pause.
  void pause_at_landings();

  // ---- Changing

  /// Ends the step of a body's island now, and gives the body's tree.
  Tree& disturb(std::size_t body);
  /// The same, and makes the island due, for a command or a load that is about to change.
  Tree& touch(std::size_t body);
  /// The same, for a load that changes no trait and no mode. A lone tree then need not be settled.
  void retune(std::size_t body);
  /// As touch(), for a tree that is about to be made anew. The assembly is told of its joints and tanks.
  Tree& prepare(std::size_t body);
  /// Of the assembly as it now is, at rest at the origin.
  [[nodiscard]] std::unique_ptr<Tree> new_tree(std::size_t root);
  /// Puts a tree in the place of any of that root. The old one must have been prepared, and gather() must follow.
  void launch(std::unique_ptr<Tree> tree);
  void retire(std::size_t root);
  /// Ends the island of a body that has been prepared, and keeps its trees as they are.
  void release(std::size_t body) { loosen(assembly_.root(body)); }
  /// Ends the island of a body, and makes its trees count from another centre. gather() must follow.
  void switch_center(std::size_t body, CelestialBody to);
  /// Makes islands of the trees that have none, and of all that they are coupled to.
  void gather();
  /// Makes a body's island anew, since what it is coupled to or what acts on it has changed.
  void regroup(std::size_t body);
  /// Settles the island of a body, which is due and has not landed.
  void settle(std::size_t body, News& news);
  /// Takes the tree that its island has brought to the surface out of flying(). True if it was coupled to others.
  bool land(std::size_t root);
  /// Called with each island that gather() makes.
  std::function<void(Island&)> on_new_island;
  /// Called with an island whose audit has just found its step too long.
  std::function<void(Island&)> on_coarse_step;

  // ---- Watches, in world_watches.cpp

  /// It is closed at first. Gives its index.
  std::size_t add_watch(Watch watch);
  [[nodiscard]] Watch& watch(std::size_t index) { return watches_[index].watch; }
  [[nodiscard]] bool is_open(std::size_t index) const { return watches_[index].is_open; }
  /// It starts at the next resume_watches(), unless one of its bodies has landed.
  void open_watch(std::size_t index);
  void close_watch(std::size_t index);
  /// Call before a sensor of the body has a new reading. It ends no step.
  void pause_sensor_watches(std::size_t body);
  /// Reads the watches whose quantities may have jumped, and follows them again. Call it after any change.
  void resume_watches();
  /// A watch that has a passage by now, and that passage.
  [[nodiscard]] std::optional<std::pair<std::size_t, Watch::Passage>> take_passage();
  [[nodiscard]] bool has_passage() const { return !earlier(now_, passages_.first_time()); }

  void fields(Fields& field);

 private:
  /// It stands at the root of its island's first tree, which is the island's key.
  struct Entry {
    std::unique_ptr<Island> island;
    std::vector<std::size_t> watches;  // Those that are open on it.
  };
  struct Watched {
    Watch watch;
    bool is_open = false, is_paused = false;  // A paused one waits for resume_watches().
    std::optional<CelestialBody> center;      // What its quantity was last about, if that follows its tree's centre.
  };

  /// From one pause to the next.
  struct Way {
    double target = 0, limit = 0;
    int watched_steps = 0;
    double shortest_step = never;  // The least of the quiet islands' longest steps.
  };

  [[nodiscard]] std::size_t key_of(std::size_t body) const { return keys_[assembly_.root(body)]; }
  // These two are in world_start.cpp.
  void start_trees(std::vector<Warning>& warnings);
  void fly_back(Tree& tree, double from, const std::string& place);
  void share_center(const std::vector<Tree*>& trees) const;
  void loosen(std::size_t root);
  void install(std::vector<Tree*> trees);
  void schedule(std::size_t key);
  void heed_islands();
  [[nodiscard]] Offer* step(std::size_t key, double target, bool offers);
  [[nodiscard]] Offer* run_watched_islands(bool offers);
  [[nodiscard]] Offer* find_stride(bool offers);
  [[nodiscard]] Offer* run_quiet_islands(bool offers);

  void list_watches(std::size_t key);
  void pause_watch(std::size_t index);
  [[nodiscard]] Pace pace_of(const Watch& watch, double span) const;
  void follow_watch(std::size_t index);
  void store_islands(Archive& archive);

  Assembly assembly_;
  Environment environment_;
  ElementKinds::Shared elements_;
  Sensors sensors_;
  Laws laws_;
  Catalog catalog_;
  double now_ = 0;

  std::vector<std::unique_ptr<Tree>> trees_;  // By root, as are the next three.
  std::vector<bool> landed_;
  std::vector<std::size_t> keys_;
  std::vector<Entry> islands_;
  std::vector<std::size_t> flying_;
  std::vector<std::size_t> loose_;  // The roots that wait for gather().
  double loose_error_ = 0;          // The most that their islands' step audits had summed.
  std::optional<Drift> ended_drift_;

  // By key. A watched island goes one step at a time and in order of time, since it may bring an event about. A quiet
  // one then catches up in one go.
  Timetable watched_, quiet_, due_;
  std::vector<double> expected_changes_;  // By key, once there is one.
  bool pauses_at_landings_ = false;
  double stride_ = 0;  // How far the quiet islands can go between two pauses.
  std::optional<Way> way_;

  std::deque<Watched> watches_;
  BodyIndex open_watches_;
  std::vector<std::size_t> paused_;
  Timetable passages_;
};

}  // namespace berth::detail
