#include <berth/shapes/solid.hpp>
#include <berth/shapes/tile_grid.hpp>

#include "helpers/random.hpp"
#include "meshes.hpp"

namespace berth::test {
namespace {

TileGrid empty_grid() {
  return {0.5,
          {{"block", {1, 1, 1}, Solid{.size = {0.5, 0.5, 0.5}}.with_mass(3.1)},
           {"ramp", {1, 2, 3}, Solid{Solid::Shape::wedge, {0.5, 1, 1.5}}.with_mass(7.3)}}};
}

Tile random_tile(Random& random, const Cell& at) {
  const std::size_t forward = random.index(6), up = (forward / 2 * 2 + 2 + random.index(4)) % 6;
  return {random.index(2), at, static_cast<GridDirection>(forward), static_cast<GridDirection>(up)};
}

TEST_CASE("a grid's total is the sum of its tiles, however far from the origin") {
  for (const int start : {0, 999'000}) {
    Random random(1);
    TileGrid grid = empty_grid();
    MassPropertiesd sum;
    for (int i = 0; i < 150; ++i) {
      const Tile tile = random_tile(random, {start + 6 * (i % 5), 6 * (i / 5 % 6) - start, 6 * (i / 30)});
      sum += grid.catalog()[tile.kind].properties.transformed(grid.pose(grid.add(tile)));
    }
    // A centre 500 km out is itself good to 1e-10 m, in a grid 15 m across.
    check_same(grid.total(), sum, start == 0 ? 64 * eps : 1e-10);
  }
}

TEST_CASE("a hundred thousand edits leave no trace, to the last bit") {
  Random random(2);
  TileGrid grid = empty_grid();
  for (int i = 0; i < 20; ++i) grid.add(random_tile(random, {6 * i, 0, 0}));
  const MassPropertiesd before = grid.total();
  for (int i = 0; i < 50'000; ++i) grid.remove(grid.add(random_tile(random, {i, 900'000, -i})));
  CHECK(grid.size() == 20);
  CHECK(grid.total().mass == before.mass);
  CHECK(grid.total().center == before.center);
  CHECK(grid.total().inertia == before.inertia);
}

TEST_CASE("a tile covers cells along its own axes") {
  TileGrid grid = empty_grid();
  grid.add({1, {0, 0, 0}, GridDirection::minus_x, GridDirection::minus_z});
  CHECK(grid.tile_at({-2, 0, -1}) == 0);
  CHECK(!grid.tile_at({1, 0, 0}));
  CHECK(!grid.tile_at({0, 0, 1}));
  CHECK(grid.pose(0).position == Vector3d(-0.25, 0.25, 0));
}

TEST_CASE("a refused tile is named, and changes nothing") {
  TileGrid grid = empty_grid();
  grid.add({0, {0, 1, 2}});
  check_refusal(
      [&] {
        return grid.add({1, {0, 0, 0}});
      },
      {"'ramp' at [0, 0, 0] overlaps tile 0, 'block' at [0, 1, 2], in cell [0, 1, 2]"});
  check_refusal([&] { return grid.add({0, {}, GridDirection::minus_y}); }, {"at right angles"});
  check_refusal([&] { return grid.add({1, {0, 0, TileGrid::reach}}); }, {"within 1000000 cells"});
  check_refusal([&] { return grid.add({2}); }, {"no entry number 2"});
  check_refusal([&] { grid.remove(1); }, {"no tile number 1"});
  check_refusal([] { return TileGrid(1, {{"slab", {2000, 2000, 1}}}); }, {"'slab'", "at most 1000000 cells"});
  check_refusal([] { return TileGrid(0, {}); }, {"greater than zero"});
  CHECK(grid.size() == 1);
  CHECK(!grid.tile_at({0, 0, 0}));
}

TEST_CASE("a grid that is cut yields its pieces") {
  TileGrid grid = empty_grid();
  for (int i = -3; i < 4; ++i) grid.add({0, {i, 0, 0}});
  CHECK(grid.pieces().size() == 1);
  grid.remove(2);
  const std::vector<GridPiece> pieces = grid.pieces();
  REQUIRE(pieces.size() == 2);
  CHECK(pieces[0].tiles == std::vector<std::size_t>{0, 1});
  check_same(pieces[0].properties, Solid{.size = {1, 0.5, 0.5}}.with_mass(6.2).shifted({-1, 0.25, 0.25}), 8 * eps);
  check_same(pieces[0].properties + pieces[1].properties, grid.total(), 8 * eps);
  grid.add({0, {4, 1, 0}});
  CHECK_MESSAGE(grid.pieces().size() == 3, "an edge in common does not hold tiles together");
}

}  // namespace
}  // namespace berth::test
