// Principal moments and axes of an inertia tensor.
#pragma once

#include <cmath>

#include <Eigen/Eigenvalues>

#include <berth/core/detail/algebra.hpp>

namespace berth {

template <class Scalar>
struct PrincipalAxes {
  Vector3<Scalar> moments;  ///< Ascending.
  Matrix3<Scalar> axes;     ///< A proper rotation whose columns go with the moments.
};

namespace detail {

/// The first index whose value is within `margin` of the largest, so that rounding does not break a tie.
template <class Scalar>
[[nodiscard]] int first_largest(const Vector3<Scalar>& values, Real<Scalar> margin) {
  const Scalar enough = values.maxCoeff() - margin;
  if (values[0] >= enough) return 0;
  return values[1] >= enough ? 1 : 2;
}

}  // namespace detail

/// The same tensor always gives the same axes, and rounding in it does not make them jump. The first two axes have
/// their largest component positive. Where moments are equal to rounding, their axes are as near as they can be to the
/// frame's own.
template <class Scalar>
[[nodiscard]] PrincipalAxes<Scalar> principal_axes(const Matrix3<Scalar>& inertia) {
  using Real = detail::Real<Scalar>;
  using Vector = Vector3<Scalar>;
  const Eigen::SelfAdjointEigenSolver<Matrix3<Scalar>> solver(inertia);
  const Vector moments = solver.eigenvalues();
  Matrix3<Scalar> axes = solver.eigenvectors();

  // Summing and turning tensors leaves errors of tens of epsilon, which must not count as a difference of moments.
  const Scalar rounding = moments.cwiseAbs().maxCoeff() * (256 * detail::epsilon<Scalar>());
  const bool lower_equal = moments[1] - moments[0] <= rounding;
  const bool upper_equal = moments[2] - moments[1] <= rounding;
  const Real tie = std::sqrt(detail::epsilon<Scalar>());
  if (lower_equal && upper_equal) return {moments, Matrix3<Scalar>::Identity()};
  if (lower_equal || upper_equal) {
    const Vector unique = axes.col(lower_equal ? 2 : 0);
    const int nearest = detail::first_largest(Vector(-unique.cwiseAbs()), tie);
    const Vector across = (Vector::Unit(nearest) - unique[nearest] * unique).normalized();
    axes.col(lower_equal ? 0 : 1) = across;
    if (lower_equal) axes.col(1) = unique.cross(across);
  }
  for (int i = 0; i < 2; ++i) {
    if (axes(detail::first_largest(Vector(axes.col(i).cwiseAbs()), tie), i) < Real(0)) axes.col(i) = -axes.col(i);
  }
  axes.col(2) = axes.col(0).cross(axes.col(1));
  return {moments, axes};
}

}  // namespace berth
