// One source for every vector unit, in the vector types that GCC and Clang share. This file is compiled on its own,
// with fused multiply-add allowed, and so includes nothing that another file might also instantiate.
#include <cstddef>
#include <cstring>

#include <berth/environment/detail/harmonics_kernel.hpp>

namespace berth::detail {
namespace {

using TwoLanes [[gnu::vector_size(16)]] = double;
using FourLanes [[gnu::vector_size(32)]] = double;
using EightLanes [[gnu::vector_size(64)]] = double;

template <class Lanes>
constexpr int lane_count = sizeof(Lanes) / sizeof(double);  // NOLINT(bugprone-sizeof-expression): one lane is a double

// Vectors pass by reference, since how they pass by value depends on the instruction set.
template <class Lanes>
[[gnu::always_inline]] inline void load(Lanes& lanes, const double* from) {
  std::memcpy(&lanes, from, sizeof lanes);
}

template <class Lanes>
[[gnu::always_inline]] inline double lane_total(const Lanes& v) {
  if constexpr (lane_count<Lanes> == 8) {
    return lane_total(FourLanes(__builtin_shufflevector(v, v, 0, 1, 2, 3) + __builtin_shufflevector(v, v, 4, 5, 6, 7)));
  } else if constexpr (lane_count<Lanes> == 4) {
    return lane_total(TwoLanes(__builtin_shufflevector(v, v, 0, 1) + __builtin_shufflevector(v, v, 2, 3)));
  } else if constexpr (lane_count<Lanes> == 2) {
    return v[0] + v[1];
  } else {
    return v;
  }
}

template <class Lanes>
struct Complex {
  Lanes real, imaginary;

  /// This becomes a times b, where b is the same in each lane.
  [[gnu::always_inline]] void set_product(const Complex& a, const Complex<double>& b) {
    const Lanes new_real = a.real * b.real - a.imaginary * b.imaginary;
    imaginary = a.real * b.imaginary + a.imaginary * b.real;
    real = new_real;
  }
};

/// The sums over the degrees of each order in a block, with C in the real parts and S in the imaginary.
template <class Lanes>
struct OrderSums {
  Complex<Lanes> plain{}, sloped{}, weighted{};

  [[gnu::always_inline]] void add_rows(const double*& row, int count, const Lanes& order, double x,
                                       double rho_squared) {
    constexpr std::ptrdiff_t lanes = lane_count<Lanes>;
    Lanes q = Lanes{} + 1.0, q_before{}, slope{}, slope_before{}, weight = order + 1.0;
#pragma GCC unroll 2
    for (int k = 0; k < count; ++k, row += 3 * lanes) {
      Lanes beta, c, s;
      load(beta, row);
      load(c, row + lanes);
      load(s, row + 2 * lanes);
      const Lanes weighted_q = weight * q;
      plain.real += c * q;
      plain.imaginary += s * q;
      sloped.real += c * slope;
      sloped.imaginary += s * slope;
      weighted.real += c * weighted_q;
      weighted.imaginary += s * weighted_q;

      const Lanes pull = beta * rho_squared;
      const Lanes next_q = x * q - pull * q_before, next_slope = x * slope + (q - pull * slope_before);
      q_before = q;
      q = next_q;
      slope_before = slope;
      slope = next_slope;
      weight += 1.0;
    }
  }
};

template <class Lanes>
[[gnu::always_inline]] inline KernelSums sum_orders(const KernelTable& table, const Complex<double>& w, double x,
                                                    double rho_squared) {
  constexpr int lanes = lane_count<Lanes>;
  // Entry j + 1 is w^j. Entry 0 is only ever multiplied by the order 0.
  double real[lanes + 2] = {0, 1, w.real}, imaginary[lanes + 2] = {0, 0, w.imaginary};
#pragma GCC unroll 8
  for (int j = 2; j < lanes; ++j) {
    const int a = j / 2 + 1, b = j - j / 2 + 1;
    real[j + 1] = real[a] * real[b] - imaginary[a] * imaginary[b];
    imaginary[j + 1] = real[a] * imaginary[b] + imaginary[a] * real[b];
  }
  Complex<Lanes> below, power;  // w^(m - 1) and w^m
  load(below.real, real);
  load(below.imaginary, imaginary);
  load(power.real, real + 1);
  load(power.imaginary, imaginary + 1);
  below.set_product(below, {table.unscale, 0});
  power.set_product(power, {table.unscale, 0});

  static constexpr double first_orders[] = {0, 1, 2, 3, 4, 5, 6, 7};
  Lanes order, along_s{}, along_t{}, along_u{}, weighted{};
  load(order, first_orders);
  const double* row = table.rows;
  for (int first = 0; first <= table.order; first += lanes) {
    OrderSums<Lanes> sums;
    sums.add_rows(row, table.degree - first + 1, order, x, rho_squared);
    along_s += order * (sums.plain.real * below.real + sums.plain.imaginary * below.imaginary);
    along_t += order * (sums.plain.imaginary * below.real - sums.plain.real * below.imaginary);
    along_u += sums.sloped.real * power.real + sums.sloped.imaginary * power.imaginary;
    weighted += sums.weighted.real * power.real + sums.weighted.imaginary * power.imaginary;
    below.set_product(power, {real[lanes], imaginary[lanes]});
    power.set_product(below, w);
    order += static_cast<double>(lanes);
  }
  return {lane_total(along_s), lane_total(along_t), lane_total(along_u), lane_total(weighted)};
}

template <class Lanes>
KernelSums sum_plainly(const KernelTable& table, double w_real, double w_imaginary, double x, double rho_squared) {
  return sum_orders<Lanes>(table, {w_real, w_imaginary}, x, rho_squared);
}

#if defined(__x86_64__)
[[gnu::target("avx2,fma")]] KernelSums sum_with_avx2(const KernelTable& table, double w_real, double w_imaginary,
                                                     double x, double rho_squared) {
  return sum_orders<FourLanes>(table, {w_real, w_imaginary}, x, rho_squared);
}

[[gnu::target("avx512f,avx512vl,fma")]] KernelSums sum_with_avx512(const KernelTable& table, double w_real,
                                                                   double w_imaginary, double x, double rho_squared) {
  return sum_orders<EightLanes>(table, {w_real, w_imaginary}, x, rho_squared);
}
#endif

}  // namespace

bool is_available(VectorUnit unit) {
#if defined(__x86_64__)
  __builtin_cpu_init();
  if (unit == VectorUnit::avx2) return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  if (unit == VectorUnit::avx512) return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl");
#endif
  return unit == VectorUnit::scalar || unit == VectorUnit::baseline;
}

VectorUnit widest_vector_unit() {
  static const VectorUnit widest = is_available(VectorUnit::avx512) ? VectorUnit::avx512
                                   : is_available(VectorUnit::avx2) ? VectorUnit::avx2
                                                                    : VectorUnit::baseline;
  return widest;
}

HarmonicsKernel harmonics_kernel(VectorUnit unit) {
#if defined(__x86_64__)
  if (unit == VectorUnit::avx512) return sum_with_avx512;
  if (unit == VectorUnit::avx2) return sum_with_avx2;
#endif
  return unit == VectorUnit::scalar ? sum_plainly<double> : sum_plainly<TwoLanes>;
}

}  // namespace berth::detail
