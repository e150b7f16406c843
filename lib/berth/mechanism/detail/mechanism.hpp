// The dynamics of one tree with joints, tanks, thrusters and wheels, between two changes to its structure.
//
// Its place is that of an anchor: its centre of mass, weighted as it was when the mechanism was made, or the base's own
// centre if it is held. Every point and velocity here counts from the anchor and is in inertial axes, unless stated.
//
// The packed state is q = anchor, base attitude (w x y z), joint positions (a quaternion for each ball), and
// v = anchor's velocity, base rate in its body axes, joint rates, wheel speeds.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <berth/mechanism/detail/blueprint.hpp>
#include <berth/mechanism/detail/propulsion.hpp>

namespace berth::detail {

class Mechanism;

/// What acts on a mechanism from outside.
class Outside {
 public:
  struct Field {
    Vector3d gravity = Vector3d::Zero();  ///< At the anchor.
    FrameStated lvlh;                     ///< Read only if Mechanism::needs_lvlh().
    Acceleration<double> held;            ///< Of a held anchor and base, both in inertial axes.
  };

  virtual ~Outside() = default;

  /// May call push() and add_tide(). By default, empty space.
  virtual Field act_on(Mechanism& /*mechanism*/) { return {}; }
};

/// A whole mechanism taken together.
struct Bulk {
  MassPropertiesd mass;
  Vector3d velocity = Vector3d::Zero();       ///< Momentum over mass.
  Vector3d spin_momentum = Vector3d::Zero();  ///< About the centre of mass, with the wheels'.
  double kinetic_energy = 0;                  ///< As seen moving at `velocity`.
};

/// An impulse on a member, in its structure frame and about that frame's origin.
struct Blow {
  std::size_t member = 0;
  Wrenchd impulse;
};

/// A function of the state that is positive until settle() is needed or a latch catches.
struct Margin {
  double value = 1;
  double rate = 0;  ///< Zero if it is not known.
};

/// A hinge or slide that met a stop, and the impulse that it took along its axis.
struct StopHit {
  std::size_t connection = 0;
  double impulse = 0;
};

/// The fastest spring or damper, as the rate in 1/s that a fixed step has to follow.
struct Stiffest {
  std::size_t connection = no_index;
  double rate = 0;
  bool damper = false;
};

struct Wheel {
  std::size_t member = 0, index = 0;  ///< Of its spec in the blueprint.
  Vector3d axis;                      ///< A unit vector on its link.
  Vector3d share = Vector3d::Zero();  ///< Its torque is this, times what the hold law asks of its body, on the link.
  double speed = 0, acceleration = 0;
  double torque = 0;       ///< The command, within the motor's limit.
  bool saturated = false;  ///< Kept at its top speed, against the command.
  double ceiling = 0;      ///< The speed at which to look again.
};

/// Nothing allocates after construction but absorb(), a stop being hit, and the first connection_loads().
class Mechanism {
 public:
  /// The base starts at rest at the origin. The joints' motions must have begun, as by begin_motion().
  Mechanism(Blueprint blueprint, double time);

  // ---- Structure

  /// As it was made, with the commands given since.
  [[nodiscard]] const Blueprint& blueprint() const { return blueprint_; }
  /// The same with the present positions, rates, propellant and wheel speeds.
  [[nodiscard]] Blueprint snapshot() const;
  /// To change an effort, a motion, burns, a wheel's torque or a hold's target. Call enter() and settle() after it.
  Blueprint& commands() { return blueprint_; }
  [[nodiscard]] const Linkage& links() const { return links_; }
  [[nodiscard]] const Seat& seat(std::size_t member) const { return seats_[member]; }
  [[nodiscard]] const Propulsion& propulsion() const { return propulsion_; }
  [[nodiscard]] const std::vector<Wheel>& wheels() const { return wheels_; }

  // ---- State

  [[nodiscard]] std::size_t position_count() const { return position_count_; }
  [[nodiscard]] std::size_t velocity_count() const { return velocity_count_; }
  void unpack(double time, std::span<const double> q, std::span<const double> v);
  void pack(std::span<double> q, std::span<double> v) const;
  /// Moves the whole so that a member's structure frame has this inertial state. The joints stay as they are.
  void put(std::size_t member, const FrameStated& structure);
  void set_time(double time);
  void shift(const Vector3d& position, const Vector3d& velocity);
  /// Turns the whole faster or slower, as one rigid body, so that it has this angular momentum.
  void set_spin_momentum(const Vector3d& momentum);

  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] const Vector3d& anchor() const { return anchor_; }
  [[nodiscard]] const Vector3d& anchor_velocity() const { return anchor_velocity_; }
  /// A member's structure frame.
  [[nodiscard]] FrameStated relative_state(std::size_t member) const;
  [[nodiscard]] std::vector<FrameStated> relative_states() const;
  [[nodiscard]] FrameStated inertial_state(std::size_t member) const;
  /// With its propellant, in its structure frame.
  [[nodiscard]] MassPropertiesd member_mass(std::size_t member) const;
  [[nodiscard]] JointVector joint_position(std::size_t connection) const;
  [[nodiscard]] JointVector joint_rate(std::size_t connection) const;
  [[nodiscard]] Bulk bulk() const;
  /// One member alone, with its wheels.
  [[nodiscard]] Bulk bulk(std::size_t member) const;
  /// The centre of mass and its velocity, with no turn.
  [[nodiscard]] FrameStated center() const;
  [[nodiscard]] double spring_energy() const;
  [[nodiscard]] Vector3d point_on(std::size_t member, const Vector3d& p_S) const;
  [[nodiscard]] Vector3d direction_on(std::size_t member, const Vector3d& v_S) const;

  // ---- Forces

  /// Sets what holds from now to the next edge of a burn, a hold, a profile or a tank, and gives the time of that edge.
  /// One within `slack` of now is passed.
  double enter(double slack);
  /// Finds the accelerations. Throws an Error of kind run if some motion meets no inertia.
  void evaluate(Outside& outside);
  /// The same, for a trial state, which may be wild. It gives the link that evaluate() would have refused.
  [[nodiscard]] std::optional<std::size_t> try_evaluate(Outside& outside);
  [[nodiscard]] std::string describe_bare(std::size_t link) const;
  /// dv/dt, after evaluate().
  void pack_accelerations(std::span<double> slopes) const;

  [[nodiscard]] bool needs_lvlh() const;
  void push(std::size_t member, const Vector3d& force, const Vector3d& point, const Vector3d& torque);
  /// Gravity at link i's centre less that at the anchor, and the gradient there if that is to make a torque.
  void add_tide(std::size_t i, const Vector3d& difference, const std::optional<Matrix3d>& gradient);

  /// Evaluates, and gives for each connection the load of the parent on the child, in J's axes and about its origin.
  [[nodiscard]] const std::vector<Wrenchd>& connection_loads(Outside& outside);
  /// After evaluate(): all the effort in a moving joint, and the part of it that springs and dampers give.
  [[nodiscard]] JointVector joint_effort(std::size_t connection) const;
  [[nodiscard]] JointVector passive_effort(std::size_t connection) const;
  [[nodiscard]] double motor_torque(const Wheel& wheel) const;
  [[nodiscard]] Stiffest stiffest();
  /// Whether nothing of its own now changes its momentum, or its energy either.
  [[nodiscard]] bool keeps_momentum() const;
  [[nodiscard]] bool keeps_energy() const;

  // ---- Impulses and limits

  /// An inelastic impulse through the whole: takes the motion nearest, in kinetic energy, to that which each member's
  /// structure frame had `before`. Prescribed joints keep their rates, and so does the connection `kept`.
  void absorb(const std::vector<FrameStated>& before, const std::optional<Blow>& blow = {},
              std::size_t kept = no_index);

  /// Takes the impacts at stops, then finds which stops and speed limits bear a load. Call it after any change.
  std::vector<StopHit> settle(Outside& outside);
  [[nodiscard]] bool has_limits() const;
  [[nodiscard]] std::size_t margin_count() const { return 3 * guarded_.size() + wheels_.size(); }
  void margins(Outside& outside, std::span<Margin> margins);
  /// Whether a joint has reached its latch, or is running into a stop.
  [[nodiscard]] bool has_impact_due() const;
  /// A connection that has reached its latch, or no_index.
  [[nodiscard]] std::size_t caught_latch() const;

  /// Calls `visit` on each number that neither the blueprint nor the packed state fixes, to save or restore it.
  template <class Visit>
  void each_mode(Visit&& visit);
  /// Whether what each_mode() restored can be used.
  [[nodiscard]] bool has_sound_modes() const;

 private:
  /// What a link has beyond its mass and joint.
  struct LinkRole {
    Stage stage;
    Rotationd unrest;  ///< The inverse of a ball's rest.
    MassPropertiesd dry;
    double weight = 0;  ///< Its share of the anchor, whose point is `weighted_center` on it.
    Vector3d weighted_center = Vector3d::Zero();
    int side = 0;  ///< The stop that it touches: -1, 1, or 0 for none. It rests there if the link is driven.
  };
  struct Holder {
    std::size_t member = 0;
    bool active = false;
  };
  struct Tide {
    Vector3d difference = Vector3d::Zero();
    Matrix3d gradient = Matrix3d::Zero();
  };

  [[nodiscard]] const JointSpec& joint_of(std::size_t link) const {
    return blueprint_.connections[roles_[link].stage.connection].joint;
  }
  [[nodiscard]] const WheelSpec& spec_of(const Wheel& wheel) const {
    return blueprint_.members[wheel.member].equipment.wheels[wheel.index];
  }
  [[nodiscard]] const TankSpec& spec_of(const Tank& tank) const {
    return blueprint_.members[tank.member].equipment.tanks[tank.index];
  }
  [[nodiscard]] const Link& link_of(std::size_t member) const { return links_[seats_[member].link]; }
  template <class Read>
  [[nodiscard]] JointVector gather(std::size_t connection, const JointVector& if_still, Read read) const;

  void add_wheels();
  void add_spin(const Wheel& wheel, Bulk& bulk) const;
  void fill_tanks();
  void place();
  [[nodiscard]] std::optional<std::size_t> solve(const Acceleration<double>& held);
  [[nodiscard]] Vector3d passive(std::size_t i) const;
  void fire_thrusters();
  void hold_attitudes(const FrameStated& lvlh);
  void drive_wheels();
  void find_anchor_acceleration(const Vector3d& gravity);
  [[nodiscard]] Wrenchd unbalanced_load(std::size_t member) const;
  [[nodiscard]] Stiffest stiffest(double JointSpec::*coefficient);

  void solve_impulse(const std::vector<FrameStated>& before, const std::optional<Blow>& blow);
  void take_impulse(const std::vector<FrameStated>& before);
  bool touch_stops();
  std::vector<StopHit> hit_stops(Outside& outside);
  void bear_on_limits(Outside& outside);
  [[nodiscard]] double pressure(std::size_t i) const;
  [[nodiscard]] double pressure(const Wheel& wheel) const;
  [[nodiscard]] Margin latch_margin(std::size_t i) const;

  Blueprint blueprint_;
  Linkage links_;
  std::vector<LinkRole> roles_;
  std::vector<Seat> seats_;
  std::vector<std::size_t> order_;
  std::vector<std::size_t> first_link_;  ///< Of each connection, or no_index if it does not move.
  std::vector<std::size_t> guarded_;     ///< The links with a stop, a latch, or a ball's spring.
  Propulsion propulsion_;
  std::vector<Wheel> wheels_;
  std::vector<Holder> holders_;
  std::size_t position_count_ = 7, velocity_count_ = 6;
  double first_mass_ = 0;
  bool burnt_ = false;  ///< The anchor is no longer the centre of mass.

  double time_ = 0;
  Vector3d anchor_ = Vector3d::Zero(), anchor_velocity_ = Vector3d::Zero();
  Vector3d anchor_acceleration_ = Vector3d::Zero(), total_force_ = Vector3d::Zero();
  // These two are empty except within connection_loads(). Each member's load is about its link's origin.
  std::vector<Wrenchd> member_loads_;
  std::vector<Tide> tides_;
  std::vector<Wrenchd> connection_loads_;
};

template <class Visit>
void Mechanism::each_mode(Visit&& visit) {
  for (Tank& tank : propulsion_.tanks) visit(tank.mass, tank.since, tank.flow, tank.row, tank.floor);
  for (Thruster& thruster : propulsion_.thrusters) visit(thruster.force, thruster.flow);
  for (Wheel& wheel : wheels_) visit(wheel.saturated, wheel.ceiling);
  for (Holder& holder : holders_) visit(holder.active);
  for (const std::size_t i : guarded_) visit(roles_[i].side, links_[i].driven);
  visit(burnt_);
}

}  // namespace berth::detail
