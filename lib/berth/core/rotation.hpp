// Rotations, and the exponential map that the integrators move them by.
#pragma once

#include <cmath>

#include <berth/core/detail/algebra.hpp>
#include <berth/core/status.hpp>
#include <berth/core/types.hpp>

namespace berth {
namespace detail {

template <class Scalar>
struct HalfAngle {
  Scalar cosine;           ///< cos(a/2)
  Scalar sine_over_angle;  ///< sin(a/2) / a
};

/// The first term that the series leave out, a^6/46080, is then under a fortieth of epsilon.
template <class Scalar>
[[nodiscard]] inline auto is_small_angle(const Scalar& angle_squared) {
  return angle_squared * angle_squared * angle_squared < 1000 * epsilon<Scalar>();
}

template <class Scalar>
[[nodiscard]] inline HalfAngle<Scalar> half_angle_series(const Scalar& angle_squared) {
  using R = Real<Scalar>;
  return {R(1) - angle_squared * (R(1) / 8 - angle_squared * (R(1) / 384)),
          R(1) / 2 - angle_squared * (R(1) / 48 - angle_squared * (R(1) / 3840))};
}

/// Takes the angle's square, so that derivatives are finite at zero. A pack of lanes overloads this function.
template <class Scalar>
[[nodiscard]] inline HalfAngle<Scalar> half_angle(const Scalar& angle_squared) {
  using std::cos, std::sin, std::sqrt;
  if (is_small_angle(angle_squared)) return half_angle_series(angle_squared);
  const Scalar angle = sqrt(angle_squared);
  const Scalar half = angle / Real<Scalar>(2);
  return {cos(half), sin(half) / angle};
}

}  // namespace detail

/// The orientation of a frame in its parent: it takes the frame's coordinates to the parent's.
/// Invariant: the quaternion has unit length to rounding. The identity by default.
template <class Scalar>
class Rotation {
  using Real = detail::Real<Scalar>;

 public:
  using Vector = Vector3<Scalar>;

  Rotation() = default;

  /// The turn about a rotation vector by its length.
  [[nodiscard]] static Rotation exp(const Vector& rotation_vector) {
    using detail::half_angle;
    const detail::HalfAngle<Scalar> half = half_angle(detail::dot(rotation_vector, rotation_vector));
    return {half.cosine, detail::scaled(half.sine_over_angle, rotation_vector)};
  }

  /// The axis need not have unit length.
  static Result<Rotation> from_axis_angle(const Vector& axis, const Scalar& angle) {
    using std::cos, std::sin;
    if (!detail::is_finite(axis) || !detail::is_finite(angle)) return Status::not_finite;
    const Scalar largest = axis.cwiseAbs().maxCoeff();
    if (largest == Real(0)) return Status::zero_axis;
    const Vector direction = Vector(axis / largest).normalized();
    const Scalar half = angle / Real(2);
    return Rotation(cos(half), detail::scaled(Scalar(sin(half)), direction));
  }

  /// The nearest rotation to a Hamilton quaternion that is right to four digits.
  static Result<Rotation> from_quaternion(const Scalar& w, const Scalar& x, const Scalar& y, const Scalar& z) {
    using std::abs;
    const Rotation typed(w, {x, y, z});
    if (!typed.is_finite()) return Status::not_finite;
    if (typed.length_squared() == Real(0)) return Status::zero_quaternion;
    if (abs(typed.length_squared() - Real(1)) > four_digits()) return Status::not_a_rotation;
    return typed.normalized();
  }

  /// The rotation that a quaternion of any length stands for, such as one from the caller's own integrator.
  static Result<Rotation> from_scaled_quaternion(const Scalar& w, const Scalar& x, const Scalar& y, const Scalar& z) {
    const Eigen::Matrix<Scalar, 4, 1> q(w, x, y, z);
    if (!detail::is_finite(q)) return Status::not_finite;
    const Scalar largest = q.cwiseAbs().maxCoeff();
    if (largest == Real(0)) return Status::zero_quaternion;
    return Rotation(w / largest, Vector(x, y, z) / largest).normalized();
  }

  /// Takes the numbers as they are. The caller answers for their unit length.
  [[nodiscard]] static Rotation from_unit_quaternion(const Scalar& w, const Vector& xyz) { return {w, xyz}; }

  /// The nearest rotation to a matrix that is right to four digits. Its columns are the frame's axes in the parent.
  static Result<Rotation> from_matrix(const Matrix3<Scalar>& typed) {
    using Matrix = Matrix3<Scalar>;
    const auto excess = [](const Matrix& m) -> Matrix { return m.transpose() * m - Matrix::Identity(); };
    if (!detail::is_finite(typed)) return Status::not_finite;
    if (!(excess(typed).cwiseAbs().array() <= Scalar(four_digits())).all()) return Status::not_a_rotation;
    if (typed.col(0).dot(typed.col(1).cross(typed.col(2))) < Real(0)) return Status::reflection;
    // Each Newton-Schulz pass towards the polar factor squares the error, so three take 4e-4 below 1e-26.
    Matrix nearest = typed;
    for (int pass = 0; pass < 3; ++pass) nearest -= Matrix(nearest * excess(nearest)) / Scalar(2);
    const Eigen::Quaternion<Scalar> q(nearest);
    return Rotation(q.w(), q.vec()).normalized();
  }

  /// The rotation vector, of length at most pi.
  [[nodiscard]] Vector log() const {
    using std::sqrt;
    const Rotation q = canonical();
    const Scalar sine_squared = detail::dot(q.xyz_, q.xyz_);
    // asin(s)/s = 1 + s^2/6 + 3 s^4/40 + ..., and the next term, s^6/22, is then under epsilon/20.
    if (sine_squared * sine_squared * sine_squared < detail::epsilon<Scalar>()) {
      return detail::scaled(Scalar(Real(2) + sine_squared * (Real(1) / 3 + sine_squared * (Real(3) / 20))), q.xyz_);
    }
    const Scalar sine = sqrt(sine_squared);
    const Scalar half = detail::arc_tangent(sine, q.w_);
    return detail::scaled(Scalar(Real(2) * half / sine), q.xyz_);
  }

  /// From 0 to pi.
  [[nodiscard]] Scalar angle() const { return detail::root(Scalar(log().squaredNorm())); }

  [[nodiscard]] const Scalar& w() const { return w_; }
  [[nodiscard]] const Vector& xyz() const { return xyz_; }
  [[nodiscard]] Eigen::Quaternion<Scalar> quaternion() const { return {w_, xyz_.x(), xyz_.y(), xyz_.z()}; }
  [[nodiscard]] Matrix3<Scalar> matrix() const { return quaternion().toRotationMatrix(); }
  [[nodiscard]] Rotation inverse() const { return {w_, detail::scaled(Real(-1), xyz_)}; }
  [[nodiscard]] bool is_finite() const { return detail::is_finite(w_) && detail::is_finite(xyz_); }

  /// The same rotation with w >= 0.
  [[nodiscard]] Rotation canonical() const { return w_ < Real(0) ? times(Scalar(-1)) : *this; }

  /// Takes out the rounding that a long chain of products gathers. One Newton step, which is exact so close to 1.
  [[nodiscard]] Rotation renormalized() const { return times(Real(3) / 2 - length_squared() / Real(2)); }

  template <class Other>
  [[nodiscard]] Rotation<Other> cast() const {
    return Rotation<Other>::from_unit_quaternion(Other(w_), xyz_.template cast<Other>()).renormalized();
  }

  [[nodiscard]] Rotation operator*(const Rotation& other) const {
    using namespace detail;
    return {w_ * other.w_ - dot(xyz_, other.xyz_),
            sum(add_scaled(scaled(w_, other.xyz_), other.w_, xyz_), cross(xyz_, other.xyz_))};
  }

  [[nodiscard]] Vector operator*(const Vector& vector) const {
    using namespace detail;
    const Vector twice = scaled(Real(2), cross(xyz_, vector));
    return sum(vector, add_scaled(cross(xyz_, twice), w_, twice));
  }

 private:
  Rotation(const Scalar& w, const Vector& xyz) : w_(w), xyz_(xyz) {}

  /// Cutting each entry off after four decimals moves a sum of squares or products by at most this.
  static constexpr Real four_digits() { return Real(4) / 10000; }

  [[nodiscard]] Scalar length_squared() const { return w_ * w_ + detail::dot(xyz_, xyz_); }
  [[nodiscard]] Rotation times(const Scalar& k) const { return {k * w_, detail::scaled(k, xyz_)}; }
  [[nodiscard]] Rotation normalized() const {
    using std::sqrt;
    const Scalar length = sqrt(length_squared());
    return {w_ / length, xyz_ / length};
  }

  Scalar w_ = Scalar(1);
  Vector xyz_ = Vector::Zero();
};

using Rotationd = Rotation<double>;

/// Turns a vector by a rotation vector.
template <class Scalar>
[[nodiscard]] Vector3<Scalar> rotate(const Vector3<Scalar>& rotation_vector, const Vector3<Scalar>& vector) {
  return Rotation<Scalar>::exp(rotation_vector) * vector;
}

/// The angle of the shortest turn from one attitude to the other.
template <class Scalar>
[[nodiscard]] Scalar angle_between(const Rotation<Scalar>& a, const Rotation<Scalar>& b) {
  return (a.inverse() * b).angle();
}

}  // namespace berth
