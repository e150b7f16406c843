#include <berth/surfaces/detail/surface_laws.hpp>

namespace berth::detail {

DriftingGas::DriftingGas() {
  for (std::size_t piece = 0; piece < pieces_.size(); ++piece) {
    pieces_[piece] = Polynomial<2>::fit([&](double within) {
      const double x = (static_cast<double>(piece) + (1 + within) / 2) / pieces_per_unit - reach;
      const double share = std::erfc(-x);
      return std::array{std::exp(-x * x) * std::numbers::inv_sqrtpi + x * share, share};
    });
  }
}

const DriftingGas& DriftingGas::table() {
  static const DriftingGas gas;
  return gas;
}

std::array<double, 2> DriftingGas::at(double x) const {
  if (!(std::abs(x) < reach)) return x < 0 ? std::array{0.0, 0.0} : std::array{2 * x, 2.0};
  const double place = (x + reach) * pieces_per_unit;
  const auto piece = static_cast<std::size_t>(place);
  return pieces_[piece].at(2 * (place - static_cast<double>(piece)) - 1);
}

double DriftingGas::tail(double s) { return s < reach ? 2 * s * std::exp(-s * s) * std::numbers::inv_sqrtpi : 0; }

}  // namespace berth::detail
