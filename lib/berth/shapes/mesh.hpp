// Triangle meshes, and their mass properties as solids or as thin shells.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <berth/core/mass_properties.hpp>

namespace berth {

/// Invariant: corners with equal coordinates are one vertex, and no triangle uses a vertex twice.
class Mesh {
 public:
  using Triangle = std::array<std::uint32_t, 3>;

  /// Room is made for about so many triangles. More may be added.
  explicit Mesh(std::size_t expected_triangles = 0);

  /// Adds a flat face, convex or not. Its corners run anticlockwise as seen from outside. Throws an input Error if one
  /// is not finite or the mesh is full.
  void add_face(std::span<const Vector3d> corners);

  /// Adds a triangle for each three corners. This is quicker than one face at a time.
  void add_triangles(std::span<const Vector3d> corners);

  [[nodiscard]] const std::vector<Vector3d>& vertices() const { return vertices_; }
  [[nodiscard]] const std::vector<Triangle>& triangles() const { return triangles_; }

  /// A face is cut into a fan. These are the triangles, ascending, that take area away from a face that is not convex.
  [[nodiscard]] const std::vector<std::uint32_t>& folded_triangles() const { return folded_; }

 private:
  struct Slot {
    std::uint32_t hash = 0, vertex_plus_one = 0;
  };

  std::uint32_t vertex_at(const Vector3d& corner, std::uint32_t hash);
  void make_room(std::size_t vertex_count);
  bool add(const Triangle& triangle);

  std::vector<Vector3d> vertices_;
  std::vector<Triangle> triangles_;
  std::vector<std::uint32_t> folded_;
  std::vector<Slot> slots_;  ///< An open hash table of the vertices, at most half full.
};

/// What a mesh weighs at a density of 1, in its own coordinates.
struct MeshMeasure {
  MassPropertiesd unit_density;  ///< Its mass is the volume of a solid, or the area of a shell.
  std::vector<std::string> warnings;

  /// With the mesh's coordinates multiplied by `scale`.
  [[nodiscard]] MassPropertiesd with_mass(double mass, double scale = 1) const;
};

/// The solid that a mesh encloses, which may be in several pieces and have cavities. Throws an input Error if the mesh
/// is open, is wound inconsistently, has a face twice or encloses nothing. One that is wholly inside out is measured
/// as if it were not, with a warning. Where pieces overlap, the overlap counts for each.
[[nodiscard]] MeshMeasure measure_solid(const Mesh& mesh);

/// The surface itself, as a thin wall. It may be open and wound in any way. Throws an input Error if it has no area.
[[nodiscard]] MeshMeasure measure_shell(const Mesh& mesh);

}  // namespace berth
