// The whole core in each kind of scalar: its accuracy, its derivatives, and that it leaves the heap alone.
#include <memory>

#include <Eigen/Core>
#include <unsupported/Eigen/AutoDiff>

#include <berth/core/euler.hpp>
#include <berth/core/mass_tree.hpp>
#include <berth/core/merge.hpp>
#include <berth/core/principal_axes.hpp>
#include <berth/core/rigid_body.hpp>

#include "helpers/allocations.hpp"
#include "helpers/checks.hpp"

namespace berth::test {
namespace {

using Dual = Eigen::AutoDiffScalar<Eigen::Matrix<double, 1, 1>>;

/// Room for what a tour finds, without the heap.
template <class Scalar>
struct Findings {
  std::array<Scalar, 200> values{};
  std::size_t count = 0;
  bool refused = false;

  void note(const Scalar& value) { values.at(count++) = value; }
  void note(const Vector3<Scalar>& v) {
    for (int i = 0; i < 3; ++i) note(v[i]);
  }
  void note(const StateVector<Scalar>& x) {
    for (int i = 0; i < 13; ++i) note(x[i]);
  }
  void need(Status status) { refused = refused || status != Status::ok; }
  template <class T>
  T operator()(const Result<T>& result) {
    need(result.status());
    return *result;
  }
};

template <class Scalar>
Vector3<Scalar> along(const Scalar& size, int x, int y, int z) {
  return {Scalar(size * Scalar(x)), Scalar(size * Scalar(y)), Scalar(size * Scalar(z))};
}

template <class Scalar>
void tour_rotations(const Scalar& x, Findings<Scalar>& found) {
  using Turn = Rotation<Scalar>;
  const Vector3<Scalar> turn = along(x, 1, -2, 2), axis = along(Scalar(1), 2, 1, -3);
  const Turn R = Turn::exp(turn);
  found.note(R.log());
  found.note(rotate(turn, axis));
  found.note(found(Turn::from_matrix(R.matrix())).log());
  found.note(found(Turn::from_axis_angle(axis, x)).log());
  found.note(found(Turn::from_quaternion(R.w(), R.xyz().x(), R.xyz().y(), R.xyz().z())).log());
  found.note(to_euler(EulerSequence::zyx, R));
  found.note(from_euler(EulerSequence::zxz, turn).log());
  found.note(angle_between(R, R));
}

template <class Scalar>
MassProperties<Scalar> tour_tree(const Scalar& x, Findings<Scalar>& found) {
  using Properties = MassProperties<Scalar>;
  const Scalar one(1);
  const Pose<Scalar> X{along(one, 1, 0, 0) + along(x, 0, 1, 1), Rotation<Scalar>::exp(along(x, 1, 1, -1))};
  const Properties hub{Scalar(4), along(x, 1, 0, 0), along(one, 3, 5, 7).asDiagonal()};
  FixedMassTree<Scalar, 3> tree;
  const BodyId a = found(tree.add_body(hub)), b = found(tree.add_body(hub)), c = found(tree.add_body(hub));
  found(tree.add_point(a, "port", X));
  found(tree.attach(c, b, X));
  found(tree.attach(found(tree.add_point(c, "nose", {})), found(tree.find_point(a, "port"))));
  found.need(tree.set_mass(c, Properties::from_inertia_about(Scalar(one + x), hub.center, hub.inertia, X)));
  found.need(tree.move(c, X.inverse()));
  found.need(tree.for_each_below(a, [&](BodyId body) { found.note(found(tree.pose_in_root(body)).position); }));
  Properties whole = found(tree.composite(a));
  found(tree.detach(c, a));
  found.need(tree.remove_body(a));
  const PrincipalAxes<Scalar> principal = principal_axes(whole.inertia);
  found.note((whole - hub).center);
  found.note(principal.moments);
  found.note(Vector3<Scalar>(principal.axes.col(0)));
  return whole;
}

template <class Scalar>
void tour_motion(const Scalar& x, const MassProperties<Scalar>& properties, Findings<Scalar>& found) {
  const Scalar one(1), h = one / Scalar(8);
  const FrameState<Scalar> state{along(one, 1, 2, 3), along(x, 1, 0, 1), Rotation<Scalar>::exp(along(x, 0, 1, 2)),
                                 along(x, 2, -1, 1)};
  const Wrench<Scalar> wrench{along(x, 3, 1, 0), along(x, 0, 2, 1)};
  const RigidBody<Scalar> body = found(RigidBody<Scalar>::make(properties, along(one, 0, 0, -2)));
  found.note(pack(body.step_midpoint(state, wrench, h)));
  found.note(pack(body.step_rk4(state, wrench, h)));
  found.note(body.derivative(pack(state), wrench));

  const Pose<Scalar> X_PC{along(one, 2, 0, 0), state.attitude};
  const auto pieces = found(separate(split(state, properties, properties, X_PC), X_PC, wrench.force, X_PC.position));
  const auto whole = found(merge(pieces.parent, pieces.child, X_PC.inverse(), Rules::conserving));
  found.note(pack(whole.state.relative_to(state)));
  found.note(pack(found(after_move(whole, properties, Rules::conserving)).state));
  found.note(pack(found(after_set_mass(whole, properties, Rules::jeod)).state));
  found.note(whole.angular_momentum(state.position));
  found.note(Scalar(whole.kinetic_energy() / whole.properties.mass));
}

/// Calls every part of the core with inputs that depend on x. At x = 0 every angle and rate is zero.
template <class Scalar>
Findings<Scalar> tour(const Scalar& x) {
  Findings<Scalar> found;
  const std::size_t allocations = allocations_in([&] {
    tour_rotations(x, found);
    tour_motion(x, tour_tree(x, found), found);
  });
  CHECK(allocations == 0);
  CHECK_FALSE(found.refused);
  return found;
}

TEST_CASE("the allocation counter sees new, and Eigen's malloc") {
  std::unique_ptr<int> number;
  Eigen::VectorXd vector;
  CHECK(allocations_in([&] { number = std::make_unique<int>(1); }) == 1);
  CHECK(allocations_in([&] { vector.setOnes(100); }) == 1);
  CHECK(*number + vector.sum() == 101);
}

TEST_CASE_TEMPLATE("the core is as accurate as its scalar, and allocates nothing", Scalar, float, double) {
  for (const float x : {0.0F, 1e-5F, 0.002F, 0.07F, 0.4F}) {
    const auto found = tour<Scalar>(x);
    const auto exact = tour<long double>(x);
    for (std::size_t i = 0; i < found.count; ++i) {
      INFO("x = ", x, ", finding ", i);
      const long double size = std::max(1.0L, std::abs(exact.values[i]));
      CHECK(std::abs(found.values[i] - exact.values[i]) < 64 * std::numeric_limits<Scalar>::epsilon() * size);
    }
  }
}

TEST_CASE_TEMPLATE("series give way to exact formulas where the scalar needs it", Scalar, float, double, long double) {
  const Scalar epsilon = std::numeric_limits<Scalar>::epsilon();
  for (int i = 0; i < 150; ++i) {
    const Scalar angle = std::pow(Scalar(0.9), Scalar(i));
    const auto R = Rotation<Scalar>::exp({0, angle, 0});
    CHECK(std::abs(R.w() - std::cos(angle / 2)) <= epsilon);
    CHECK(std::abs(R.xyz().y() / std::sin(angle / 2) - 1) <= 2 * epsilon);
    CHECK(std::abs(R.log().y() / angle - 1) <= 4 * epsilon);
  }
}

TEST_CASE("automatic derivatives match differences, also at zero angle and zero rate") {
  for (const double x : {0.0, 1e-9, 0.002, 0.4}) {
    const auto found = tour(Dual(x, 1, 0));
    const long double step = 1e-6;
    const auto before = tour(x - step), after = tour(x + step);
    for (std::size_t i = 0; i < found.count; ++i) {
      INFO("x = ", x, ", finding ", i);
      const long double slope = (after.values[i] - before.values[i]) / (2 * step);
      CHECK(std::abs(found.values[i].derivatives()[0] - slope) < 1e-8 * std::max(1.0L, std::abs(slope)));
    }
  }
}

}  // namespace
}  // namespace berth::test
