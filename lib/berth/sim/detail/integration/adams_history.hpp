// What Adams's method remembers, and the arithmetic of one of its steps, for any scalar.
#pragma once

#include <algorithm>
#include <array>

#include <berth/sim/detail/integration/state.hpp>

namespace berth::detail {

inline constexpr std::size_t highest_adams_order = 12;

template <class Scalar>
using AdamsRow = std::array<Scalar, highest_adams_order + 2>;

/// How a step is to be taken. A lane whose order is 0 sits it out, and keeps its history.
template <class Scalar>
struct AdamsPlan {
  Scalar order = 0.0, tolerance = 1.0;
  Scalar known = 0.0;  ///< Of the differences, so many have the points that they need.

  auto members() { return std::tie(order, tolerance, known); }
};

/// Squares of errors, as multiples of what the tolerance allows in the worst part of the state.
template <class Scalar>
struct AdamsErrors {
  Scalar of_step = 0.0;  ///< Above 1, the step has failed and the history is as it was.
  /// Otherwise, what equal steps of this length would have at the step's own order, and at those about it.
  Scalar two_below = never, below = never, own = never, above = never;

  auto members() { return std::tie(of_step, two_below, below, own, above); }
};

/// The system must be a position and a rotation, and no more. These are divided differences of the accelerations and of
/// the slope of the plain quaternion, in Krogh's scaling. The position comes from the second integral, as in Gauss and
/// Jackson's method. A step predicts, evaluates, corrects and evaluates again. The second evaluation is so near the
/// first that it shares its dear fields.
template <class Scalar>
struct AdamsHistory {
  using State = StateOf<Scalar>;
  using Row = AdamsRow<Scalar>;
  /// The linear and the angular acceleration, then the quaternion's slope.
  using Slope = Eigen::Matrix<Scalar, 10, 1>;

  /// The first and the second integral of each of Newton's polynomials over part of a step, for a step of 1.
  struct Integrals {
    Row once{}, twice{};

    auto members() { return std::tie(once, twice); }
  };

  /// What depends only on the spacing of the steps.
  struct Grid {
    Scalar h = 0.0;
    Row spans{};   ///< From the step's start back to each earlier point.
    Row shares{};  ///< The step's length over that from its end back to each of them.
    Row scales{};  ///< What carries each difference over to this step.
    Row evened{};  ///< What turns each difference into the error that equal steps of this length would have.
    Integrals whole;

    auto members() { return std::tie(h, spans, shares, scales, evened, whole); }

    /// In the lanes that `moves` marks.
    void set(const Scalar& step, const Row& spans_before, const Mask<Scalar>& moves = true);
    [[nodiscard]] Integrals integrals(double fraction) const;
  };

  std::array<Slope, highest_adams_order + 2> differences;  ///< At the end of the last step.
  std::array<Slope, highest_adams_order + 1> terms;  ///< Of the last step's polynomial. The last used corrects it.
  Row spans{};
  Grid grid;

  AdamsHistory() {
    differences.fill(Slope::Zero());
    terms.fill(Slope::Zero());
  }

  auto members() { return std::tie(differences, terms, spans, grid); }

  /// `System` has `accelerate(t, state, acceleration)`, and `accelerate_nearby` likewise.
  template <class System>
  [[nodiscard]] static Slope slope_at(System& system, const Scalar& t, const State& state, bool is_nearby = false) {
    Slope slope;
    is_nearby ? system.accelerate_nearby(t, state, slope.data()) : system.accelerate(t, state, slope.data());
    const Vector3<Scalar> half_rate = scaled(0.5, three_at(state.v.data() + 3));
    set_rotation(slope.data(), 6,
                 rotation_at(state.q.data(), 3) * Rotation<Scalar>::from_unit_quaternion(0.0, half_rate));
    return slope;
  }

  /// Tries a step from the end of the last.
  template <class System>
  [[nodiscard]] AdamsErrors<Scalar> try_step(System& system, const Configuration& configuration,
                                             const AdamsPlan<Scalar>& plan, const Scalar& t, const Scalar& h,
                                             const State& from, State& to);

  /// The state at a fraction of the last step, by that step's own plan.
  void interpolate(double fraction, const AdamsPlan<double>& plan, const State& from, State& at) const {
    const auto count = static_cast<std::size_t>(plan.order) + 1;
    move<false>(integrate(grid.integrals(fraction), count), fraction, plan.tolerance, from, at);
  }

 private:
  struct Change {
    Slope first;             ///< Of the velocities and the quaternion, over the step's length.
    Vector3<Scalar> second;  ///< Of the position, beyond coasting, over its square.
  };

  class Orders;
  class ErrorNorm;

  [[nodiscard]] Change integrate(const Integrals& weights, std::size_t count) const {
    using Four = Eigen::Matrix<Scalar, 4, 1>;
    Slope first = Slope::Zero();
    Four second = Four::Zero();
    // The smallest first, which rounds least.
    for (std::size_t i = count; i-- > 0;) {
      first += weights.once[i] * terms[i];
      second += weights.twice[i] * terms[i].template head<4>();
    }
    return {first, second.template head<3>()};
  }

  template <bool Compensated>
  void move(const Change& change, double fraction, const Scalar& tolerance, const State& from, State& to) const;
  void remember(const Orders& orders, const Scalar& known, const Mask<Scalar>& passed, const Slope& slope,
                Slope difference);
};

/// The order of each lane. Loops go over all that any lane needs, so for a lone run each test is known to hold.
template <class Scalar>
class AdamsHistory<Scalar>::Orders {
 public:
  std::size_t least = highest_adams_order, most = 1;

  explicit Orders(const Scalar& each) : each_(each) {
    for (std::size_t lane = 0; lane < lane_count<Scalar>; ++lane) {
      double order = 0;
      read_lane(each, lane, order);
      if (order == 0) continue;
      least = std::min(least, static_cast<std::size_t>(order));
      most = std::max(most, static_cast<std::size_t>(order));
    }
  }

  [[nodiscard]] Mask<Scalar> exceed(std::size_t i) const {
    if constexpr (is_one_lane<Scalar>) return true;
    return each_ > static_cast<double>(i);
  }
  [[nodiscard]] Mask<Scalar> are(std::size_t i) const {
    if constexpr (is_one_lane<Scalar>) return true;
    return each_ == static_cast<double>(i);
  }
  /// The entry at each lane's order, or so many after it.
  [[nodiscard]] Scalar pick(const Scalar* row, std::ptrdiff_t after = 0) const {
    Scalar picked = (row + least)[after];
    for (std::size_t i = least + 1; i <= most; ++i) picked = choose(are(i), (row + i)[after], picked);
    return picked;
  }

 private:
  Scalar each_;
};

template <class Scalar>
class AdamsHistory<Scalar>::ErrorNorm {
 public:
  ErrorNorm(const Configuration& configuration, const State& state, const Scalar& h, const Scalar& tolerance) {
    using std::abs;
    const Configuration::Block &sum = configuration.blocks()[0], &rotation = configuration.blocks()[1];
    const auto size_of = [](const Scalar* three, double least) {
      return larger_of(larger_of(Scalar(least), abs(three[0])), larger_of<Scalar>(abs(three[1]), abs(three[2])));
    };
    const auto squared = [unit = h / tolerance](const Scalar& scale) { return unit * unit / (scale * scale); };
    // The position's error is under the step times the velocity's. A quaternion moves by half of the angle.
    linear_ = squared(
        smaller_of(size_of(state.v.data(), sum.least_velocity), size_of(state.q.data(), sum.least_position) / h));
    angular_ = squared(size_of(state.v.data() + 3, rotation.least_velocity));
    turn_ = squared(0.5);
  }

  [[nodiscard]] Scalar operator()(const Scalar& weight, const Slope& difference) const {
    const Slope s = difference.cwiseProduct(difference);
    const Scalar linear = linear_ * (s[0] + s[1] + s[2]), angular = angular_ * (s[3] + s[4] + s[5]),
                 turn = turn_ * ((s[6] + s[8]) + (s[7] + s[9]));
    return choose(linear + angular + turn < never, weight * weight * larger_of(larger_of(linear, angular), turn),
                  never);
  }

 private:
  Scalar linear_, angular_, turn_;
};

template <class Scalar>
void AdamsHistory<Scalar>::Grid::set(const Scalar& step, const Row& spans_before, const Mask<Scalar>& moves) {
  // What the corrector of each order lacks, for equal steps: the error is this times the step and the difference.
  static constexpr AdamsRow<double> error_constants = [] {
    AdamsRow<double> moulton{1};
    for (std::size_t order = 1; order < moulton.size(); ++order) {
      for (std::size_t i = 0; i < order; ++i) moulton[order] -= moulton[i] / static_cast<double>(order + 1 - i);
    }
    return moulton;
  }();
  const auto differs = [&](const Scalar& a, const Scalar& b) { return in_any_lane(moves && !(a == b)); };
  bool is_new = differs(step, h);
  for (std::size_t i = spans.size(); !is_new && i-- > 0;) is_new = differs(spans_before[i], spans[i]);
  if (!is_new) return;
  h = choose(moves, step, h);
  Scalar spacing = 1.0;
  scales[0] = evened[0] = 1.0;
  for (std::size_t i = 1; i < spans.size(); ++i) {
    spans[i] = choose(moves, spans_before[i], spans[i]);
    const Scalar reach = h + spans[i - 1];
    shares[i] = h / reach;
    scales[i] = choose(spans[i] > 0.0, scales[i - 1] * (reach / spans[i]), 0.0);
    spacing *= static_cast<double>(i) * shares[i];
    evened[i] = spacing * error_constants[i];
  }
  whole = integrals(1);
}

template <class Scalar>
auto AdamsHistory<Scalar>::Grid::integrals(double fraction) const -> Integrals {
  // Entry q is the polynomial's moment of degree q about the end of the part, which the next polynomial's come from.
  Row moments;
  double power = 1;
  for (std::size_t q = 0; q < moments.size(); ++q) moments[q] = (power *= fraction) / static_cast<double>(q + 1);
  Integrals result{{moments[0]}, {moments[1]}};
#pragma GCC unroll 12
  for (std::size_t i = 1; i <= highest_adams_order; ++i) {
    const Scalar at_end = 1.0 - shares[i] * (1 - fraction);
    for (std::size_t q = 0; q + i < moments.size(); ++q) moments[q] = at_end * moments[q] - shares[i] * moments[q + 1];
    result.once[i] = moments[0];
    result.twice[i] = moments[1];
  }
  return result;
}

template <class Scalar>
template <bool Compensated>
void AdamsHistory<Scalar>::move(const Change& change, double fraction, const Scalar& tolerance, const State& from,
                                State& to) const {
  using Numbers = typename State::Numbers;
  const Scalar h = grid.h;
  const auto add = [&](const Numbers& start, const Numbers& start_lost, Eigen::Index i, const Scalar& step,
                       Numbers& end, Numbers& end_lost) {
    Scalar value = start.data()[i], lost = start_lost.data()[i];
    if constexpr (Compensated) {
      add_compensated(value, lost, step);
      end_lost.data()[i] = lost;
    } else {
      value += step;
    }
    end.data()[i] = value;
  };
  const Scalar *q = from.q.data(), *v = from.v.data();
  BERTH_DETAIL_UNROLL
  for (Eigen::Index i = 0; i < 3; ++i) {
    add(from.q, from.q_lost, i, h * (fraction * v[i] + h * change.second[i]), to.q, to.q_lost);
  }
  BERTH_DETAIL_UNROLL
  for (Eigen::Index i = 0; i < 6; ++i) add(from.v, from.v_lost, i, h * change.first[i], to.v, to.v_lost);
  Rotation<Scalar> attitude =
      Rotation<Scalar>::from_unit_quaternion(q[3] + h * change.first[6],
                                             add_scaled(three_at(q + 4), h, three_at(change.first.data() + 7)))
          .renormalized();
  // One pass mends a length that is within the root of rounding.
  if (const Mask<Scalar> is_loose = tolerance > 1e-10; in_any_lane(is_loose)) {
    const Rotation<Scalar> mended = attitude.renormalized().renormalized();
    attitude = Rotation<Scalar>::from_unit_quaternion(choose(is_loose, mended.w(), attitude.w()),
                                                      choose(is_loose, mended.xyz(), attitude.xyz()));
  }
  set_rotation(to.q.data(), 3, attitude);
}

/// `difference` is the slope less that which was foretold.
template <class Scalar>
void AdamsHistory<Scalar>::remember(const Orders& orders, const Scalar& known, const Mask<Scalar>& passed,
                                    const Slope& slope, Slope difference) {
  for (std::size_t i = orders.least; i <= orders.most; ++i) {
    const Mask<Scalar> is_last = passed && orders.are(i);
    assign_where(is_last && known > static_cast<double>(i), differences[i + 1],
                 difference - grid.scales[i] * differences[i]);
    assign_where(is_last, differences[i], difference);
  }
  for (std::size_t i = orders.most; i-- > 1;) {
    assign_where(orders.exceed(i), difference, difference + terms[i]);
    assign_where(passed && orders.exceed(i), differences[i], difference);
  }
  assign_where(passed, differences[0], slope);
  for (std::size_t i = spans.size(); i-- > 2;) {
    spans[i] = choose(passed, choose(spans[i - 1] > 0.0, grid.h + spans[i - 1], 0.0), spans[i]);
  }
  spans[1] = choose(passed, grid.h, spans[1]);
}

template <class Scalar>
template <class System>
[[gnu::flatten]] AdamsErrors<Scalar> AdamsHistory<Scalar>::try_step(System& system, const Configuration& configuration,
                                                                    const AdamsPlan<Scalar>& plan, const Scalar& t,
                                                                    const Scalar& h, const State& from, State& to) {
  const Orders orders(plan.order);
  const Mask<Scalar> moves = orders.exceed(0);
  grid.set(h, spans, moves);
  Slope foretold = Slope::Zero();
  for (std::size_t i = orders.most; i-- > 0;) {
    assign_where(moves, terms[i], choose(orders.exceed(i), grid.scales[i], 0.0) * differences[i]);
    foretold += terms[i];
  }
  Change change = integrate(grid.whole, orders.most);
  move<false>(change, 1, plan.tolerance, from, to);

  const Slope correction = slope_at(system, t + h, to) - foretold;
  const ErrorNorm norm(configuration, from, h, plan.tolerance);
  const Scalar once = orders.pick(grid.whole.once.data());
  AdamsErrors<Scalar> errors{norm(once - orders.pick(grid.whole.once.data(), -1), correction)};
  const Mask<Scalar> passed = moves && errors.of_step <= 1.0;
  if (!in_any_lane(passed)) return errors;

  for (std::size_t i = orders.least; i <= orders.most; ++i) assign_where(orders.are(i), terms[i], correction);
  change.first += once * correction;
  change.second += orders.pick(grid.whole.twice.data()) * correction.template head<3>();
  move<true>(change, 1, plan.tolerance, from, to);
  const Slope slope = slope_at(system, t + h, to, true);
  remember(orders, plan.known, passed, slope, slope - foretold);
  // Entry i is of the order i - 1.
  std::array<Scalar, highest_adams_order + 3> by_order;
  for (std::size_t i = orders.least - 1; i <= orders.most + 2; ++i) {
    by_order[i] = i > 1 ? norm(grid.evened[i - 1], differences[i - 1]) : never;
  }
  const Scalar* of_order = by_order.data() + 1;
  return {errors.of_step, orders.pick(of_order, -2), orders.pick(of_order, -1), orders.pick(of_order),
          orders.pick(of_order, 1)};
}

}  // namespace berth::detail
