// The dynamics of one tree with joints, tanks, thrusters and wheels, between two changes to its structure.
//
// Its place is that of an anchor: its centre of mass, weighted as it was when the mechanism was made, or the base's own
// centre if it is held. Every point and velocity here counts from the anchor and is in inertial axes, unless stated.
// The anchor itself counts from whatever origin its owner chooses, and accelerations from free fall at that origin.
//
// The packed state leaves out the anchor. It is q = base attitude (w x y z), joint positions (a quaternion for each
// ball), modes' positions, and v = base rate in its body axes, joint rates, modes' rates, wheel speeds, gimbal angles.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <berth/mechanism/detail/hold_law.hpp>
#include <berth/mechanism/detail/jointed_tree.hpp>
#include <berth/mechanism/detail/multibody_model.hpp>
#include <berth/mechanism/detail/propulsion.hpp>
#include <berth/mechanism/detail/slosh.hpp>
#include <berth/support/detail/reading.hpp>

namespace berth::detail {

/// A whole mechanism taken together.
struct Bulk {
  MassPropertiesd mass;
  Vector3d velocity = Vector3d::Zero();        ///< Momentum over mass.
  Vector3d spin_momentum = Vector3d::Zero();   ///< About the centre of mass, with the wheels'.
  double kinetic_energy = 0;                   ///< As seen moving at `velocity`.
  double strain_energy = 0, modal_energy = 0;  ///< As in Totals.
};

/// A load or an impulse on a member, in inertial axes.
struct MemberLoad {
  std::size_t member = 0;
  Vector3d force = Vector3d::Zero(), point = Vector3d::Zero(), torque = Vector3d::Zero();
  std::size_t node = no_index;  ///< That it acts through, if it bends the member.
};

/// How some of a member's mass moved just before an impulse.
struct MemberMotion {
  std::size_t member = 0;
  MassPropertiesd mass;                  ///< In the member's structure frame.
  Vector3d velocity = Vector3d::Zero();  ///< Of that frame's origin.
  Vector3d rate = Vector3d::Zero();      ///< In that frame's axes.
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
  std::size_t member = no_index;  ///< In place of the connection, if it is a mode.
};

struct Wheel {
  std::size_t member = 0, index = 0;  ///< Of its spec in the model.
  Vector3d axis;                      ///< A unit vector on its link.
  Vector3d share = Vector3d::Zero();  ///< Its torque is this, times what the hold law asks of its body, on the link.
  double speed = 0, acceleration = 0;
  double torque = 0;       ///< The command, within the motor's limits.
  bool saturated = false;  ///< Kept at its top speed, against the command.
  bool overspeed = false;  ///< Thrown past that speed by an impulse, so the motor brakes it.
  double ceiling = 0;      ///< The speed at which to look again.
};

/// Nothing allocates after construction but absorb(), a stop being hit, and the first connection_loads().
class Mechanism {
 public:
  /// The base starts at rest at the origin. The joints' motions must have begun, as by begin_motion().
  Mechanism(MultibodyModel model, double time);

  // ---- Structure

  /// As it was made, with the commands given since.
  [[nodiscard]] const MultibodyModel& model() const { return model_; }
  /// The same with the present positions, rates, propellant and wheel speeds.
  [[nodiscard]] MultibodyModel present_model() const;
  /// To change an effort, a motion, burns, a wheel's torque or a hold's target. Call enter() and share_loads() after
  /// it.
  MultibodyModel& commands() { return model_; }
  [[nodiscard]] const Linkage& links() const { return links_; }
  [[nodiscard]] const Seat& seat(std::size_t member) const { return seats_[member]; }
  [[nodiscard]] const JointPart& part_of(std::size_t link) const { return roles_[link].part; }
  [[nodiscard]] Seat seat(std::size_t member, std::size_t node) const {
    return seat_at(seats_[member], model_.members[member], node);
  }
  /// The node of a flexible member that lies at a position, or no_index.
  [[nodiscard]] std::size_t node_at(std::size_t member, const Vector3d& p_S) const;
  [[nodiscard]] const Propulsion& propulsion() const { return propulsion_; }
  [[nodiscard]] Propulsion& propulsion() { return propulsion_; }
  [[nodiscard]] const ThrusterSpec& spec_of(const Thruster& thruster) const {
    return model_.members[thruster.member].equipment.thrusters[thruster.index];
  }
  [[nodiscard]] Firing firing(const Thruster& thruster) const {
    return propulsion_.firing(thruster, spec_of(thruster), time_);
  }
  [[nodiscard]] const std::vector<SloshingTank>& sloshing() const { return sloshing_; }
  [[nodiscard]] std::span<const Flexure::Mode> modes_of(const SloshingTank& liquid) const;
  [[nodiscard]] const std::vector<Wheel>& wheels() const { return wheels_; }

  // ---- State

  [[nodiscard]] std::size_t position_count() const { return position_count_; }
  [[nodiscard]] std::size_t velocity_count() const { return velocity_count_; }
  void unpack(double time, const double* q, const double* v);
  void pack(double* q, double* v) const;
  /// Moves the whole so that a member's structure frame has this state, from the origin. The joints stay as they are.
  void put(std::size_t member, const FrameStated& structure);
  void set_time(double time);
  void set_anchor(const Vector3d& position, const Vector3d& velocity) {
    anchor_ = position;
    anchor_velocity_ = velocity;
  }
  void shift(const Vector3d& position, const Vector3d& velocity) {
    set_anchor(anchor_ + position, anchor_velocity_ + velocity);
  }
  /// Turns the whole faster or slower, as one rigid body, so that it has this angular momentum.
  void set_spin_momentum(const Vector3d& momentum);

  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] const Vector3d& anchor() const { return anchor_; }
  [[nodiscard]] const Vector3d& anchor_velocity() const { return anchor_velocity_; }
  /// A member's structure frame.
  [[nodiscard]] FrameStated relative_state(std::size_t member) const;
  /// The same, as one of its nodes carries it.
  [[nodiscard]] FrameStated relative_state(std::size_t member, std::size_t node) const;
  /// With its propellant, in its structure frame: as if it were rigid, and as its modes now deform it.
  [[nodiscard]] MassPropertiesd mass_at_rest(std::size_t member) const;
  [[nodiscard]] MassPropertiesd member_mass(std::size_t member) const;
  /// What the rates of its modes add to a member's momentum.
  [[nodiscard]] Vector3d modal_momentum(std::size_t member) const;
  [[nodiscard]] JointVector joint_position(std::size_t connection) const;
  [[nodiscard]] JointVector joint_rate(std::size_t connection) const;
  [[nodiscard]] Bulk bulk() const;
  /// One member alone, with its wheels.
  [[nodiscard]] Bulk bulk(std::size_t member) const;
  /// The centre of mass and its velocity, with no turn.
  [[nodiscard]] FrameStated center() const;
  [[nodiscard]] double spring_energy() const;
  [[nodiscard]] Vector3d point_on(std::size_t member, const Vector3d& p_S) const {
    return point_on(seats_[member], p_S);
  }
  [[nodiscard]] Vector3d direction_on(std::size_t member, const Vector3d& v_S) const {
    return direction_on(seats_[member], v_S);
  }
  [[nodiscard]] Vector3d point_on(const Seat& seat, const Vector3d& p_S) const;
  [[nodiscard]] Vector3d direction_on(const Seat& seat, const Vector3d& v_S) const;

  // ---- Forces

  /// Sets what holds from now to the next edge of a burn, a hold, a profile or a tank, and gives the time of that edge.
  /// One within `slack` of now is passed.
  double enter(double slack);

  /// Loads from outside are kept until they are cleared, so that one state can be evaluated again and again.
  void clear_loads();
  void push(std::size_t link, const Vector3d& force, const Vector3d& point, const Vector3d& torque) {
    add_load(outside_loads_[link], links_[link], force, point, torque);
  }
  /// Tells of the gravity whose load on a link is pushed, since masses that move within the link feel it too.
  void note_gravity(std::size_t link, const Vector3d& difference, const Matrix3d* gradient) {
    if (gravity_.empty()) return;
    gravity_[link].difference += difference;
    if (gradient != nullptr) gravity_[link].gradient += *gradient;
  }
  /// That of a held anchor and base, both in inertial axes.
  void set_held_acceleration(const Acceleration<double>& acceleration) { held_acceleration_ = acceleration; }
  [[nodiscard]] bool needs_lvlh() const;
  void set_lvlh(const FrameStated& lvlh) { lvlh_ = lvlh; }
  /// The present target of a member's hold that has a `point`.
  void set_aim(std::size_t member, const HoldTarget& target);

  /// Finds the accelerations. Throws an Error of kind run if some motion meets no inertia.
  void evaluate();
  /// The same, for a trial state, which may be wild. It gives the link that evaluate() would have refused.
  [[nodiscard]] std::optional<std::size_t> try_evaluate();
  [[nodiscard]] std::string describe_singular(std::size_t link) const;
  /// After evaluate(), as are the next three.
  [[nodiscard]] const Vector3d& anchor_acceleration() const { return anchor_acceleration_; }
  /// dv/dt.
  void pack_accelerations(double* slopes) const;
  /// All the effort in a moving joint.
  [[nodiscard]] JointVector joint_effort(std::size_t connection) const;
  [[nodiscard]] double motor_torque(const Wheel& wheel) const;
  /// The part of a joint's effort that its spring and damper give.
  [[nodiscard]] JointVector passive_effort(std::size_t connection) const;

  /// Evaluates under these loads from outside, in place of those that were pushed. Gives for each connection the load
  /// of the parent on the child, in J's axes and about its origin, and last what holds the base, in the first
  /// member's structure frame.
  [[nodiscard]] const std::vector<Wrenchd>& connection_loads(std::span<const MemberLoad> loads,
                                                             std::span<const LocalGravity> gravity_by_link);
  [[nodiscard]] Stiffest stiffest();
  /// The fastest pole of an attitude hold that acts now or later, or zero.
  [[nodiscard]] double fastest_hold() const;
  /// Twice the kinetic energy that the pushed loads would give it from rest, were they impulses.
  [[nodiscard]] double mobility();
  /// While this is set, no attitude hold asks for any torque.
  void suspend_holds(bool suspended) { holds_suspended_ = suspended; }
  /// Whether a thruster fires or an attitude hold acts.
  [[nodiscard]] bool is_steered() const;
  /// Whether nothing of its own now changes its momentum, or its energy either.
  [[nodiscard]] bool keeps_momentum() const;
  [[nodiscard]] bool keeps_energy() const;

  /// Gives its equations as they now stand, or else says that there is more to them than a JointedTree has.
  [[nodiscard]] bool describe(JointedTree<double>& tree);

  // ---- Impulses and limits

  /// An inelastic impulse through the whole: takes the motion nearest, in kinetic energy, to that which all of its mass
  /// had `before`. Prescribed joints keep their rates, and so does the connection `kept`.
  void absorb(const std::vector<MemberMotion>& before, const std::optional<MemberLoad>& impulse = {},
              std::size_t kept = no_index);

  /// Whether any joint or wheel has a limit, friction or a latch, or a tank sloshes. If not, the rest of these do
  /// nothing.
  [[nodiscard]] bool has_limits() const;
  /// Takes the impacts at stops. The loads from outside must be pushed before this, and again after it.
  std::vector<StopHit> hit_stops();
  /// Finds which stops, sticking joints and speed limits bear a load, all together. Call it after any change.
  void share_loads();
  /// A prescribed joint that has come to need more than its limit of effort or of rate, or no_index. Each comes once.
  [[nodiscard]] std::size_t take_overdriven();
  /// After share_loads(): a tank whose liquid has left the range of its model, and how. Each comes once.
  [[nodiscard]] std::pair<const SloshingTank*, SloshFault> take_slosh_fault();

  /// Margins are positive until hit_stops() and share_loads() are needed or a latch catches.
  [[nodiscard]] std::size_t margin_count() const;
  /// Whether margins() needs evaluate() first.
  [[nodiscard]] bool margins_need_forces() const;
  void margins(Reading* margins) const;
  /// Whether a joint has reached its latch, or is running into a stop.
  [[nodiscard]] bool has_impact_due() const;
  /// A connection that has reached its latch, or no_index.
  [[nodiscard]] std::size_t caught_latch() const;

  /// Saves or restores, by `field(key, values...)`, each number that neither the model nor the packed state fixes.
  template <class Field>
  void modes(Field&& field);
  /// Whether what modes() restored can be used.
  [[nodiscard]] bool has_sound_modes() const;

 private:
  static const JointSpec weld;

  /// What a link has beyond its mass and joint.
  struct LinkRole {
    JointPart part;
    Rotationd unrest;  ///< The inverse of a ball's rest.
    MassPropertiesd dry;
    double weight = 0;  ///< Its share of the anchor, whose point is `weighted_center` on it.
    Vector3d weighted_center = Vector3d::Zero();

    // Of a hinge or slide. The stops and the friction of a joint that mimics another count as the other's.
    double lower = -std::numeric_limits<double>::infinity(), upper = std::numeric_limits<double>::infinity();
    double friction = 0;
    double gear_effort = 0;  ///< What the gears of mimicking joints put on it.
    int side = 0;            ///< The stop that it touches: -1, 1, or 0 for none.
    /// Its effort is a step function of its rate. In the bands 0 and +-2 it is held at rest or at its top rate, by
    /// whatever effort lies between those of the odd bands on either side.
    int band = 1;
    std::optional<int> edge;  ///< The even band that its rate is on, while share_loads() runs.
    bool overdriven = false;
  };
  struct Holder {
    std::size_t member = 0;
    bool active = false;
    HoldTarget aimed;
  };
  /// The follower's rate is `ratio` times the leader's. A leader that is locked has no link.
  struct Gear {
    std::size_t follower = 0, leader = no_index;
    double ratio = 1;
  };

  /// A link that modes move has a weld, and no state.
  [[nodiscard]] const JointSpec& joint_of(std::size_t link) const {
    const std::size_t connection = roles_[link].part.connection;
    return connection != no_index ? model_.connections[connection].joint : weld;
  }
  [[nodiscard]] const WheelSpec& spec_of(const Wheel& wheel) const {
    return model_.members[wheel.member].equipment.wheels[wheel.index];
  }
  [[nodiscard]] const TankSpec& spec_of(const Tank& tank) const {
    return model_.members[tank.member].equipment.tanks[tank.index];
  }
  [[nodiscard]] const Link& link_of(std::size_t member) const { return links_[seats_[member].link]; }
  template <class Read>
  [[nodiscard]] JointVector gather(std::size_t connection, const JointVector& if_still, Read read) const;

  void add_wheels();
  void add_spin(const Wheel& wheel, Bulk& bulk) const;
  void fill_tanks();
  void place();
  [[nodiscard]] FrameStated state_of(const Seat& seat) const;

  void deflect();
  void add_modes(const Flexure& flexure, Bulk& bulk) const;
  /// Their shares in the anchor, and in its acceleration.
  void weigh_modes(Vector3d& position, Vector3d& velocity) const;
  [[nodiscard]] Vector3d weighed_modal_acceleration() const;

  void add_sloshing_tanks();
  void shape_slosh();
  void tune_slosh(bool to_acceleration);
  [[nodiscard]] std::optional<std::size_t> solve_with_slosh();
  [[nodiscard]] Reading slosh_margin(const SloshingTank& liquid, SloshFault fault) const;
  void still_empty_tanks();

  void load_links();
  void push_member(std::size_t member, const Vector3d& force, const Vector3d& point, const Vector3d& torque,
                   std::size_t node = no_index);
  [[nodiscard]] JointSpring<double> spring_of(std::size_t i) const;
  [[nodiscard]] Vector3d passive(std::size_t i) const { return spring_of(i).effort(links_[i]); }
  /// Of the motor and of friction, in a joint that is not driven.
  [[nodiscard]] Vector3d active(std::size_t i) const;
  [[nodiscard]] Nozzle nozzle_of(const Thruster& thruster) const;
  /// Pushes on the tank, and gives the force on the nozzle.
  Vector3d draw_propellant(const Tank& tank, double flow, const Vector3d& exit_velocity);
  void command_gimbals();
  /// Aims the gimbals so that all the thrust makes this torque about the centre of mass, as nearly as it can.
  void steer_gimbals(const Vector3d& torque);
  void fire_thrusters();
  void hold_attitudes();
  void drive_wheels();
  void find_anchor_acceleration();
  [[nodiscard]] Wrenchd unbalanced_load(std::size_t member, const LocalGravity& gravity) const;
  [[nodiscard]] Stiffest stiffest(double JointSpec::*coefficient, double Flexure::Mode::*modal);

  void add_gears();
  [[nodiscard]] std::optional<std::size_t> solve_links(const Acceleration<double>& held);
  /// `load` begins the links' problem and gives every effort. With gears it is called twice.
  template <class Load>
  [[nodiscard]] std::optional<std::size_t> solve(const Acceleration<double>& held, Load load);
  void find_gear_efforts();
  void require_solved(std::optional<std::size_t> singular) const;

  [[nodiscard]] std::vector<MemberMotion> present_motion() const;
  void solve_impulse(const std::vector<MemberMotion>& before, const std::optional<MemberLoad>& impulse);
  void take_impulse(const std::vector<MemberMotion>& before);
  bool touch_stops();

  void guard_joints();
  [[nodiscard]] double band_effort(std::size_t i, int band) const;
  [[nodiscard]] bool is_held(std::size_t i) const { return roles_[i].band % 2 == 0; }
  void set_band(std::size_t i, int band);
  void find_bands();
  [[nodiscard]] Reading holding_margin(std::size_t i, int towards) const;
  [[nodiscard]] int right_band(std::size_t i) const;
  [[nodiscard]] double pressure(const Wheel& wheel) const;
  [[nodiscard]] double latch_margin(std::size_t i) const;
  [[nodiscard]] double drive_margin(std::size_t i) const;
  void joint_margins(std::size_t i, Reading* margins) const;

  MultibodyModel model_;
  Linkage links_;
  std::vector<LinkRole> roles_;
  std::vector<Seat> seats_;
  std::vector<std::size_t> order_;
  std::vector<std::size_t> first_link_;  ///< Of each connection, or no_index if it does not move.
  std::vector<std::size_t> guarded_;     ///< The links with a limit, friction, a latch, or a ball's spring.
  Propulsion propulsion_;
  std::vector<SloshingTank> sloshing_;
  std::vector<Wheel> wheels_;
  std::vector<Holder> holders_;
  std::vector<Gear> gears_;
  std::size_t position_count_ = 4, velocity_count_ = 3;
  double first_mass_ = 0;
  std::optional<Matrix3d> rigid_inverse_;  ///< Of its inertia, if it is one free rigid body and no more.
  bool burnt_ = false;                     ///< The anchor is no longer the centre of mass.
  bool holds_suspended_ = false;

  double time_ = 0;
  Vector3d anchor_ = Vector3d::Zero(), anchor_velocity_ = Vector3d::Zero();
  std::vector<Wrenchd> outside_loads_;  // About each link's origin.
  std::vector<LocalGravity> gravity_;   // By link. Empty unless some mass moves within a link.
  Acceleration<double> held_acceleration_;
  FrameStated lvlh_;
  Vector3d anchor_acceleration_ = Vector3d::Zero(), total_force_ = Vector3d::Zero();
  std::vector<double> gear_work_;
  std::vector<Vector3d> given_accelerations_;
  std::vector<Wrenchd> member_loads_;  // About their links' origins. Empty except within connection_loads().
  std::vector<Wrenchd> connection_loads_;
};

template <class Load>
std::optional<std::size_t> Mechanism::solve(const Acceleration<double>& held, Load load) {
  load();
  const std::optional<std::size_t> singular = solve_links(held);
  if (singular || gears_.empty()) return singular;
  find_gear_efforts();
  load();
  for (std::size_t i = 1; i < links_.size(); ++i) links_[i].effort.x() += roles_[i].gear_effort;
  return solve_links(held);
}

template <class Field>
void Mechanism::modes(Field&& field) {
  field("tanks", propulsion_.tanks,
        [](auto& item, Tank& tank) { item(tank.mass, tank.since, tank.flow.value, tank.row, tank.floor); });
  field("thrusters", propulsion_.thrusters, [](auto& item, Thruster& one) { item(one.thrust.value, one.flow); });
  field("drains", propulsion_.tanks, [](auto& item, Tank& tank) { item(tank.flow.slope, tank.flow.bend); });
  field("valves", propulsion_.thrusters, [](auto& item, Thruster& one) {
    item(one.since, one.fired, one.opening, one.opening_rate, one.thrust.slope, one.thrust.bend);
  });
  field("slosh", sloshing_, [](auto& item, SloshingTank& one) { item(one.was_unsettled, one.was_steep); });
  field("wheels", wheels_, [](auto& item, Wheel& wheel) { item(wheel.saturated, wheel.overspeed, wheel.ceiling); });
  field("holds", holders_, [](auto& item, Holder& holder) { item(holder.active); });
  field("limits", guarded_, [&](auto& item, std::size_t i) {
    item(roles_[i].side, roles_[i].band, roles_[i].overdriven);
    if (links_[i].type != JointType::ball) set_band(i, roles_[i].band);
  });
  std::span<bool, 1> burnt(&burnt_, 1);
  field("burnt", burnt, [](auto& item, bool& flag) { item(flag); });
}

}  // namespace berth::detail
