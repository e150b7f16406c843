// The few products that the steppers use, term by term.
//
// Eigen orders its sums differently for each scalar type and instruction set. These fix the order, so a run gives the
// same bits alone and in a vector lane, and they stay in registers where Eigen's half-filled packets do not.
#pragma once

#include <cmath>

#include <berth/core/types.hpp>

namespace berth::detail {

/// The plain floating-point type under a scalar, which may be a dual number or a pack of lanes.
template <class Scalar>
using Real = typename Eigen::NumTraits<Scalar>::Literal;

template <class Scalar>
[[nodiscard]] constexpr Real<Scalar> epsilon() {
  return Eigen::NumTraits<Real<Scalar>>::epsilon();
}

template <class Scalar>
[[nodiscard]] bool is_finite(const Scalar& x) {
  const Real<Scalar> largest = Eigen::NumTraits<Real<Scalar>>::highest();
  return x <= largest && x >= -largest;
}

template <class Scalar, int Rows, int Cols>
[[nodiscard]] bool is_finite(const Eigen::Matrix<Scalar, Rows, Cols>& m) {
  for (Eigen::Index i = 0; i < m.size(); ++i) {
    if (!is_finite(m(i))) return false;
  }
  return true;
}

/// A square root whose derivative at zero is taken as zero, where a dual number would give NaN.
template <class Scalar>
[[nodiscard]] Scalar root(const Scalar& x) {
  using std::sqrt;
  return x == Real<Scalar>(0) ? Scalar(0) : Scalar(sqrt(x));
}

/// The angle of the point (x, y). Eigen's atan2 of dual numbers keeps its derivatives on the heap, so it is not used.
template <class Scalar>
[[nodiscard]] Scalar arc_tangent(const Scalar& y, const Scalar& x) {
  using std::atan2;
  if constexpr (requires { std::atan2(y.value(), x.value()); }) {
    const Real<Scalar> y0 = y.value(), x0 = x.value();
    // The second term is the tangent of the change in angle: zero, but with the angle's own derivatives.
    return std::atan2(y0, x0) + (x0 * (y - y0) - y0 * (x - x0)) / (x0 * x + y0 * y);
  } else {
    return atan2(y, x);
  }
}

template <class Scalar>
[[nodiscard]] inline Scalar dot(const Vector3<Scalar>& a, const Vector3<Scalar>& b) {
  return a.x() * b.x() + a.y() * b.y() + a.z() * b.z();
}

template <class Scalar>
[[nodiscard]] inline Vector3<Scalar> cross(const Vector3<Scalar>& a, const Vector3<Scalar>& b) {
  return {Scalar(a.y() * b.z() - a.z() * b.y()), Scalar(a.z() * b.x() - a.x() * b.z()),
          Scalar(a.x() * b.y() - a.y() * b.x())};
}

template <class Scalar>
[[nodiscard]] inline Vector3<Scalar> sum(const Vector3<Scalar>& a, const Vector3<Scalar>& b) {
  return {Scalar(a.x() + b.x()), Scalar(a.y() + b.y()), Scalar(a.z() + b.z())};
}

template <class Scalar>
[[nodiscard]] inline Vector3<Scalar> difference(const Vector3<Scalar>& a, const Vector3<Scalar>& b) {
  return {Scalar(a.x() - b.x()), Scalar(a.y() - b.y()), Scalar(a.z() - b.z())};
}

template <class Scalar, class Factor>
[[nodiscard]] inline Vector3<Scalar> scaled(const Factor& k, const Vector3<Scalar>& a) {
  return {Scalar(k * a.x()), Scalar(k * a.y()), Scalar(k * a.z())};
}

/// a + k b
template <class Scalar, class Factor>
[[nodiscard]] inline Vector3<Scalar> add_scaled(const Vector3<Scalar>& a, const Factor& k, const Vector3<Scalar>& b) {
  return sum(a, scaled(k, b));
}

template <class Scalar>
[[nodiscard]] inline Vector3<Scalar> times(const Matrix3<Scalar>& m, const Vector3<Scalar>& a) {
  const auto row = [&](int i) { return Scalar(m(i, 0) * a.x() + m(i, 1) * a.y() + m(i, 2) * a.z()); };
  return {row(0), row(1), row(2)};
}

template <class Scalar>
[[nodiscard]] inline Vector3<Scalar> transposed_times(const Matrix3<Scalar>& m, const Vector3<Scalar>& a) {
  const auto column = [&](int j) { return Scalar(m(0, j) * a.x() + m(1, j) * a.y() + m(2, j) * a.z()); };
  return {column(0), column(1), column(2)};
}

/// Adds `change` to `total`, keeping in `lost` what rounding dropped, to be given back next time (Kahan's sum).
template <class Scalar>
inline void add_compensated(Scalar& total, Scalar& lost, const Scalar& change) {
  const Scalar wanted = change + lost;
  const Scalar next = total + wanted;
  lost = wanted - Scalar(next - total);
  total = next;
}

template <class Scalar>
inline void add_compensated(Vector3<Scalar>& total, Vector3<Scalar>& lost, const Vector3<Scalar>& change) {
  add_compensated(total.x(), lost.x(), change.x());
  add_compensated(total.y(), lost.y(), change.y());
  add_compensated(total.z(), lost.z(), change.z());
}

}  // namespace berth::detail
