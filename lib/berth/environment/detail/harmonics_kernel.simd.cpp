// The one place that fuses multiplications with additions, where the unit can.
#include <cstddef>

#include <berth/environment/detail/harmonics_kernel.hpp>
#include <berth/support/detail/simd.hpp>

namespace berth::detail {
namespace {

constexpr int orders_in_block = static_cast<int>(Lanes::size);

double lane_total(const Lanes& lanes) {
  double parts[orders_in_block];
  lanes.store_unaligned(parts);
#pragma GCC unroll 3
  for (int half = orders_in_block / 2; half > 0; half /= 2) {
#pragma GCC unroll 4
    for (int i = 0; i < half; ++i) parts[i] += parts[i + half];
  }
  return parts[0];
}

struct ComplexLanes {
  Lanes real = 0.0, imaginary = 0.0;

  [[nodiscard]] ComplexLanes times(const Lanes& x, const Lanes& y) const {
    return {fnma(imaginary, y, real * x), fma(real, y, imaginary * x)};
  }
  [[nodiscard]] Lanes dot(const ComplexLanes& other) const {
    return fma(real, other.real, imaginary * other.imaginary);
  }
  void add(const Lanes& weight, const ComplexLanes& term) {
    real = fma(weight, term.real, real);
    imaginary = fma(weight, term.imaginary, imaginary);
  }
};

/// The sums over the degrees of each order in a block, with C in the real parts and S in the imaginary.
struct OrderSums {
  ComplexLanes plain, sloped, weighted;

  OrderSums(const double*& row, int count, const Lanes& order, const Lanes& x, const Lanes& rho_squared) {
    Lanes q = 1.0, q_before = 0.0, slope = 0.0, slope_before = 0.0, weight = order + 1.0;
#pragma GCC unroll 2
    for (int k = 0; k < count; ++k, row += 3 * Lanes::size) {
      const ComplexLanes term{Lanes::load_aligned(row + Lanes::size), Lanes::load_aligned(row + 2 * Lanes::size)};
      plain.add(q, term);
      sloped.add(slope, term);
      weighted.add(weight * q, term);

      const Lanes pull = Lanes::load_aligned(row) * rho_squared;
      const Lanes next_q = fms(x, q, pull * q_before), next_slope = fma(x, slope, fnma(pull, slope_before, q));
      q_before = q;
      q = next_q;
      slope_before = slope;
      slope = next_slope;
      weight += 1.0;
    }
  }
};

}  // namespace

template <>
[[gnu::flatten]] KernelSums sum_harmonics<this_vector_unit>(const KernelTable& table, double w_real, double w_imaginary,
                                                            double twice_u_rho, double rho_squared) {
  constexpr int lanes = orders_in_block;
  // By squaring: w^(m - 1) and w^m for the first block, and what takes the second to the next block's first. For the
  // order 0 the first is only ever multiplied by that order.
  ComplexLanes below{table.unscale}, power = below, stride{1.0}, square{w_real, w_imaginary};
#pragma GCC unroll 3
  for (int bit = 0; 1 << bit < lanes; ++bit) {
    // Entry m + 1 of a row is that binary digit of m.
    static constexpr double digits[3][9] = {
        {0, 0, 1, 0, 1, 0, 1, 0, 1}, {0, 0, 0, 1, 1, 0, 0, 1, 1}, {0, 0, 0, 0, 0, 1, 1, 1, 1}};
    const auto times_square = [&](const ComplexLanes& so_far, int first) {
      const auto is_set = Lanes::load_unaligned(digits[bit] + first) > 0.0;
      return so_far.times(select(is_set, square.real, Lanes(1)), select(is_set, square.imaginary, Lanes(0)));
    };
    below = times_square(below, 0);
    power = times_square(power, 1);
    stride = stride.times(square.real, square.imaginary);
    square = square.times(square.real, square.imaginary);
  }

  static constexpr double first_orders[] = {0, 1, 2, 3, 4, 5, 6, 7};
  Lanes order = Lanes::load_unaligned(first_orders), along_s = 0.0, along_t = 0.0, along_u = 0.0, weighted = 0.0;
  const double* row = table.rows;
  for (int first = 0; first <= table.order; first += lanes) {
    const OrderSums sums(row, table.degree - first + 1, order, twice_u_rho, rho_squared);
    along_s = fma(order, sums.plain.dot(below), along_s);
    along_t = fma(order, sums.plain.dot({-below.imaginary, below.real}), along_t);
    along_u += sums.sloped.dot(power);
    weighted += sums.weighted.dot(power);
    below = power.times(stride.real, stride.imaginary);
    power = below.times(w_real, w_imaginary);
    order += static_cast<double>(lanes);
  }
  return {lane_total(along_s), lane_total(along_t), lane_total(along_u), lane_total(weighted)};
}

}  // namespace berth::detail
