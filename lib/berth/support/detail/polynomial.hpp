// Polynomials that stand in for functions which are smooth but dear.
#pragma once

#include <array>
#include <cstddef>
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

}  // namespace berth::detail
