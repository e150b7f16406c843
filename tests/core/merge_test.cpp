#include <berth/core/merge.hpp>

#include "helpers/checks.hpp"
#include "helpers/random.hpp"

namespace berth::test {
namespace {

MassPropertiesd centred(double mass, const Vector3d& moments) { return {mass, Vector3d::Zero(), moments.asDiagonal()}; }

Vector3d barycentre(const MovingBodyd& a, const MovingBodyd& b) {
  return (a.properties.mass * a.center().position + b.properties.mass * b.center().position) /
         (a.properties.mass + b.properties.mass);
}

TEST_CASE("the worked merge: a yawed child snaps 0.2 m at orbital speed") {
  const MovingBodyd parent{centred(300, {100, 200, 250}), {{0, 0, 0}, {0, 7000, 0}, {}, {0, 0, 0.01}}};
  const Rotationd yawed = Rotationd::exp({0, 0, pi / 2});
  const MovingBodyd child{centred(100, {10, 20, 25}),
                          {{2.1, 0.2, 0}, {-0.1, 7000.04, 0}, yawed, yawed.inverse() * Vector3d(0.02, 0, 0)}};
  const MovingBodyd whole = *merge(parent, child, Posed{{2, 0, 0}});
  CHECK(gap(whole.center().position, Vector3d(0.5, 0, 0)) < 1e-15);
  CHECK(gap(whole.center().velocity, Vector3d(-0.025, 7000.01, 0)) < 1e-11);
  CHECK(gap(whole.properties.inertia, Matrix3d(Vector3d(110, 520, 575).asDiagonal())) < 1e-12);
  CHECK(gap(whole.state.rate, Vector3d(0.4 / 110, 0, 10.3 / 575)) < 1e-12);
  const Vector3d origin = Vector3d::Zero();
  CHECK(gap(whole.angular_momentum(origin) - parent.angular_momentum(origin) - child.angular_momentum(origin),
            Vector3d(0, 0, -70000.6)) < 1e-8);
}

TEST_CASE("two tonnes that meet off centre spin at 0.5 rad/s") {
  const MovingBodyd parent{centred(1000, {1, 1, 0})}, child{centred(1000, {1, 1, 0}), {{2, 0, 0}, {0, 1, 0}}};
  const MovingBodyd whole = *merge(parent, child, Posed{{2, 0, 0}});
  CHECK(whole.properties.inertia(2, 2) == 2000);
  CHECK(gap(whole.state.rate, Vector3d(0, 0, 0.5)) < 2 * eps);
  CHECK(gap(whole.center().velocity, Vector3d(0, 0.5, 0)) < 2 * eps);
}

TEST_CASE("a merge keeps momentum, loses energy, and holds still what its rules say") {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const MovingBodyd parent{random.body(), random.state()}, child{random.body(), random.state()};
    const Posed X_PC = random.pose();
    const Vector3d before = barycentre(parent, child);
    for (const Rules rules : {Rules::jeod, Rules::conserving}) {
      const MovingBodyd whole = *merge(parent, child, X_PC, rules);
      CHECK(relative_gap(whole.linear_momentum(), parent.linear_momentum() + child.linear_momentum()) < 256 * eps);
      CHECK(relative_gap(whole.spin_momentum(), parent.angular_momentum(before) + child.angular_momentum(before)) <
            256 * eps);
      CHECK(gap(whole.state.attitude, parent.state.attitude) < 4 * eps);
      CHECK((rules == Rules::jeod ? gap(whole.state.position, parent.state.position)
                                  : gap(whole.center().position, before)) < 64 * eps);
    }
    const MovingBodyd soft = *merge(parent, child, parent.state.pose().inverse() * child.state.pose());
    CHECK(soft.kinetic_energy() <= parent.kinetic_energy() + child.kinetic_energy());
  }
}

TEST_CASE("a split keeps momentum and energy, and pieces with no relative motion merge with no change") {
  Random random(2);
  for (int trial = 0; trial < 200; ++trial) {
    const MassPropertiesd a = random.body(), b = random.body();
    const Posed X_PC = random.pose();
    const MovingBodyd whole{a + b.transformed(X_PC), random.state()};
    const auto [parent, child] = split(whole.state, a, b, X_PC);
    const Vector3d point = random.vector();
    CHECK(relative_gap(parent.linear_momentum() + child.linear_momentum(), whole.linear_momentum()) < 256 * eps);
    CHECK(relative_gap(parent.angular_momentum(point) + child.angular_momentum(point), whole.angular_momentum(point)) <
          256 * eps);
    CHECK(std::abs((parent.kinetic_energy() + child.kinetic_energy()) / whole.kinetic_energy() - 1) < 64 * eps);
    CHECK(gap(merge(parent, child, X_PC)->state, whole.state) < 256 * eps);
  }
}

TEST_CASE("a separation impulse acts on both pieces through one point") {
  const Posed X_PC{{3, 0, 0}};
  const auto at_rest = split(FrameStated{}, centred(100, {10, 20, 40}), centred(50, {5, 5, 8}), X_PC);
  const auto [parent, child] = *separate(at_rest, X_PC, Vector3d(10, 0, 0), Vector3d(-1, 0.2, 0));
  CHECK(gap(child.state.velocity, Vector3d(0.2, 0, 0)) < eps);
  CHECK(gap(parent.state.velocity, Vector3d(-0.1, 0, 0)) < eps);
  CHECK(gap(child.state.rate, Vector3d(0, 0, -2.0 / 8)) < eps);
  CHECK(gap(parent.state.rate, Vector3d(0, 0, 2.0 / 40)) < eps);
}

TEST_CASE("moving a part or changing a mass keeps what the rules say") {
  Random random(3);
  const MovingBodyd body{random.body(), random.state()};
  const MassPropertiesd changed = random.body();
  CHECK(gap(after_move(body, changed, Rules::jeod)->center(), body.center()) < 64 * eps);
  CHECK(gap(after_set_mass(body, changed, Rules::jeod)->center(), body.center()) < 64 * eps);
  CHECK(gap(after_set_mass(body, changed, Rules::conserving)->state, body.state) < 4 * eps);
  const MovingBodyd moved = *after_move(body, changed, Rules::conserving);
  CHECK(relative_gap(moved.spin_momentum(), body.spin_momentum()) < 64 * eps);
  CHECK(gap(moved.center().velocity, body.center().velocity) < 64 * eps);
}

TEST_CASE("a merge that could not fly is refused") {
  const MovingBodyd point{centred(1, {0, 0, 0})}, nothing{};
  CHECK(merge(point, point, Posed{{1, 0, 0}}).status() == Status::not_positive_definite);
  CHECK(merge(nothing, nothing, Posed{}).status() == Status::zero_mass);
  CHECK(merge(point, point, Posed{{NAN, 0, 0}}).status() == Status::not_finite);
}

}  // namespace
}  // namespace berth::test
