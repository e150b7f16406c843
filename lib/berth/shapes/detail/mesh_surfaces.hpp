// Whether a mesh is closed and consistently wound, and the closed surfaces that it is made of.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <berth/shapes/mesh.hpp>

namespace berth::detail {

struct Surfaces {
  std::vector<Mesh::Triangle> triangles;  ///< The mesh's, with cracks of a rounding error closed, surface by surface.
  std::vector<std::size_t> ends;          ///< Where each surface's triangles end.
  std::size_t shared_edges = 0;           ///< Edges of more than two triangles, where solids touch.
};

/// Throws an input Error, naming an edge, unless each edge is used as often in one direction as in the other.
[[nodiscard]] Surfaces closed_surfaces(const Mesh& mesh);

[[nodiscard]] Eigen::AlignedBox3d bounds_of(const Mesh& mesh);

/// As "(1, 2, 3)".
[[nodiscard]] std::string point_text(const Vector3d& point);

}  // namespace berth::detail
