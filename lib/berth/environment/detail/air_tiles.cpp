// The thermosphere's column as polynomials in height and temperature.
#include <atomic>
#include <bit>
#include <cmath>
#include <mutex>
#include <optional>

#include <berth/environment/detail/air_column.hpp>
#include <berth/support/detail/polynomial.hpp>

namespace berth::detail {
namespace {

// The tiles. Their edges fall on the layers' edges. A column is one unit of 20000 K over the exospheric temperature,
// since the logarithm of each gas's density is nearly linear in that.
constexpr double tiles_bottom = 200, tile_height = 20, coldness_unit = 20000;
constexpr int tile_rows = 40, first_tile_column = 8, tile_columns = 32;

using AirPair = std::array<double, 2>;

/// Of two values that `Read` takes from a column at a height. Pages that are never written cost nothing.
template <AirPair (*Read)(const AirColumn& air, double z)>
class AirTiles {
 public:
  /// Nothing outside the tiles.
  [[nodiscard]] std::optional<AirPair> at(double z, double exospheric_temperature) {
    const double up = (z - tiles_bottom) / tile_height, across = coldness_unit / exospheric_temperature;
    if (!(up > 0 && up <= tile_rows && across >= first_tile_column && across < first_tile_column + tile_columns)) {
      return std::nullopt;
    }
    // An edge belongs to the tile below it, as 500 km belongs to the air without hydrogen.
    const int whole = static_cast<int>(up), row = whole == up ? whole - 1 : whole, column = static_cast<int>(across);
    const auto index = static_cast<std::size_t>(row * tile_columns + column - first_tile_column);
    if (!fitted_[index].load(std::memory_order_acquire)) fit(index, row, column);
    Polynomial<2> in_height;
    in_height.terms = std::bit_cast<decltype(in_height.terms)>(tiles_[index].at(2 * (across - column) - 1));
    return in_height.at(2 * (up - row) - 1);
  }

 private:
  using Tile = Polynomial<2 * polynomial_terms>;
  static constexpr std::size_t count = std::size_t{tile_rows} * tile_columns;

  [[gnu::noinline]] void fit(std::size_t index, int row, int column) {
    const std::lock_guard lock(mutex_);
    if (fitted_[index]) return;
    const double bottom = tiles_bottom + row * tile_height;
    // For each temperature, the two values as polynomials in height.
    tiles_[index] = Tile::fit([&](double across) {
      const AirColumn air(coldness_unit / (column + (1 + across) / 2), bottom);
      const auto in_height =
          Polynomial<2>::fit([&](double up) { return Read(air, bottom + tile_height * (1 + up) / 2); });
      return std::bit_cast<Tile::Values>(in_height.terms);
    });
    fitted_[index].store(true, std::memory_order_release);
  }

  std::mutex mutex_;
  std::array<std::atomic<bool>, count> fitted_{};
  std::array<Tile, count> tiles_{};
};

AirPair log_density_and_helium(const AirColumn& air, double z) {
  const AirSample sample = air.at(z);
  return {std::log(sample.density), sample.helium_share};
}

AirPair temperature_and_molar_mass(const AirColumn& air, double z) { return std::bit_cast<AirPair>(air.gas_at(z)); }

}  // namespace

AirSample tabulated_air(double z, double exospheric_temperature) {
  static constinit AirTiles<log_density_and_helium> tiles;
  const std::optional<AirPair> found = tiles.at(z, exospheric_temperature);
  return found ? AirSample{std::exp((*found)[0]), (*found)[1]} : AirColumn(exospheric_temperature, z).at(z);
}

GasSample tabulated_gas(double z, double exospheric_temperature) {
  static constinit AirTiles<temperature_and_molar_mass> tiles;
  const std::optional<AirPair> found = tiles.at(z, exospheric_temperature);
  return found ? std::bit_cast<GasSample>(*found) : AirColumn(exospheric_temperature, z).gas_at(z);
}

}  // namespace berth::detail
