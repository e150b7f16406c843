// A scenario's bodies and how they are joined, without their motion.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <berth/sim/detail/archive.hpp>
#include <berth/sim/detail/fittings.hpp>
#include <berth/sim/growable_mass_tree.hpp>
#include <berth/sim/reports.hpp>
#include <berth/sim/scenario.hpp>

namespace berth::detail {

class Mechanism;
struct Blueprint;

/// The mass tree with names. Bodies go by their index in the scenario, which must outlive this. Whatever takes a
/// `place`, the JSON Pointer of an action, throws an input error there and changes nothing if it cannot be done.
///
/// Joints, propellant and wheels are as they were when take_state() last told of them.
class Assembly {
 public:
  /// How a body hangs on its parent.
  struct Link {
    std::optional<Posed> mated_point;    ///< In the body's structure frame, while two points are mated.
    std::shared_ptr<const Mount> mount;  ///< None for a weld at the body itself.

    void archive(Archive& archive);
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

  [[nodiscard]] std::size_t size() const { return ids_.size(); }
  [[nodiscard]] const BodySpec& spec(std::size_t body) const { return scenario_->bodies[body]; }
  [[nodiscard]] std::string quoted_name(std::size_t body) const;
  [[nodiscard]] std::string place_of(std::size_t body) const;
  [[nodiscard]] std::size_t find(std::string_view name, const std::string& place) const;
  [[nodiscard]] const Posed& point(std::size_t body, const std::string& name, const std::string& place) const;
  [[nodiscard]] std::optional<Vector3d> spot(std::size_t body, const Spot& spot, const std::string& place) const;

  [[nodiscard]] std::optional<std::size_t> parent(std::size_t body) const;
  [[nodiscard]] MassPropertiesd own(std::size_t body) const { return *tree_.properties(ids_[body]); }
  [[nodiscard]] MassPropertiesd composite(std::size_t body) const { return *tree_.composite(ids_[body]); }
  [[nodiscard]] BodyMass mass(std::size_t body) const;
  [[nodiscard]] const Link& link(std::size_t body) const { return links_[body]; }
  [[nodiscard]] std::optional<WorldFrame> held(std::size_t root) const { return held_[root]; }
  /// Remembered between edits, so asking for every body costs linear time.
  [[nodiscard]] const Placement& placement(std::size_t body) const;
  [[nodiscard]] std::size_t root(std::size_t body) const { return placement(body).root; }
  /// A body and all below it, each before its children.
  [[nodiscard]] std::vector<std::size_t> below(std::size_t top) const;
  /// One of a body's three frames, in its structure frame.
  [[nodiscard]] Posed frame(std::size_t body, Frame frame) const;

  /// Without propellant.
  [[nodiscard]] MassPropertiesd dry(std::size_t body) const;
  [[nodiscard]] const Outfit& outfit() const { return outfit_; }
  /// Null for a weld or a root.
  [[nodiscard]] const JointSpec* joint(std::size_t body) const;
  /// The same body, which is refused if it has no joint.
  std::size_t jointed(std::size_t body, const std::string& place) const;
  /// Of any body that has a parent.
  [[nodiscard]] Mount mount(std::size_t body) const;
  /// Whether the tree has a joint that moves, or any equipment.
  [[nodiscard]] bool is_mechanism(std::size_t root) const;
  [[nodiscard]] double spring_energy(std::size_t root) const;
  /// A motion that has not begun begins at `time`.
  [[nodiscard]] Blueprint blueprint(const TreeIndex& tree, double time) const;
  /// A member's present pose in its parent, in a mechanism made from blueprint().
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

  void archive(Archive& archive);

 private:
  void add_bodies();
  void add_equipment();
  void attach_at_start();
  /// Every body, each before its children, which are in their order.
  [[nodiscard]] std::vector<std::size_t> parents_first() const;
  void rebuild(const std::vector<std::size_t>& order, const std::vector<BodyMass>& masses);
  void set_masses(const std::vector<std::pair<std::size_t, BodyMass>>& changes);
  void set_dry(std::size_t body, const MassPropertiesd& properties, const std::string& place);
  void require_sound_mechanism(std::size_t root, const std::string& place) const;
  [[nodiscard]] bool is_below(std::size_t body, std::size_t top) const;
  /// The links above a body that are mounted on it, or on a body below it.
  [[nodiscard]] std::vector<std::pair<std::size_t, Link>> links_through(std::size_t body) const;
  void remount(std::size_t body, const Mount& hung);
  /// Moves a mount on its parent to where the mass tree now has the other side.
  void refit(std::size_t body);
  void replace_joint(std::size_t body, const Mount& hung, const std::string& place, bool must_fly);
  [[nodiscard]] Posed pose_asked(std::size_t body, std::size_t to, const Attach& attach, const std::string& place,
                                 Link& link) const;
  void join(std::size_t child, std::size_t parent, const Posed& X_PC, const Link& link);
  void edit(const Attach& attach, const std::string& place, bool must_fly);
  void edit(const Hold& hold, const std::string& place, bool must_fly);
  void edit(const Detach& detach, const std::string& place, bool must_fly);
  void edit(const Move& move, const std::string& place, bool must_fly);
  void edit(const SetMass& change, const std::string& place, bool must_fly);
  void edit(const DeltaV& change, const std::string& place, bool must_fly) const;
  void edit(const Stop& /*stop*/, const std::string& /*place*/, bool /*must_fly*/) const {}
  void edit(const Lock& lock, const std::string& place, bool must_fly);
  void edit(const Unlock& unlock, const std::string& place, bool must_fly);
  void edit(const Drive& drive, const std::string& place, bool must_fly);
  void edit(const Throttle& throttle, const std::string& place, bool must_fly);
  void edit(const DriveWheel& drive, const std::string& place, bool must_fly);
  void edit(const HoldAttitude& change, const std::string& place, bool must_fly);
  /// Throws for a tree that could not fly, after calling `undo`.
  void keep_if_can_fly(std::initializer_list<std::size_t> roots, const std::string& place,
                       const std::function<void()>& undo);

  const Scenario* scenario_;
  std::unordered_map<std::string_view, std::size_t> by_name_;
  GrowableMassTree<double> tree_;
  std::vector<BodyId> ids_;  // A body's slot in the tree is its index.
  std::vector<Link> links_;
  std::vector<std::optional<WorldFrame>> held_;
  std::vector<std::size_t> held_by_;  // By root: the body that the frame holds.
  Outfit outfit_;
  bool has_mounts_ = false, has_joints_ = false;  // Whether any link has ever had one.

  std::uint64_t edits_ = 1;
  mutable std::vector<Placement> placements_;
  mutable std::vector<std::uint64_t> placed_at_;  // The count of edits for which each placement holds.
  mutable std::vector<std::size_t> path_;
};

}  // namespace berth::detail
