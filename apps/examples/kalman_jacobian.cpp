// Exact derivatives from the core, by running it on dual numbers: the Jacobian of a step, as an extended Kalman filter
// needs it, and how the centre of mass answers to a tank's mass.
#include <iostream>

#include <Eigen/Core>
#include <unsupported/Eigen/AutoDiff>

#include <berth/core/mass_tree.hpp>
#include <berth/core/rigid_body.hpp>

namespace {

/// A number with its derivatives by N inputs. Their count is fixed, so it needs no heap.
template <int N>
using Dual = Eigen::AutoDiffScalar<Eigen::Matrix<double, N, 1>>;

/// How an error in attitude (a small turn in body axes) and in rate passes through one step of `h` seconds.
Eigen::Matrix<double, 6, 6> transition_matrix(const berth::Vector3d& moments, const berth::Vector3d& rate, double h) {
  using Scalar = Dual<6>;
  using Vector = berth::Vector3<Scalar>;
  const auto body = *berth::RigidBody<Scalar>::make({1.0, Vector::Zero(), moments.cast<Scalar>().asDiagonal()});

  Eigen::Matrix<Scalar, 6, 1> error;
  for (int i = 0; i < 6; ++i) error[i] = Scalar(0, 6, i);
  const berth::FrameState<Scalar> estimate{.rate = rate.cast<Scalar>()};
  berth::FrameState<Scalar> truth = estimate;
  truth.attitude = estimate.attitude * berth::Rotation<Scalar>::exp(error.head<3>());
  truth.rate += error.tail<3>();

  const auto next_estimate = body.step_rk4(estimate, {}, h), next_truth = body.step_rk4(truth, {}, h);
  error << (next_estimate.attitude.inverse() * next_truth.attitude).log(), next_truth.rate - next_estimate.rate;
  Eigen::Matrix<double, 6, 6> jacobian;
  for (int i = 0; i < 6; ++i) jacobian.row(i) = error[i].derivatives();
  return jacobian;
}

/// Metres along x for each kilogram in a tank that is 2 m from the centre of a 500 kg bus.
double center_sensitivity(double propellant) {
  using Scalar = Dual<1>;
  berth::FixedMassTree<Scalar, 2> tree;
  const berth::BodyId bus = *tree.add_body({.mass = 500.0});
  const berth::BodyId tank = *tree.add_body({.mass = Scalar(propellant, 1, 0)});
  const berth::Result<berth::BodyId> attached = tree.attach(tank, bus, {.position = {2.0, 0.0, 0.0}});
  return attached ? tree.composite(bus)->center.x().derivatives()[0] : NAN;
}

}  // namespace

int main() {
  std::cout << "Transition matrix of attitude and rate over 0.1 s, spinning at 2 rad/s:\n"
            << std::fixed << transition_matrix({2, 2, 3}, {0, 0, 2}, 0.1) << '\n'
            << "The centre of mass moves " << center_sensitivity(500) << " m for each kilogram in the tank.\n";
}
