#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include <berth/shapes/detail/disjoint_sets.hpp>
#include <berth/shapes/detail/moments.hpp>
#include <berth/shapes/tile_grid.hpp>
#include <berth/support/detail/limits.hpp>
#include <berth/support/detail/words.hpp>
#include <berth/support/error.hpp>

namespace berth {
namespace {

static_assert(double{TileGrid::reach} * TileGrid::reach * detail::limits::tiles < 9e18, "the sums must fit 64 bits");

[[noreturn]] void refuse_tile(const std::string& reason) { throw Error::input("", "", reason); }

std::string cell_text(const Cell& cell) { return fmt::format("[{}, {}, {}]", cell[0], cell[1], cell[2]); }

Vector3d as_vector(const Cell& cell) { return Eigen::Vector3i(cell.data()).cast<double>(); }

int axis_of(GridDirection direction) { return static_cast<int>(direction) / 2; }

/// The columns are the tile's own axes. Every entry is 0, 1 or -1, so turning by it is exact.
Matrix3d tile_axes(GridDirection forward, GridDirection up) {
  const auto unit = [](GridDirection direction) -> Vector3d {
    return Vector3d::Unit(axis_of(direction)) * (static_cast<int>(direction) % 2 == 0 ? 1 : -1);
  };
  Matrix3d axes;
  axes << unit(up).cross(unit(forward)), unit(up), unit(forward);
  return axes;
}

/// From the corner of a tile's cell `at` to the middle of its cells, in cells.
Vector3d middle_offset(const Matrix3d& axes, const Cell& size) {
  return (Vector3d::Ones() + axes * (as_vector(size) - Vector3d::Ones())) / 2;
}

/// The cells from `low` to `high`, both included.
struct CellBox {
  Cell low, high;

  CellBox(const Tile& tile, const Cell& size) : low(tile.at), high(tile.at) {
    const Vector3d across = tile_axes(tile.forward, tile.up) * (as_vector(size) - Vector3d::Ones());
    for (int i = 0; i < 3; ++i) (across[i] < 0 ? low : high)[i] += static_cast<int>(across[i]);
  }

  /// The layer of cells that touches the upper face across an axis.
  [[nodiscard]] CellBox beyond(int axis) const {
    CellBox layer = *this;
    layer.low[axis] = ++layer.high[axis];
    return layer;
  }

  template <class Visit>
  void for_each(Visit&& visit) const {
    for (int i = low[0]; i <= high[0]; ++i) {
      for (int j = low[1]; j <= high[1]; ++j) {
        for (int k = low[2]; k <= high[2]; ++k) visit(Cell{i, j, k});
      }
    }
  }
};

bool is_within_reach(const Cell& cell) { return as_vector(cell).cwiseAbs().maxCoeff() <= TileGrid::reach; }

std::uint64_t block_key(const Cell& cell) {
  std::uint64_t key = 0;
  for (const int index : cell) key = key << 21 | static_cast<std::uint64_t>(index + (1 << 20)) >> 2;
  return key;
}

std::size_t place_in_block(const Cell& cell) { return (cell[0] & 3) << 4 | (cell[1] & 3) << 2 | (cell[2] & 3); }

}  // namespace

TileGrid::TileGrid(double cell, std::vector<TileKind> catalog) : cell_(cell), catalog_(std::move(catalog)) {
  if (!(cell > 0) || !std::isfinite(cell)) refuse_tile(fmt::format("a cell of {} m must be greater than zero", cell));
  for (const TileKind& kind : catalog_) {
    const std::string name = detail::in_quotes(kind.name);
    const Vector3d size = as_vector(kind.size);
    if (size.minCoeff() < 1 || size.prod() > detail::limits::cells_of_a_tile) {
      refuse_tile(fmt::format("the size {} of tile {} must be at least 1 each way, and at most {} cells in all",
                              cell_text(kind.size), name, detail::limits::cells_of_a_tile));
    }
    if (const Status status = kind.properties.check(); status != Status::ok) {
      refuse_tile(fmt::format("tile {}: {}", name, berth::describe(status)));
    }
  }
}

std::string TileGrid::describe(const Tile& tile) const {
  return fmt::format("{} at {}", detail::in_quotes(catalog_[tile.kind].name), cell_text(tile.at));
}

void TileGrid::check_room_for(const Tile& tile) const {
  if (tile.kind >= catalog_.size()) refuse_tile(fmt::format("the catalogue has no entry number {}", tile.kind));
  if (axis_of(tile.forward) == axis_of(tile.up)) {
    refuse_tile(fmt::format("tile {}: 'forward' and 'up' must be at right angles; left out, they are +z and +y",
                            describe(tile)));
  }
  const auto refuse_beyond_reach = [&](const Cell& cell) {
    if (!is_within_reach(cell))
      refuse_tile(fmt::format("tile {} must lie within {} cells of 0", describe(tile), reach));
  };
  refuse_beyond_reach(tile.at);
  const CellBox box(tile, catalog_[tile.kind].size);
  refuse_beyond_reach(box.low);
  refuse_beyond_reach(box.high);
  if (size() >= detail::limits::tiles || blocks_.size() >= detail::limits::grid_blocks) {
    refuse_tile(fmt::format("the grid is past its limit of {} tiles or {} blocks of 4 x 4 x 4 cells",
                            detail::limits::tiles, detail::limits::grid_blocks));
  }
  box.for_each([&](const Cell& cell) {
    if (const std::optional<std::size_t> other = tile_at(cell)) {
      refuse_tile(fmt::format("tile {} overlaps tile {}, {}, in cell {}", describe(tile), *other,
                              describe(*tiles_[*other]), cell_text(cell)));
    }
  });
}

std::size_t TileGrid::add(const Tile& tile) {
  check_room_for(tile);
  if (vacant_.empty()) {
    vacant_.push_back(tiles_.size());
    tiles_.emplace_back();
  }
  const std::size_t number = vacant_.back();
  vacant_.pop_back();
  tiles_[number] = tile;
  CellBox(tile, catalog_[tile.kind].size).for_each([&](const Cell& cell) {
    Block& block = blocks_[block_key(cell)];
    block.cells[place_in_block(cell)] = static_cast<std::uint32_t>(number + 1);
    ++block.covered;
  });
  count_in(sums_, tile, 1);
  return number;
}

void TileGrid::remove(std::size_t number) {
  const Tile removed = tile(number);
  CellBox(removed, catalog_[removed.kind].size).for_each([&](const Cell& cell) {
    const auto block = blocks_.find(block_key(cell));
    block->second.cells[place_in_block(cell)] = 0;
    if (--block->second.covered == 0) blocks_.erase(block);
  });
  count_in(sums_, removed, -1);
  tiles_[number].reset();
  vacant_.push_back(number);
}

const Tile& TileGrid::tile(std::size_t number) const {
  if (number >= tiles_.size() || !tiles_[number]) refuse_tile(fmt::format("the grid has no tile number {}", number));
  return *tiles_[number];
}

std::optional<std::size_t> TileGrid::tile_at(const Cell& cell) const {
  const auto block = is_within_reach(cell) ? blocks_.find(block_key(cell)) : blocks_.end();
  const std::uint32_t entry = block == blocks_.end() ? 0 : block->second.cells[place_in_block(cell)];
  return entry == 0 ? std::nullopt : std::optional<std::size_t>(entry - 1);
}

Posed TileGrid::pose(std::size_t number) const {
  const Tile& placed = tile(number);
  const Matrix3d axes = tile_axes(placed.forward, placed.up);
  return {cell_ * (as_vector(placed.at) + middle_offset(axes, catalog_[placed.kind].size)),
          *Rotationd::from_matrix(axes)};
}

void TileGrid::count_in(Sums& sums, const Tile& tile, std::int64_t sign) {
  const auto entry = sums.try_emplace({tile.kind, tile.forward, tile.up}).first;
  CellSums& group = entry->second;
  group.count += sign;
  for (std::size_t i = 0; i < 3; ++i) {
    group.first[i] += sign * tile.at[i];
    for (std::size_t j = 0; j < 3; ++j) group.second[i][j] += sign * tile.at[i] * tile.at[j];
  }
  if (group.count == 0) sums.erase(entry);
}

MassPropertiesd TileGrid::total_of(const Sums& sums) const {
  __extension__ using Wide = __int128;
  MassPropertiesd total;
  for (const auto& [key, group] : sums) {
    const auto& [kind_number, forward, up] = key;
    const TileKind& kind = catalog_[kind_number];
    const auto count = static_cast<double>(group.count);
    Vector3d mean;
    Matrix3d spread;
    for (int i = 0; i < 3; ++i) {
      mean[i] = static_cast<double>(group.first[i]) / count;
      for (int j = 0; j < 3; ++j) {
        // The two terms cancel in a grid far from its origin, which costs nothing in whole numbers.
        const Wide scaled = Wide{group.count} * group.second[i][j] - Wide{group.first[i]} * group.first[j];
        spread(i, j) = static_cast<double>(scaled) / count;
      }
    }
    const Matrix3d axes = tile_axes(forward, up);
    const MassPropertiesd& one = kind.properties;
    const Matrix3d turned = Matrix3d(axes * one.inertia) * axes.transpose();
    total += MassPropertiesd{count * one.mass, cell_ * (mean + middle_offset(axes, kind.size)) + axes * one.center,
                             count * turned + one.mass * cell_ * cell_ * detail::inertia_of_spread(spread)};
  }
  return total;
}

std::vector<GridPiece> TileGrid::pieces() const {
  detail::DisjointSets joined(tiles_.size());
  for (std::uint32_t number = 0; number < tiles_.size(); ++number) {
    if (!tiles_[number]) continue;
    const CellBox box(*tiles_[number], catalog_[tiles_[number]->kind].size);
    for (int axis = 0; axis < 3; ++axis) {
      box.beyond(axis).for_each([&](const Cell& cell) {
        if (const auto other = tile_at(cell)) joined.join(number, static_cast<std::uint32_t>(*other));
      });
    }
  }
  std::vector<GridPiece> pieces;
  std::vector<std::size_t> piece_of(tiles_.size());
  for (std::uint32_t number = 0; number < tiles_.size(); ++number) {
    if (!tiles_[number]) continue;
    const std::uint32_t first = joined.first_of(number);
    if (first == number) {
      piece_of[first] = pieces.size();
      pieces.emplace_back();
    }
    pieces[piece_of[first]].tiles.push_back(number);
  }
  for (GridPiece& piece : pieces) {
    Sums sums;
    for (const std::size_t number : piece.tiles) count_in(sums, *tiles_[number], 1);
    piece.properties = total_of(sums);
  }
  return pieces;
}

}  // namespace berth
