// One tree between two changes to it. It turns state into frames and loads into accelerations, and knows no force and
// no integrator.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include <berth/environment/detail/environment.hpp>
#include <berth/mechanism/detail/mechanism.hpp>
#include <berth/sim/detail/clock.hpp>
#include <berth/sim/detail/dynamics/site.hpp>
#include <berth/sim/detail/model/assembly.hpp>

namespace berth::detail {

/// A start deeper than this is no place on any planet, so the surface is not watched for.
inline constexpr double deepest_ground = -25e3;

/// A point that does not turn, from which nearby positions and velocities count without losing digits to an orbit.
struct Origin {
  Vector3d position = Vector3d::Zero(), velocity = Vector3d::Zero();

  [[nodiscard]] FrameStated added_to(FrameStated state) const {
    state.position += position;
    state.velocity += velocity;
    return state;
  }
  [[nodiscard]] Totals added_to(Totals totals) const {
    totals.center += position;
    totals.velocity += velocity;
    return totals;
  }
};

/// What acted on a tree at one state, kept only when a column asks. Points count from the anchor.
struct Ledger {
  std::vector<MemberLoad> loads;      ///< By body in place of member, and without gravity.
  std::vector<LocalGravity> gravity;  ///< By link.
  std::array<Wrenchd, 6> totals;      ///< By Source, in inertial axes and about the anchor.
  Vector3d acceleration;              ///< The anchor's.

  [[nodiscard]] Wrenchd& total(Source source) { return totals[static_cast<std::size_t>(source)]; }
};

/// A tree with no moving joint and no equipment is welded. Its mechanism then has one member, the composite with the
/// root's structure axes, so nothing about it costs more for having more bodies. Otherwise each body is a member, and
/// member i + 1 hangs on its parent by connection i.
///
/// It shows one state at a time, which its island sets. "Local" values count from origin(), and all are in inertial
/// axes. It is good until the assembly next edits it.
class Tree {
 public:
  /// At rest at the origin. `by_body` makes each body a member even if it is welded.
  Tree(const Assembly& assembly, std::size_t root, const Environment& environment, double time, bool by_body = false);

  [[nodiscard]] std::size_t root() const { return root_; }
  [[nodiscard]] bool is_welded() const { return !index_; }
  [[nodiscard]] bool is_held() const { return mechanism_.model().held; }
  /// If not, and it is not held, the equation of its anchor is left out.
  [[nodiscard]] bool translates() const { return translates_; }
  /// Whether it stays put about its centre, which therefore cannot change.
  [[nodiscard]] bool is_fixed() const { return is_held() || !translates_; }
  /// The view about its centre, which its inertial states count from.
  [[nodiscard]] const Environment& environment() const { return *environment_; }
  [[nodiscard]] const Mechanism& mechanism() const { return mechanism_; }
  /// For any change, since it drops what was worked out from the state.
  [[nodiscard]] Mechanism& change() {
    known_ = {};
    return mechanism_;
  }
  /// For pushing loads, which changes no state.
  [[nodiscard]] Mechanism& loads() { return mechanism_; }
  /// Unless it is welded.
  [[nodiscard]] const TreeIndex& index() const { return *index_; }
  [[nodiscard]] std::size_t member(std::size_t body) const { return index_ ? index_->member(body) : 0; }
  /// A body's structure frame in that of its member.
  [[nodiscard]] Posed pose_in_member(std::size_t body) const;
  [[nodiscard]] Site site(std::size_t body);
  /// For what is mounted at a position. Where a flexible body's shapes are known there, it moves with them.
  [[nodiscard]] Site site(std::size_t body, const Vector3d& p_S);
  [[nodiscard]] std::size_t node_at(std::size_t body, const Vector3d& p_S) const {
    return index_ && !mechanism_.links().flexures().empty() ? mechanism_.node_at(member(body), p_S) : no_index;
  }

  // ---- Placing

  [[nodiscard]] const Origin& origin() const { return origin_; }
  /// Carries the tree along with its origin.
  void set_origin(const Origin& origin) { origin_ = origin; }
  /// Carries the tree along to another centre.
  void set_environment(const Environment& environment);
  /// Its centre as seen from one of the environment's bodies, and its origin likewise.
  [[nodiscard]] Origin offset_from(std::optional<CelestialBody> center) const;
  [[nodiscard]] Origin origin_about(std::optional<CelestialBody> center) const;
  /// These two leave the tree where it is.
  void switch_center(const Environment& environment);
  void count_from(const Origin& origin);
  /// Moves the whole so that a body's structure frame has this local state.
  void put(std::size_t body, const FrameStated& structure);
  /// The same for the centre of mass, with the root's structure axes and rate.
  void put_center(const FrameStated& center);
  /// Notes where it starts from: its place in the frame that holds it, or else the height of the ground.
  void launch();
  /// Takes away a free tree's velocity or rate, if its root has that motion switched off. launch() does so.
  void stop_what_is_off();
  /// The frame that holds it, in the inertial one.
  [[nodiscard]] FrameStated carrier(double time) const;
  /// Puts a held tree where that frame has carried it.
  void carry();
  /// The height above its centre's ellipsoid at which its flight ends, or minus infinity.
  [[nodiscard]] double ground() const { return ground(environment_->center()); }
  [[nodiscard]] double ground(std::optional<CelestialBody> body) const {
    return body == ground_body_ || std::isinf(ground_) ? ground_ : 0;
  }
  /// The body whose surface its centre of mass is nearest, and its height there. It needs a planet.
  [[nodiscard]] std::pair<CelestialBody, double> nearest_surface();

  // ---- Reading

  /// A body's structure frame, or that frame as one of its nodes carries it.
  [[nodiscard]] FrameStated local_frame(std::size_t body, std::size_t node = no_index) const;
  /// The centre of mass with the root's structure axes and rate. Its velocity is momentum over mass.
  [[nodiscard]] const FrameStated& local_center();
  [[nodiscard]] const Totals& local_totals();
  /// Of a body and all below it, without the energy in springs.
  [[nodiscard]] Totals local_totals(std::size_t top) const;

  [[nodiscard]] FrameStated inertial(FrameStated local) const;
  /// The inertial state of a frame F that is fixed in a body's structure frame S, or on the node at F's origin.
  [[nodiscard]] FrameStated state(std::size_t body, const Posed& X_SF) const;
  [[nodiscard]] FrameStated state(std::size_t body, Frame frame);
  [[nodiscard]] FrameStated center() { return inertial(local_center()); }
  [[nodiscard]] Totals totals();
  [[nodiscard]] BodyMass mass(std::size_t body);
  /// One of a body's three frames, in its structure frame.
  [[nodiscard]] Posed frame_pose(std::size_t body, Frame frame);
  /// With no efforts.
  [[nodiscard]] JointReading joint_state(std::size_t body) const;

  // ---- Reading loads, once its island has evaluated it

  [[nodiscard]] Ledger& ledger() { return ledger_; }
  [[nodiscard]] JointReading joint(std::size_t body);
  [[nodiscard]] Wrenchd attachment_load(std::size_t body);

  /// `views` is the world's environment, which has every centre.
  void fields(Fields& field, Environment& views);

 private:
  struct Subtree {
    BodyMass mass;
    Vector3d momentum;
  };
  struct Known {
    bool center = false, totals = false, subtrees = false;
    const std::vector<Wrenchd>* connection_loads = nullptr;
  };

  [[nodiscard]] FrameStated state(std::size_t body, const Posed& X_SF, std::size_t node) const;
  const Subtree& subtree(std::size_t member);
  const std::vector<Wrenchd>& find_connection_loads();

  const Assembly& assembly_;
  const Environment* environment_;
  std::size_t root_;
  std::optional<TreeIndex> index_;
  Vector3d welded_center_;    // In the root's structure frame.
  double locked_energy_ = 0;  // In the springs of a welded tree's locked joints.
  Mechanism mechanism_;
  Origin origin_;
  Posed X_FB_;  // The base member in the frame that holds it.
  double ground_ = -never;
  std::optional<CelestialBody> ground_body_;  // The others have their ground on the ellipsoid.
  bool translates_;

  Known known_;
  FrameStated center_;
  Totals totals_;
  std::vector<Subtree> subtrees_;
  Ledger ledger_;
  std::vector<MemberLoad> member_loads_;
  std::unique_ptr<Tree> by_body_;  // A welded tree again, for the loads in its welds.
};

}  // namespace berth::detail
