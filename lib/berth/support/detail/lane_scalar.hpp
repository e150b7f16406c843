// Makes the vector of a *.simd.cpp file a scalar that Eigen and the core can work in. Include it before they are used.
#pragma once

#include <berth/core/detail/symmetric.hpp>
#include <berth/support/detail/lanewise.hpp>
#include <berth/support/detail/simd.hpp>

template <>
struct Eigen::NumTraits<berth::detail::Lanes> : Eigen::NumTraits<double> {
  using Real = berth::detail::Lanes;
  using NonInteger = Real;
  using Nested = Real;
};

template <class Operation>
struct Eigen::ScalarBinaryOpTraits<berth::detail::Lanes, double, Operation> {
  using ReturnType = berth::detail::Lanes;
};
template <class Operation>
struct Eigen::ScalarBinaryOpTraits<double, berth::detail::Lanes, Operation> {
  using ReturnType = berth::detail::Lanes;
};

/// With AVX-512, xsimd 8 subtracts from zero, which loses the sign of a zero.
template <>
inline berth::detail::Lanes berth::detail::Lanes::operator-() const noexcept {
  return *this ^ berth::detail::Lanes(-0.0);
}

namespace berth::detail {

template <>
inline HalfAngle<Lanes> half_angle(const Lanes& angle_squared) {
  if (all(is_small_angle(angle_squared))) [[likely]] {
    return half_angle_series(angle_squared);
  }
  const auto [cosine, sine_over_angle] = lane_by_lane<Lanes>(plain_half_angle, angle_squared);
  return {cosine, sine_over_angle};
}

/// One singular lane stops them all, and each run then takes that step alone.
template <>
inline bool is_lost_in_rounding(const Lanes& pivot, const Lanes& size) {
  return any(pivot <= share_lost_in_rounding<Lanes> * size);
}

}  // namespace berth::detail
