// The gravity-gradient torque, which rigid trees and the links of mechanisms share.
#pragma once

#include <berth/core/types.hpp>

namespace berth::detail {

/// The torque about a body's centre of mass from the gradient of gravity there. All are in one set of axes.
template <class Scalar>
[[nodiscard]] inline Vector3<Scalar> gradient_torque(const Matrix3<Scalar>& gradient, const Matrix3<Scalar>& inertia) {
  const auto product = [&](int i, int j) {
    return Scalar(gradient(i, 0) * inertia(0, j) + gradient(i, 1) * inertia(1, j) + gradient(i, 2) * inertia(2, j));
  };
  return {Scalar(product(1, 2) - product(2, 1)), Scalar(product(2, 0) - product(0, 2)),
          Scalar(product(0, 1) - product(1, 0))};
}

}  // namespace berth::detail
