// Slow functions of time, as pieces of polynomials.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>

#include <berth/support/detail/polynomial.hpp>

namespace berth::detail {

/// Throws a run error for a time that is past a table's end, or is not a number.
[[noreturn]] void refuse_time(double t, double limit);

/// A function of time from 0 to a limit, as polynomials on a fixed grid. Each is fitted when it is first needed. The
/// grid alone decides which one serves a time, so a value does not depend on what was asked before.
template <std::size_t N>
class Interpolant {
 public:
  using Values = std::array<double, N>;

  /// The function is called only from 0 to `limit`, or to 1 s if that is later.
  explicit Interpolant(double span, double limit = std::numeric_limits<double>::infinity())
      : span_(span), limit_(std::max(limit, 1.0)) {}

  template <class Function>
  [[nodiscard]] Values at(double t, const Function& function) const {
    const Piece& piece = piece_at(t, function);
    return piece.polynomial.at((t - piece.middle) * piece.scale);
  }

  template <class Function>
  [[nodiscard]] Values rate(double t, const Function& function) const {
    const Piece& piece = piece_at(t, function);
    Values values = piece.polynomial.slope((t - piece.middle) * piece.scale);
    for (double& value : values) value *= piece.scale;
    return values;
  }

 private:
  struct Piece {
    double from = 0, until = 0;  ///< The times that it serves.
    double middle = 0, scale = 0;
    Polynomial<N> polynomial;
  };

  template <class Function>
  [[nodiscard]] const Piece& piece_at(double t, const Function& function) const {
    for (const Piece& piece : pieces_) {
      if (t >= piece.from && t < piece.until) return piece;
    }
    return fitted(t, function);
  }

  template <class Function>
  [[gnu::noinline]] const Piece& fitted(double t, const Function& function) const {
    // A step may end a rounding error past the limit.
    const double reach = limit_ + 1;
    if (!(t < reach)) refuse_time(t, limit_);
    double index = std::max(0.0, std::floor(t / span_));
    if (index > 0 && index * span_ > t) --index;
    // The last piece is fitted over a whole span too, which overlaps the one before it.
    const double end = std::min((index + 1) * span_, limit_), half = std::min(span_, end) / 2, middle = end - half;
    Piece& piece = pieces_[std::fmod(index, 2) == 0 ? 0 : 1];
    piece = {index > 0 ? index * span_ : -std::numeric_limits<double>::infinity(), std::min((index + 1) * span_, reach),
             middle, 1 / half, Polynomial<N>::fit([&](double x) { return function(middle + half * x); })};
    return piece;
  }

  double span_, limit_;
  mutable std::array<Piece, 2> pieces_;  ///< Two, so that a step across a join fits neither side again.
};

}  // namespace berth::detail
