#include <algorithm>
#include <cmath>

#include <helpers/allocations.hpp>
#include <helpers/checks.hpp>
#include <mechanism/random_blueprint.hpp>

#include <berth/mechanism/detail/profile.hpp>

namespace berth::test {
namespace {

using detail::along_joint, detail::Blueprint, detail::Bulk, detail::Mechanism, detail::Outside;

/// A steady load on one member, in inertial axes, at its structure origin.
class SteadyPush : public Outside {
 public:
  SteadyPush(std::size_t member, const Wrenchd& load) : member_(member), load_(load) {}

  Field act_on(Mechanism& mechanism) override {
    mechanism.push(member_, load_.force, mechanism.relative_state(member_).position, load_.torque);
    return {};
  }

 private:
  std::size_t member_;
  Wrenchd load_;
};

Blueprint hub_and_arm(const JointSpec& joint, const MassPropertiesd& arm) {
  return {{{"hub", {10, Vector3d::Zero(), Vector3d(4, 5, 6).asDiagonal()}}, {"arm", arm}},
          {{0, 1, {}, {}, joint, "arm"}}};
}

Vector3d momentum_of(const Mechanism& mechanism) {
  const Bulk bulk = mechanism.bulk();
  return bulk.mass.mass * (bulk.velocity + mechanism.anchor_velocity());
}

}  // namespace

TEST_CASE("the accelerations satisfy Newton and Euler on every body, whichever is the base") {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Blueprint blueprint = random_blueprint(random, 9);
    for (detail::Connection& connection : blueprint.connections) {
      if (freedoms(connection.joint.type) != 1 || random.index(3) > 0) continue;
      connection.joint.motion = {{2, 1, 0}};
      detail::begin_motion(connection.joint, -1, 0);
    }
    const FrameStated start = random.state();
    SteadyPush push(random.index(9), {random.vector(30), random.vector(30)});

    std::vector<Wrenchd> expected;
    for (const std::size_t base : {std::size_t{0}, 1 + random.index(8)}) {
      blueprint.base = base;
      Mechanism mechanism(blueprint, 0);
      mechanism.put(0, start);
      CHECK(gap(mechanism.inertial_state(0), start) < 1e-13);
      // These loads are summed from each body's own inertia, from the leaves inwards.
      const std::vector<Wrenchd> loads = mechanism.connection_loads(push);
      if (base == 0) expected = loads;
      for (std::size_t i = 0; i < loads.size(); ++i) {
        CHECK(gap(along_joint(blueprint.connections[i].joint, loads[i]), mechanism.joint_effort(i)) < 1e-9);
        CHECK(gap(loads[i].force, expected[i].force) + gap(loads[i].torque, expected[i].torque) < 1e-9);
      }
    }
  }
}

TEST_CASE("each body lies where its joint puts it") {
  Random random(7);
  Blueprint blueprint = random_blueprint(random, 30);
  blueprint.base = 29;
  Mechanism mechanism(blueprint, 0);
  mechanism.put(0, random.state());
  for (const detail::Connection& c : blueprint.connections) {
    const FrameStated J_in_Z =
        mechanism.relative_state(c.child).at(c.X_CJ).relative_to(mechanism.relative_state(c.parent).at(c.X_PZ));
    const Posed X_ZJ = detail::displacement(c.joint);
    CHECK(gap(J_in_Z.position, X_ZJ.position) + gap(J_in_Z.attitude, X_ZJ.orientation) < 1e-13);
    CHECK(gap(along_joint(c.joint, {J_in_Z.attitude.inverse() * J_in_Z.velocity, J_in_Z.rate}), c.joint.rate) < 1e-13);
  }
}

TEST_CASE("a torque between two coaxial bodies turns each by its own inertia") {
  JointSpec hinge{.type = JointType::hinge};
  hinge.effort[0] = 3;
  Mechanism mechanism(hub_and_arm(hinge, {2, Vector3d::Zero(), Vector3d(1, 1, 2).asDiagonal()}), 0);
  Outside space;
  mechanism.evaluate(space);
  std::vector<double> slopes(mechanism.velocity_count());
  mechanism.pack_accelerations(slopes);
  CHECK(std::abs(slopes[5] + 3.0 / 6) < 4 * eps);
  CHECK(std::abs(slopes[6] - (3.0 / 6 + 3.0 / 2)) < 8 * eps);
}

TEST_CASE("locking joints keeps momentum and loses energy, and locking all gives the rigid body") {
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Blueprint blueprint = random_blueprint(random, 8);
    blueprint.base = random.index(8);
    Mechanism before(blueprint, 0);
    before.put(0, random.state());
    const bool all = seed % 2 == 0;
    for (detail::Connection& connection : blueprint.connections) connection.joint.locked = all || random.index(2) == 0;

    Mechanism after(blueprint, 0);
    after.put(0, before.relative_state(0));
    std::vector<FrameStated> motion = before.relative_states();
    for (FrameStated& state : motion) state.velocity -= after.anchor_velocity();
    after.absorb(motion);
    after.shift(before.anchor(), before.anchor_velocity());
    CHECK(relative_gap(momentum_of(after), momentum_of(before)) < 1e-13);
    CHECK(relative_gap(after.bulk().spin_momentum, before.bulk().spin_momentum) < 1e-12);
    CHECK(after.bulk().kinetic_energy <= before.bulk().kinetic_energy * (1 + 1e-13));
    if (all) CHECK(after.links().size() == 1);
  }
}

TEST_CASE("an impact on a stop keeps momentum, and keeps energy if it is elastic") {
  for (const double restitution : {0.0, 0.5, 1.0}) {
    Random random(3);
    Blueprint blueprint = random_blueprint(random, 6);
    JointSpec& joint =
        blueprint.connections[2].joint = {.type = JointType::hinge, .upper = 0, .restitution = restitution};
    joint.rate[0] = 2;
    Mechanism mechanism(blueprint, 0);
    mechanism.put(0, random.state());
    const Bulk before = mechanism.bulk();
    Outside space;
    const std::vector<detail::StopHit> hits = mechanism.settle(space);
    REQUIRE(hits.size() == 1);
    CHECK(mechanism.joint_rate(2)[0] == -2 * restitution);
    CHECK(relative_gap(mechanism.bulk().spin_momentum, before.spin_momentum) < 1e-13);
    // The work of an impulse is the impulse times the mean of the rates before and after.
    const double work = hits[0].impulse * (1 - restitution);
    CHECK(std::abs(mechanism.bulk().kinetic_energy - before.kinetic_energy - work) < 1e-13 * before.kinetic_energy);
  }
}

TEST_CASE("a massless link between two hinges is a universal joint") {
  const MassPropertiesd rod{2, {1, 0, 0}, Vector3d(0.1, 1, 1).asDiagonal()};
  Blueprint blueprint = hub_and_arm({.type = JointType::hinge}, {});
  blueprint.members.push_back({"rod", rod});
  blueprint.connections.push_back({1, 2, {}, {}, {.type = JointType::hinge, .axis = Vector3d::UnitY()}, "rod"});
  blueprint.connections[0].joint.effort[0] = 6;
  blueprint.held = true;
  Outside space;
  Mechanism mechanism(blueprint, 0);
  mechanism.evaluate(space);
  CHECK(std::abs(mechanism.links()[1].acceleration.x() - 6.0 / 3) < 8 * eps);

  blueprint.connections[1].joint.axis = Vector3d::UnitZ();
  check_refusal([&] { Mechanism(blueprint, 0).evaluate(space); }, {"joint of 'arm'", "moves no mass"});
}

TEST_CASE("a point mass can slide, but cannot turn on a ball") {
  const MassPropertiesd point{2, {0.3, 0.4, 0.5}};
  Outside space;
  CHECK_NOTHROW(Mechanism(hub_and_arm({.type = JointType::slide}, point), 0).evaluate(space));
  check_refusal([&] { Mechanism(hub_and_arm({.type = JointType::ball}, point), 0).evaluate(space); },
                {"joint of 'arm'", "inertia about the joint"});
}

TEST_CASE("the stiffest mode is that of the reduced mass") {
  Mechanism mechanism(hub_and_arm({.type = JointType::slide, .stiffness = 800}, {2.5}), 0);
  const detail::Stiffest mode = mechanism.stiffest();
  CHECK(std::abs(mode.rate - std::sqrt(800 / 2.0)) < 1e-12);
  CHECK(!mode.damper);
}

TEST_CASE("a profile passes its waypoints at their rates, and its derivatives agree") {
  const std::vector<Waypoint> waypoints{{1, 0.2, -0.1}, {3, 1.5, 0.4}, {4, 1, 0.25}};
  for (const Waypoint& waypoint : waypoints) {
    const detail::ProfilePoint point = detail::profile_at(waypoints, std::nextafter(waypoint.time, 0));
    CHECK(std::abs(point.position - waypoint.position) + std::abs(point.rate - waypoint.rate) < 1e-13);
    CHECK(std::abs(point.acceleration) < 1e-12);
  }
  for (const double t : {1.5, 2.9, 3.3, 7.0}) {
    const detail::ProfilePoint a = detail::profile_at(waypoints, t - 1e-6), b = detail::profile_at(waypoints, t + 1e-6);
    CHECK(std::abs((b.position - a.position) / 2e-6 - detail::profile_at(waypoints, t).rate) < 1e-8);
    CHECK(std::abs((b.rate - a.rate) / 2e-6 - detail::profile_at(waypoints, t).acceleration) < 1e-8);
  }
}

TEST_CASE("evaluating a mechanism does not allocate") {
  Random random(11);
  Blueprint blueprint = random_blueprint(random, 20);
  Equipment& equipment = blueprint.members[3].equipment;
  equipment.tanks.push_back({.name = "main", .propellant = 50, .radius = 0.4});
  equipment.thrusters.push_back({.thrust = 100, .specific_impulse = 300, .tank = "main", .burns = {{}}});
  equipment.hold.emplace();
  blueprint.connections[4].joint = {.type = JointType::slide, .lower = 0};
  Mechanism mechanism(blueprint, 0);
  std::vector<double> q(mechanism.position_count()), v(mechanism.velocity_count()), slopes = v;
  std::vector<detail::Margin> margins(mechanism.margin_count());
  Outside space;

  const AllocationCounter counter;
  mechanism.enter(0);
  mechanism.settle(space);
  mechanism.pack(q, v);
  mechanism.unpack(0.1, q, v);
  mechanism.evaluate(space);
  mechanism.pack_accelerations(slopes);
  mechanism.margins(space, margins);
  const std::size_t allocations = counter.count();
  CHECK(allocations == 0);
}

}  // namespace berth::test
