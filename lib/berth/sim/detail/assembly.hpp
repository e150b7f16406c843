// A scenario's bodies and how they are joined, without their motion.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <berth/sim/detail/archive.hpp>
#include <berth/sim/growable_mass_tree.hpp>
#include <berth/sim/reports.hpp>
#include <berth/sim/scenario.hpp>

namespace berth::detail {

/// The mass tree with names. Bodies go by their index in the scenario, which must outlive this. Whatever takes a
/// `place`, the JSON Pointer of an action, throws an input error there and changes nothing if it cannot be done.
class Assembly {
 public:
  /// How a body hangs on its parent.
  struct Link {
    std::optional<Posed> mated_point;  ///< In the body's structure frame, while two points are mated.

    void archive(Archive& archive) { archive(mated_point); }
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
  void attach_at_start();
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
  /// Throws for a tree that could not fly, after calling `undo`.
  template <class Undo>
  void keep_if_can_fly(std::initializer_list<std::size_t> roots, const std::string& place, Undo undo);

  const Scenario* scenario_;
  std::unordered_map<std::string_view, std::size_t> by_name_;
  GrowableMassTree<double> tree_;
  std::vector<BodyId> ids_;  // A body's slot in the tree is its index.
  std::vector<Link> links_;
  std::vector<std::optional<WorldFrame>> held_;

  std::uint64_t edits_ = 1;
  mutable std::vector<Placement> placements_;
  mutable std::vector<std::uint64_t> placed_at_;  // The count of edits for which each placement holds.
  mutable std::vector<std::size_t> path_;
};

}  // namespace berth::detail
