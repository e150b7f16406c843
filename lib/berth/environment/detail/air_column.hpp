// The air above one place in the Marshall Engineering Thermosphere, given its exospheric temperature (Jacchia, 1970).
// As in that model, heights are in kilometres and molar masses in grams. Every constant has the digits that JEOD's has.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <berth/environment/detail/polynomial.hpp>

namespace berth::detail {

/// Before the corrections for season and latitude.
struct AirSample {
  double density;       ///< kg/m3
  double helium_share;  ///< By mass.
};

class AirColumn {
 public:
  /// Samples are cheapest just above `lowest`, and none may be below it.
  AirColumn(double exospheric_temperature, double lowest);

  [[nodiscard]] double temperature(double z) const;

  /// From 90 km up.
  [[nodiscard]] AirSample at(double z) const;

 private:
  [[nodiscard]] double mixed_density(double z) const;
  [[nodiscard]] double scale_heights(std::size_t first_layer, double z) const;

  double at_inflection_, rise_, spread_;
  double density_at_105_ = 0, temperature_at_105_ = 0;
  std::size_t known_layers_ = 1;
  double known_scale_heights_ = 0;  ///< From 105 km to the top of the known layers, for a molar mass of 1.
};

/// AirColumn's answers, for a tenth of the cost: between 200 and 1000 km they come from polynomials in height and
/// temperature, on a fixed grid of tiles that are fitted when they are first needed.
class AirTable {
 public:
  AirTable();

  [[nodiscard]] AirSample at(double z, double exospheric_temperature) const;

 private:
  using Tile = Polynomial<2 * polynomial_terms>;

  [[nodiscard]] const Tile& tile(int row, int column) const;

  mutable std::vector<std::uint16_t> places_;  ///< One more than each tile's index in `tiles_`, or 0.
  mutable std::vector<Tile> tiles_;
};

/// The density of the U.S. Standard Atmosphere of 1976, in kg/m3, up to 90 km.
[[nodiscard]] double standard_density(double z);

}  // namespace berth::detail
