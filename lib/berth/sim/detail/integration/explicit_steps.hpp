// One step of an explicit Runge-Kutta method on a Configuration, for any scalar.
#pragma once

#include <span>
#include <vector>

#include <berth/sim/detail/integration/state.hpp>
#include <berth/sim/detail/integration/tableau.hpp>

namespace berth::detail {

/// Munthe-Kaas's construction: the method integrates the displacement u from the step's start, with q = q0 (+) u, and
/// so keeps its full order on rotations. The turn in a step must stay well under 2 pi. It allocates only when made.
///
/// `System` has `accelerate(t, state, acceleration)`.
template <class Scalar, class System>
class ExplicitSteps {
 public:
  using State = StateOf<Scalar>;

  ExplicitSteps(const Configuration& configuration, System& system)
      : configuration_(configuration),
        system_(system),
        size_(configuration.velocities()),
        rows_((2 * size_ + run_length - 1) / run_length * run_length),
        numbers_(static_cast<std::size_t>(rows_ * column_count), 0.0),
        trial_(configuration) {}

  /// Takes the first slope. Steps of any length from that same start may follow.
  void start(const Scalar& t, const State& from) {
    std::copy_n(from.v.data(), size_, column(0));
    system_.accelerate(t, from, column(0) + size_);
  }

  /// `to` may be `from`.
  void step(const tableau::Method& method, const Scalar& t, const Scalar& h, const State& from, State& to) {
    const std::size_t stages = method.rows.size() - 1;
    for (std::size_t i = 1; i < stages; ++i) take_slope(i, method.rows[i], t + method.nodes[i] * h, h, from);
    combine_differences(method.rows[stages], stages, 1);
    to = from;
    configuration_.advance(to.q.data(), column(change), h, to.q.data(), to.q_lost.data());
    add_to_velocity(column(change) + size_, h, to);
  }

  /// Takes at least one step of a leg, and no more once any lane is low or has had a sudden one, or `must_stop()`.
  /// `peaks` are as is_sudden() takes them.
  template <class MustStop>
  TakenOf<Scalar> take_leg(const tableau::Method& method, const LegOf<Scalar>& leg, const Scalar* peaks, State& state,
                           const MustStop& must_stop) {
    return repeat(leg, peaks, state, must_stop, [&](const Scalar& t) {
      start(t, state);
      step(method, t, leg.h, state, state);
    });
  }

  /// The error of a step of dop853 just taken, as a multiple of what the tolerance allows in the worst block.
  [[nodiscard]] Scalar error(const Scalar& h, const State& from, const State& to, const Scalar& tolerance) {
    using std::sqrt;
    Scalar *of_fifth = column(change), *of_third = column(other_change), worst = 0.0;
    combine(tableau::dop853_error5, tableau::dop853_stages, h, of_fifth);
    combine(tableau::dop853_error3, tableau::dop853_stages, h, of_third);
    each_error_scale(configuration_, from, to, [&](Eigen::Index start, Eigen::Index count, const Scalar& scale) {
      Scalar fifth = 0.0, third = 0.0;
      const Scalar per_scale = 1.0 / scale;
      for (Eigen::Index i = start; i < start + count; ++i) {
        fifth += (of_fifth[i] * per_scale) * (of_fifth[i] * per_scale);
        third += (of_third[i] * per_scale) * (of_third[i] * per_scale);
      }
      // DOP853's blend of its two estimates, which behaves as one of eighth order.
      const Scalar blend = choose(fifth == 0.0, Scalar(0), fifth / sqrt(fifth + 0.01 * third));
      worst = choose(blend >= 0.0, larger_of(worst, blend / tolerance), never);
    });
    return choose(to.is_finite(), worst, never);
  }

  /// Takes further slopes after a step of dop853, and makes the polynomial that gives the state within it.
  void prepare_interpolation(const Scalar& t, const Scalar& h, const State& from) {
    using namespace tableau;
    for (std::size_t i = dop853_stages; i < most_stages; ++i)
      take_slope(i, dop853_rows[i], t + dop853_nodes[i] * h, h, from);
    combine_differences(dop853_rows[dop853_stages], dop853_stages, 0);
    const Scalar *first = column(0), *last = column(dop853_stages), *mean = column(change);
    for (Eigen::Index i = 0; i < 2 * size_; ++i) {
      term(0)[i] = h * (mean[i] + first[i]);
      term(1)[i] = -h * mean[i];
      term(2)[i] = h * (2.0 * mean[i] + (first[i] - last[i]));
    }
    for (Eigen::Index k = 3; k < dense_terms; ++k) {
      combine_differences(dop853_dense[k - 3], most_stages, 0);
      for (Eigen::Index i = 0; i < 2 * size_; ++i) term(k)[i] = h * mean[i];
    }
  }

  /// Its terms one after another, each with the displacement above the velocity.
  [[nodiscard]] std::span<Scalar> polynomial() { return {term(0), static_cast<std::size_t>(2 * size_ * dense_terms)}; }

 protected:
  static constexpr Eigen::Index dense_terms = 7;
  // The columns after the slopes. In each, the displacement stands above the velocity, and that above any padding.
  static constexpr std::size_t change = tableau::most_stages, other_change = change + 1, first_term = change + 2;

  [[nodiscard]] Scalar* column(std::size_t index) { return numbers_.data() + static_cast<Eigen::Index>(index) * rows_; }
  [[nodiscard]] Scalar* term(Eigen::Index power) { return column(first_term) + power * 2 * size_; }

  template <class MustStop, class Step>
  TakenOf<Scalar> repeat(const LegOf<Scalar>& leg, const Scalar* peaks, const State& state, const MustStop& must_stop,
                         const Step& take_step) {
    TakenOf<Scalar> taken;
    do {
      take_step(leg.time(taken.steps));
      // The first slope starts with the velocities that the step began with.
      taken.sudden = is_sudden(configuration_, column(0), state.v.data(), peaks);
    } while (++taken.steps < leg.count && !in_any_lane(taken.sudden || leg.is_low(three_at(state.q.data()))) &&
             !must_stop());
    return taken;
  }

  void add_to_velocity(const Scalar* slope, const Scalar& h, State& state) const {
    Scalar *v = state.v.data(), *lost = state.v_lost.data();
    for (Eigen::Index i = 0; i < size_; ++i) add_compensated(v[i], lost[i], h * slope[i]);
  }

  const Configuration& configuration_;
  System& system_;
  Eigen::Index size_, rows_;
  std::vector<Scalar> numbers_;
  State trial_;

 private:
  static constexpr Eigen::Index column_count = first_term + dense_terms;
  /// Slopes are summed in runs of this many rows, which stay in registers. One rigid body is one run of doubles.
  static constexpr Eigen::Index run_length = is_one_lane<Scalar> ? 12 : 4;
  using Run = Eigen::Matrix<Scalar, run_length, 1>;

  /// h times the weighted sum of the first `count` slopes.
  [[gnu::flatten, gnu::noinline]] void combine(const tableau::Row& weights, std::size_t count, const Scalar h,
                                               Scalar* sum) {
    for (Eigen::Index row = 0; row < rows_; row += run_length) {
      Run total = Run::Zero();
      for (std::size_t i = 0; i < count; ++i) {
        if (weights[i] != 0) total += (h * weights[i]) * Run::Map(column(i) + row);
      }
      Run::Map(sum + row) = total;
    }
  }

  /// Weights that should sum to 1 or 0 do so only to rounding, which would bias every step alike. Weighing differences
  /// from the first slope takes that out. That slope itself then gets `whole`, in the column `change`.
  [[gnu::flatten, gnu::noinline]] void combine_differences(const tableau::Row& weights, std::size_t count,
                                                           double whole) {
    for (Eigen::Index row = 0; row < rows_; row += run_length) {
      const Run first = Run::Map(column(0) + row);
      Run total = Run::Zero();
      for (std::size_t i = 1; i < count; ++i) {
        if (weights[i] != 0) total += Scalar(weights[i]) * (Run::Map(column(i) + row) - first);
      }
      Run::Map(column(change) + row) = total + Scalar(whole) * first;
    }
  }

  void take_slope(std::size_t stage, const tableau::Row& weights, const Scalar& t, const Scalar& h, const State& from) {
    Scalar *moved = column(change), *v = trial_.v.data();
    combine(weights, stage, h, moved);
    for (Eigen::Index i = 0; i < size_; ++i) v[i] = from.v.data()[i] + moved[size_ + i];
    configuration_.displace(from.q.data(), moved, v, trial_.q.data(), column(stage));
    system_.accelerate(t, trial_, column(stage) + size_);
  }
};

}  // namespace berth::detail
