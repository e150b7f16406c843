// Products and factors of 3 by 3 matrices, term by term: Eigen's packets of two fit vectors of three badly.
#pragma once

#include <berth/core/detail/algebra.hpp>

// For a loop over three axes. Left a loop, it keeps its vectors in memory, which costs a mechanism a tenth of its time.
#if defined(__GNUC__) && !defined(__OPTIMIZE_SIZE__)
#define BERTH_DETAIL_UNROLL _Pragma("GCC unroll 3")
#else
#define BERTH_DETAIL_UNROLL
#endif

namespace berth::detail {

template <class Scalar>
[[nodiscard]] inline Vector3<Scalar> column_of(const Matrix3<Scalar>& m, int j) {
  return {m(0, j), m(1, j), m(2, j)};
}

template <class Scalar>
[[nodiscard]] inline Vector3<Scalar> row_of(const Matrix3<Scalar>& m, int i) {
  return {m(i, 0), m(i, 1), m(i, 2)};
}

template <class Scalar>
inline void set_column(Matrix3<Scalar>& m, int j, const Vector3<Scalar>& v) {
  BERTH_DETAIL_UNROLL
  for (int i = 0; i < 3; ++i) m(i, j) = v[i];
}

template <class Scalar>
[[nodiscard]] inline Matrix3<Scalar> matrix_product(const Matrix3<Scalar>& a, const Matrix3<Scalar>& b) {
  Matrix3<Scalar> product;
  BERTH_DETAIL_UNROLL
  for (int j = 0; j < 3; ++j) set_column(product, j, times(a, column_of(b, j)));
  return product;
}

/// Adds the symmetric matrix whose upper entries `entry(i, j)` gives.
template <class Scalar, class Entry>
inline void add_symmetric(Matrix3<Scalar>& m, Entry entry) {
  m(0, 0) += entry(0, 0);
  m(1, 1) += entry(1, 1);
  m(2, 2) += entry(2, 2);
  m(1, 0) = m(0, 1) += entry(0, 1);
  m(2, 0) = m(0, 2) += entry(0, 2);
  m(2, 1) = m(1, 2) += entry(1, 2);
}

template <class Scalar>
inline void add_to(Vector3<Scalar>& total, const Vector3<Scalar>& change) {
  total = sum(total, change);
}

/// A pivot is a difference of terms of a known size, so rounding leaves a few epsilon of that where there is nothing.
template <class Scalar>
inline constexpr Real<Scalar> share_lost_in_rounding = sizeof(Real<Scalar>) > 4 ? Real<Scalar>(1e-13)
                                                                                : Real<Scalar>(2e-6);

/// A state that is not finite passes, to be reported as such.
template <class Scalar>
[[nodiscard]] inline bool is_lost_in_rounding(const Scalar& pivot, const Scalar& size) {
  return pivot <= share_lost_in_rounding<Scalar> * size;
}

/// The factors L D L' of a symmetric matrix.
template <class Scalar>
class SymmetricFactors {
 public:
  explicit SymmetricFactors(const Matrix3<Scalar>& m) {
    const auto pivot = [&](int i, const Scalar& value) -> Scalar {
      pivots_[i] = value;
      return inverses_[i] = Real<Scalar>(1) / value;
    };
    l10_ = m(1, 0) * pivot(0, m(0, 0));
    l20_ = m(2, 0) * inverses_[0];
    const Scalar rest = m(2, 1) - l20_ * m(1, 0);
    l21_ = rest * pivot(1, m(1, 1) - l10_ * m(1, 0));
    pivot(2, m(2, 2) - l20_ * m(2, 0) - l21_ * rest);
  }

  [[nodiscard]] bool is_singular(const Scalar& size) const {
    return is_lost_in_rounding(pivots_[0], size) || is_lost_in_rounding(pivots_[1], size) ||
           is_lost_in_rounding(pivots_[2], size);
  }

  [[nodiscard]] Vector3<Scalar> solve(const Vector3<Scalar>& right) const {
    const Scalar y1 = right.y() - l10_ * right.x();
    const Scalar z = (right.z() - l20_ * right.x() - l21_ * y1) * inverses_[2];
    const Scalar y = y1 * inverses_[1] - l21_ * z;
    return {Scalar(right.x() * inverses_[0] - l10_ * y - l20_ * z), y, z};
  }

 private:
  Scalar l10_, l20_, l21_;
  Vector3<Scalar> pivots_, inverses_;
};

}  // namespace berth::detail
