// A scenario's bodies and how they are joined, without their motion.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <berth/sim/detail/model/equipment.hpp>
#include <berth/sim/detail/model/mass_forest.hpp>
#include <berth/sim/detail/snapshot/archive.hpp>
#include <berth/sim/reports.hpp>
#include <berth/sim/scenario.hpp>

namespace berth::detail {

class Mechanism;
struct MultibodyModel;

/// The mass tree with names. Bodies go by their index in the scenario, which must outlive this. Whatever takes a
/// `place`, the JSON Pointer of an action, throws an input error there and changes nothing if it cannot be done.
///
/// It holds no motion. Joints, propellant and wheels are as they were at the last action on their tree, when
/// take_state() told of them so that the tree could be made anew.
class Assembly {
 public:
  /// How a body hangs on its parent.
  struct Link {
    std::optional<Posed> mated_point;    ///< In the body's structure frame, while two points are mated.
    std::shared_ptr<const Mount> mount;  ///< None for a weld at the body itself.

    void fields(Fields& field);
  };

  /// What a snapshot has of it.
  struct Saved {
    struct Body {
      MassForest::Entry entry;
      Link link;
      std::optional<WorldFrame> held;
      std::size_t held_by = 0;

      void fields(Fields& field);
    };

    std::vector<Body> bodies;  ///< Each after its parent.
    std::vector<EquipmentTable::Saved> equipment;

    void fields(Fields& field);
  };

  /// A body's structure frame in that of its root.
  struct Placement {
    std::size_t root = 0;
    Posed X_RS;
  };

  /// An attach or a detach: the link between `child` and the tree of `root`.
  struct Junction {
    std::size_t root = 0;
    std::size_t child = 0;
    std::size_t parent = 0;
    Posed X_PC, X_RC;  ///< The child's structure frame in those of its parent and of the root.
    Link link;
  };

  /// Makes the starting attachments, in time linear in the bodies.
  explicit Assembly(const Scenario& scenario);

  [[nodiscard]] std::size_t size() const { return links_.size(); }
  [[nodiscard]] const BodySpec& spec(std::size_t body) const { return scenario_->bodies[body]; }
  [[nodiscard]] std::string quoted_name(std::size_t body) const;
  [[nodiscard]] std::string place_of(std::size_t body) const;
  /// These two refuse a name at `place` followed by `key`, which are joined only then.
  [[nodiscard]] std::size_t find(std::string_view name, const std::string& place, const char* key = "") const;
  [[nodiscard]] const Posed& point(std::size_t body, const std::string& name, const std::string& place,
                                   const char* key = "") const;
  [[nodiscard]] std::optional<Vector3d> spot(std::size_t body, const Spot& spot, const std::string& place) const;
  /// A position has the structure's axes.
  [[nodiscard]] std::optional<Posed> spot_frame(std::size_t body, const Spot& spot, const std::string& place) const;
  /// Its index in the scenario.
  [[nodiscard]] std::size_t find_connector(std::string_view name, const std::string& place) const;

  [[nodiscard]] const Scenario& scenario() const { return *scenario_; }
  [[nodiscard]] std::optional<std::size_t> parent(std::size_t body) const { return forest_.parent(body); }
  [[nodiscard]] MassPropertiesd own(std::size_t body) const { return forest_.own(body); }
  [[nodiscard]] MassPropertiesd composite(std::size_t body) const { return forest_.composite(body); }
  [[nodiscard]] BodyMass mass(std::size_t body) const;
  [[nodiscard]] const Link& link(std::size_t body) const { return links_[body]; }
  [[nodiscard]] std::optional<WorldFrame> held(std::size_t root) const { return held_[root]; }
  /// The body that the frame holds, or else the root itself.
  [[nodiscard]] std::size_t base(std::size_t root) const { return held_[root] ? held_by_[root] : root; }
  /// Remembered between edits, so asking for every body costs linear time.
  [[nodiscard]] const Placement& placement(std::size_t body) const {
    return placed_at_[body] == edits_ ? placements_[body] : find_placement(body);
  }
  [[nodiscard]] std::size_t root(std::size_t body) const { return placement(body).root; }
  /// A body and all below it, each before its children.
  [[nodiscard]] std::vector<std::size_t> below(std::size_t top) const { return forest_.below(top); }
  [[nodiscard]] std::size_t count_below(std::size_t top) const { return forest_.count_below(top); }
  /// One of a body's three frames, in its structure frame.
  [[nodiscard]] Posed frame(std::size_t body, Frame frame) const;

  /// Without propellant.
  [[nodiscard]] MassPropertiesd dry(std::size_t body) const;
  [[nodiscard]] const EquipmentTable& equipment() const { return equipment_; }
  /// The points at which a flexible body's shapes are known.
  [[nodiscard]] std::span<const Node> nodes(std::size_t body) const;
  /// How one of them has moved all that it carries, in the structure frame. With no_index, not at all.
  [[nodiscard]] Posed bend(std::size_t body, std::size_t node) const;
  /// Null for a weld or a root.
  [[nodiscard]] const JointSpec* joint(std::size_t body) const;
  /// The same body, which is refused if it has no joint.
  std::size_t jointed(std::size_t body, const std::string& place) const;
  /// The body whose joint that of `body` mimics, through any chain, and their ratio. Or else itself.
  [[nodiscard]] std::pair<std::size_t, double> leader(std::size_t body) const;
  /// Of any body that has a parent.
  [[nodiscard]] Mount mount(std::size_t body) const;
  /// Whether the tree has a joint that moves, or any equipment.
  [[nodiscard]] bool is_mechanism(std::size_t root) const;
  [[nodiscard]] double spring_energy(std::size_t root) const;
  /// A motion that has not begun begins at `time`.
  [[nodiscard]] MultibodyModel model(const TreeIndex& tree, double time) const;
  /// A member's present pose in its parent, in a mechanism made from model().
  [[nodiscard]] Posed pose_in(const Mechanism& mechanism, const TreeIndex& tree, std::size_t member) const;
  void take_state(const Mechanism& mechanism, const TreeIndex& tree);
  /// Locks a joint exactly on its latch.
  void catch_latch(std::size_t body);
  void set_effort(std::size_t body, const JointVector& effort);

  /// What an attach would join, or a detach cut. A detach that releases a held tree cuts nothing.
  [[nodiscard]] Junction plan(const Attach& attach, const std::string& place) const;
  [[nodiscard]] std::optional<Junction> plan(const Detach& detach, const std::string& place) const;
  /// The separation impulse on the child, in its structure frame. Call it before the cut.
  [[nodiscard]] Wrenchd impulse(const Detach& detach, const Junction& cut, const std::string& place) const;

  /// Does an action's part in the tree. If `must_fly`, it refuses to leave a tree that could not.
  void apply(const Action& action, const std::string& place, bool must_fly);
  void require_can_fly(std::size_t root, const std::string& place) const;

  [[nodiscard]] Saved save() const;
  void restore(const Saved& saved);

 private:
  [[nodiscard]] const Placement& find_placement(std::size_t body) const;
  void add_bodies();
  void add_connector_names();
  void add_equipment();
  void attach_at_start();
  /// As the scenario gives it, with a mimicking joint put where its leader is.
  [[nodiscard]] Attach attach_given(std::size_t body) const;
  /// Trees with no marks have neither joints nor equipment.
  [[nodiscard]] bool is_fitted(std::size_t body) const {
    return joint(body) != nullptr || equipment_.of(body) != nullptr;
  }
  void set_masses(const std::vector<std::pair<std::size_t, BodyMass>>& changes);
  void set_dry(std::size_t body, const MassPropertiesd& properties, const std::string& place);
  void require_sound_mechanism(std::size_t root, const std::string& place) const;
  [[nodiscard]] bool is_below(std::size_t body, std::size_t top) const;
  /// The links above a body that are mounted on it, or on a body below it.
  [[nodiscard]] std::vector<std::pair<std::size_t, Link>> links_through(std::size_t body) const;
  void remount(std::size_t body, const Mount& hung);
  /// Moves a mount on its parent to where the mass tree now has the other side.
  void refit(std::size_t body);
  /// A mount's two frames as its nodes now carry them.
  [[nodiscard]] Mount bent(Mount hung, std::size_t parent) const;
  void replace_joint(std::size_t body, const Mount& hung, const std::string& place, bool must_fly);
  [[nodiscard]] Posed pose_asked(std::size_t body, std::size_t to, const Attach& attach, const std::string& place,
                                 Link& link, bool has_parent) const;
  void join(std::size_t child, std::size_t parent, const Posed& X_PC, const Link& link);
  /// Refuses a tree that is held, of which `what` "cannot change".
  void require_free(std::size_t body, const std::string& place, std::string_view what) const;
  /// The same, and one whose translation is off.
  void require_translation(std::size_t body, const std::string& place, std::string_view what) const;
  void burn_propellant(const DeltaV& change, std::size_t body, const std::string& place, bool must_fly);
  void edit(const Attach& attach, const std::string& place, bool must_fly);
  void edit(const Hold& hold, const std::string& place, bool must_fly);
  void edit(const Detach& detach, const std::string& place, bool must_fly);
  void edit(const Move& move, const std::string& place, bool must_fly);
  void edit(const SetMass& change, const std::string& place, bool must_fly);
  void edit(const DeltaV& change, const std::string& place, bool must_fly);
  void edit(const SwitchCenter& change, const std::string& place, bool must_fly) const;
  void edit(const SetState& change, const std::string& place, bool must_fly) const;
  void edit(const Stop& /*stop*/, const std::string& /*place*/, bool /*must_fly*/) const {}
  void edit(const Record& /*record*/, const std::string& /*place*/, bool /*must_fly*/) const {}
  void edit(const Cut& /*cut*/, const std::string& /*place*/, bool /*must_fly*/) const {}
  void edit(const Lock& lock, const std::string& place, bool must_fly);
  void edit(const Unlock& unlock, const std::string& place, bool must_fly);
  void edit(const Drive& drive, const std::string& place, bool must_fly);
  void edit(const Throttle& throttle, const std::string& place, bool must_fly);
  void edit(const Gimbal& gimbal, const std::string& place, bool must_fly);
  void edit(const DriveWheel& drive, const std::string& place, bool must_fly);
  void edit(const HoldAttitude& change, const std::string& place, bool must_fly);
  void edit(const DriveTorquer& /*drive*/, const std::string& /*place*/, bool /*must_fly*/) const {}
  void edit(const FireJets& /*fire*/, const std::string& /*place*/, bool /*must_fly*/) const {}
  void edit(const SwitchLaw& /*change*/, const std::string& /*place*/, bool /*must_fly*/) const {}
  /// Throws for a tree that could not fly, after calling `undo`.
  void keep_if_can_fly(std::initializer_list<std::size_t> roots, const std::string& place,
                       const std::function<void()>& undo);

  const Scenario* scenario_;
  std::unordered_map<std::string_view, std::size_t> by_name_, connectors_by_name_;
  MassForest forest_;
  std::vector<Link> links_;
  std::vector<std::optional<WorldFrame>> held_;
  std::vector<std::size_t> held_by_;  // By root: the body that the frame holds.
  EquipmentTable equipment_;
  bool has_mounts_ = false;  // Whether any link has ever had one.

  std::uint64_t edits_ = 1;
  mutable std::vector<Placement> placements_;
  mutable std::vector<std::uint64_t> placed_at_;  // The count of edits for which each placement holds.
  mutable std::vector<std::size_t> path_;
};

}  // namespace berth::detail
