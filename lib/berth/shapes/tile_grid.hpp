// Bodies built from blocks on a cubic grid.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include <berth/core/mass_properties.hpp>

namespace berth {

/// Cell (i, j, k) reaches from (i, j, k) to (i + 1, j + 1, k + 1) times the side of a cell.
using Cell = std::array<int, 3>;

enum class GridDirection { plus_x, minus_x, plus_y, minus_y, plus_z, minus_z };

/// An entry of a catalogue.
struct TileKind {
  std::string name;
  Cell size{1, 1, 1};          ///< In cells, along the tile's own axes.
  MassPropertiesd properties;  ///< In the tile's own axes, from the middle of its cells.
};

/// A tile's own x, y and z axes are up x forward, up and forward. It covers its size from cell `at` along those axes.
struct Tile {
  std::size_t kind = 0;  ///< Its place in the catalogue.
  Cell at{};
  GridDirection forward = GridDirection::plus_z;
  GridDirection up = GridDirection::plus_y;
};

/// Tiles that hold together face to face, and their mass properties in the grid's frame.
struct GridPiece {
  std::vector<std::size_t> tiles;  ///< Ascending.
  MassPropertiesd properties;
};

/// Adding or removing a tile takes a time that does not depend on how many there are. The grid keeps its sums in whole
/// numbers, so total() depends only on the tiles that are present, to the last bit. A refused edit changes nothing.
class TileGrid {
 public:
  /// No tile may reach a cell further than this from cell 0 along any axis.
  static constexpr int reach = 1'000'000;

  /// `cell` is the side of a cell, in metres. Throws an input Error if it or an entry is not valid.
  TileGrid(double cell, std::vector<TileKind> catalog);

  /// Gives the tile's number. Numbers count from 0, and that of a removed tile is given out again. Throws an input
  /// Error if the tile overlaps another, naming both, or is not valid, or the grid is full.
  std::size_t add(const Tile& tile);

  /// Throws an input Error if there is no such tile, as tile() does.
  void remove(std::size_t number);

  [[nodiscard]] std::size_t size() const { return tiles_.size() - vacant_.size(); }
  [[nodiscard]] const std::vector<TileKind>& catalog() const { return catalog_; }
  [[nodiscard]] const Tile& tile(std::size_t number) const;
  /// The number of the tile that covers a cell.
  [[nodiscard]] std::optional<std::size_t> tile_at(const Cell& cell) const;
  /// The middle of a tile's cells and its own axes, in the grid's frame.
  [[nodiscard]] Posed pose(std::size_t number) const;

  /// In the grid's frame. Its cost grows with the kinds and orientations in use, not with the tiles.
  [[nodiscard]] MassPropertiesd total() const { return total_of(sums_); }

  /// In the order of their lowest numbers. A grid that has been cut has more than one.
  [[nodiscard]] std::vector<GridPiece> pieces() const;

 private:
  /// Of the cells `at` of the tiles that share a kind and an orientation.
  struct CellSums {
    std::int64_t count = 0;
    std::array<std::int64_t, 3> first{};
    std::array<std::array<std::int64_t, 3>, 3> second{};
  };
  using Sums = std::map<std::tuple<std::size_t, GridDirection, GridDirection>, CellSums>;

  /// Four cells a side. Each holds its tile's number plus one, or 0.
  struct Block {
    std::array<std::uint32_t, 64> cells{};
    int covered = 0;
  };

  static void count_in(Sums& sums, const Tile& tile, std::int64_t sign);
  [[nodiscard]] MassPropertiesd total_of(const Sums& sums) const;
  void check_room_for(const Tile& tile) const;
  [[nodiscard]] std::string describe(const Tile& tile) const;

  double cell_;
  std::vector<TileKind> catalog_;
  std::vector<std::optional<Tile>> tiles_;
  std::vector<std::size_t> vacant_;
  std::unordered_map<std::uint64_t, Block> blocks_;
  Sums sums_;
};

}  // namespace berth
