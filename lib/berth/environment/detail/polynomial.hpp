// Polynomials that stand in for functions which are smooth but dear.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <type_traits>

namespace berth::detail {

inline constexpr std::size_t polynomial_terms = 8;

/// The zeros of the Chebyshev polynomial of degree 8.
inline constexpr std::array<double, polynomial_terms> polynomial_nodes{
    -0.9807852804032304, -0.8314696123025452, -0.5555702330196022, -0.19509032201612828,
    0.19509032201612828, 0.5555702330196022,  0.8314696123025452,  0.9807852804032304};

/// N polynomials of degree 7 in one variable, which runs from -1 to 1.
template <std::size_t N>
struct Polynomial {
  using Values = std::array<double, N>;

  std::array<Values, polynomial_terms> terms{};  ///< From the constant up.

  /// Passes through `function(x)` at the nodes.
  template <class Function>
  [[nodiscard]] static Polynomial fit(const Function& function) {
    Polynomial result;
    for (std::size_t i = 0; i < polynomial_terms; ++i) result.terms[i] = function(polynomial_nodes[i]);
    result.solve();
    return result;
  }

  template <class Scalar = double>
  [[nodiscard]] std::array<Scalar, N> at(const std::type_identity_t<Scalar>& x) const {
    // Estrin's grouping: the chain of dependent operations is half as long as Horner's.
    const Scalar x2 = x * x, x4 = x2 * x2;
    std::array<Scalar, N> values;
    for (std::size_t j = 0; j < N; ++j) {
      const auto pair = [&](std::size_t i) { return terms[i][j] + x * terms[i + 1][j]; };
      values[j] = (pair(0) + x2 * pair(2)) + x4 * (pair(4) + x2 * pair(6));
    }
    return values;
  }

  [[nodiscard]] Values slope(double x) const {
    Values values{};
    for (std::size_t i = polynomial_terms - 1; i > 0; --i) {
      for (std::size_t j = 0; j < N; ++j) values[j] = values[j] * x + static_cast<double>(i) * terms[i][j];
    }
    return values;
  }

 private:
  /// From values to Newton's divided differences, and from those to powers (Bjorck and Pereyra).
  void solve() {
    for (std::size_t k = 1; k < polynomial_terms; ++k) {
      for (std::size_t i = polynomial_terms - 1; i >= k; --i) {
        const double gap = polynomial_nodes[i] - polynomial_nodes[i - k];
        for (std::size_t j = 0; j < N; ++j) terms[i][j] = (terms[i][j] - terms[i - 1][j]) / gap;
      }
    }
    for (std::size_t k = polynomial_terms - 1; k-- > 0;) {
      for (std::size_t i = k; i + 1 < polynomial_terms; ++i) {
        for (std::size_t j = 0; j < N; ++j) terms[i][j] -= polynomial_nodes[k] * terms[i + 1][j];
      }
    }
  }
};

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
