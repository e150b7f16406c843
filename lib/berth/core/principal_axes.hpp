// Principal moments and axes of an inertia tensor.
#pragma once

#include <cmath>
#include <utility>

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

/// Turns axes p and q about the third, so that their product of inertia vanishes.
template <class Scalar>
void jacobi_turn(Matrix3<Scalar>& tensor, Matrix3<Scalar>& axes, int p, int q) {
  using R = Real<Scalar>;
  using std::abs, std::sqrt;
  const Scalar product = tensor(p, q), half_gap = (tensor(q, q) - tensor(p, p)) / R(2);
  const Scalar size = abs(product) + abs(half_gap);
  if (!(size > R(0))) return;
  const Scalar u = half_gap / size, v = product / size;
  const Scalar tangent = v / (u + R(u < R(0) ? -1 : 1) * sqrt(u * u + v * v));
  const Scalar cosine = R(1) / sqrt(R(1) + tangent * tangent), sine = tangent * cosine;
  const auto turn = [&](Scalar& a, Scalar& b) {
    const Scalar first = cosine * a - sine * b;
    b = sine * a + cosine * b;
    a = first;
  };
  const int r = 3 - p - q;
  turn(tensor(r, p), tensor(r, q));
  tensor(p, r) = tensor(r, p);
  tensor(q, r) = tensor(r, q);
  tensor(p, p) -= tangent * product;
  tensor(q, q) += tangent * product;
  tensor(p, q) = tensor(q, p) = Scalar(0);
  for (int i = 0; i < 3; ++i) turn(axes(i, p), axes(i, q));
}

/// Jacobi's method. Unlike Eigen's solver it has no test of convergence, which would drop the derivatives of a product
/// of inertia whose value is zero, and so it also takes a fixed time.
template <class Scalar>
[[nodiscard]] PrincipalAxes<Scalar> diagonalized(Matrix3<Scalar> tensor) {
  Matrix3<Scalar> axes = Matrix3<Scalar>::Identity();
  // Once it is small, the error is squared by each sweep of three turns, so eight sweeps leave room to spare.
  for (int turn = 0; turn < 3 * 8; ++turn) jacobi_turn(tensor, axes, turn % 3, (turn + 1) % 3);
  Vector3<Scalar> moments = tensor.diagonal();
  for (const int i : {0, 1, 0}) {
    if (moments[i] > moments[i + 1]) {
      std::swap(moments[i], moments[i + 1]);
      axes.col(i).swap(axes.col(i + 1));
    }
  }
  return {moments, axes};
}

}  // namespace detail

/// The same tensor always gives the same axes, and rounding in it does not make them jump. The first two axes have
/// their largest component positive. Where moments are equal to rounding, their axes are as near as they can be to the
/// frame's own.
template <class Scalar>
[[nodiscard]] PrincipalAxes<Scalar> principal_axes(const Matrix3<Scalar>& inertia) {
  using Real = detail::Real<Scalar>;
  using Vector = Vector3<Scalar>;
  auto [moments, axes] = detail::diagonalized(inertia);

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
