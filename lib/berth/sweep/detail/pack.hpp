// A scalar that holds one double for each of several runs. Each lane is rounded just as a lone double would be.
//
// It is compiled for the baseline instruction set, and becomes AVX2 or AVX-512 code by being inlined into a function
// with that target. So vectors cross between targets only by reference: how they pass by value depends on the target.
#pragma once

#include <cmath>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#include <berth/core/rotation.hpp>

namespace berth::detail {

template <int Width>
struct Pack {
  // Eigen aligns its fixed arrays to 16 bytes, and Clang refuses that for a type that asks for more.
  typedef double Lanes __attribute__((vector_size(8 * Width), aligned(16)));

  Lanes lanes;

  Pack() = default;
  Pack(double value) : lanes(value - Lanes{}) {}  // Adding zero would lose the sign of -0.
  explicit Pack(int value) : Pack(static_cast<double>(value)) {}
  explicit Pack(const Lanes& values) : lanes(values) {}

  friend Pack operator+(const Pack& a, const Pack& b) { return Pack(a.lanes + b.lanes); }
  friend Pack operator-(const Pack& a, const Pack& b) { return Pack(a.lanes - b.lanes); }
  friend Pack operator*(const Pack& a, const Pack& b) { return Pack(a.lanes * b.lanes); }
  friend Pack operator/(const Pack& a, const Pack& b) { return Pack(a.lanes / b.lanes); }
  friend Pack operator-(const Pack& a) { return Pack(-a.lanes); }
};

template <int Width>
inline void take_root(Pack<Width>& x) {
  for (int lane = 0; lane < Width; ++lane) x.lanes[lane] = std::sqrt(x.lanes[lane]);
}

/// A bit for each lane in which a < b.
template <int Width>
[[nodiscard]] inline unsigned lanes_under(const Pack<Width>& a, const Pack<Width>& b) {
  unsigned bits = 0;
  for (int lane = 0; lane < Width; ++lane) bits |= static_cast<unsigned>(a.lanes[lane] < b.lanes[lane]) << lane;
  return bits;
}

#if defined(__x86_64__)
[[gnu::target("avx2")]] inline void take_root(Pack<4>& x) { x.lanes = _mm256_sqrt_pd(x.lanes); }
[[gnu::target("avx512f")]] inline void take_root(Pack<8>& x) { x.lanes = _mm512_maskz_sqrt_pd(0xFF, x.lanes); }

[[nodiscard, gnu::target("avx2")]] inline unsigned lanes_under(const Pack<4>& a, const Pack<4>& b) {
  return static_cast<unsigned>(_mm256_movemask_pd(_mm256_cmp_pd(a.lanes, b.lanes, _CMP_LT_OQ)));
}
[[nodiscard, gnu::target("avx512f")]] inline unsigned lanes_under(const Pack<8>& a, const Pack<8>& b) {
  return _mm512_cmp_pd_mask(a.lanes, b.lanes, _CMP_LT_OQ);
}
#endif

template <int Width>
[[nodiscard]] inline Pack<Width> sqrt(const Pack<Width>& x) {
  Pack<Width> root = x;
  take_root(root);
  return root;
}

template <int Width>
[[gnu::noinline]] void half_angle_by_lane(const Pack<Width>& angle_squared, HalfAngle<Pack<Width>>& half) {
  for (int lane = 0; lane < Width; ++lane) {
    const HalfAngle<double> one = half_angle(double{angle_squared.lanes[lane]});
    half.cosine.lanes[lane] = one.cosine;
    half.sine_over_angle.lanes[lane] = one.sine_over_angle;
  }
}

template <int Width>
[[nodiscard]] inline HalfAngle<Pack<Width>> half_angle(const Pack<Width>& angle_squared) {
  const Pack<Width> sixth_power = angle_squared * angle_squared * angle_squared, bound(1000 * epsilon<double>());
  if (lanes_under(sixth_power, bound) == (1U << Width) - 1) [[likely]] {
    return half_angle_series(angle_squared);
  }
  const Pack<Width> kept = angle_squared;
  HalfAngle<Pack<Width>> half;
  half_angle_by_lane(kept, half);
  return half;
}

}  // namespace berth::detail

template <int Width>
struct Eigen::NumTraits<berth::detail::Pack<Width>> : Eigen::NumTraits<double> {
  using Real = berth::detail::Pack<Width>;
  using NonInteger = Real;
  using Nested = Real;
};
