// Meshes of known shapes.
#pragma once

#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include <berth/shapes/mesh.hpp>

#include "helpers/checks.hpp"

namespace berth::test {

using Face = std::vector<Vector3d>;
using Faces = std::vector<Face>;

inline Mesh mesh_of(const Faces& faces) {
  Mesh mesh;
  for (const Face& face : faces) mesh.add_face(face);
  return mesh;
}

/// The face on z = 0 is first.
inline Faces tetrahedron() {
  const Vector3d o(0, 0, 0), x(1, 0, 0), y(0, 1, 0), z(0, 0, 1);
  return {{o, y, x}, {o, x, z}, {o, z, y}, {x, y, z}};
}

inline Faces moved(Faces faces, const Vector3d& offset, double scale = 1) {
  for (Face& face : faces) {
    for (Vector3d& corner : face) corner = scale * corner + offset;
  }
  return faces;
}

inline Faces reversed(Faces faces) {
  for (Face& face : faces) std::reverse(face.begin(), face.end());
  return faces;
}

inline Faces both(Faces a, const Faces& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

/// An outline that runs anticlockwise about `along`, swept from -along/2 to along/2.
inline Faces prism(const Face& outline, const Vector3d& along) {
  Faces faces = both(moved({outline}, along / 2), reversed(moved({outline}, -along / 2)));
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Vector3d &a = outline[i], &b = outline[(i + 1) % outline.size()];
    faces.push_back({a - along / 2, b - along / 2, b + along / 2, a + along / 2});
  }
  return faces;
}

inline Faces box(const Vector3d& size) {
  const double x = size.x() / 2, y = size.y() / 2;
  return prism({{-x, -y, 0}, {x, -y, 0}, {x, y, 0}, {-x, y, 0}}, {0, 0, size.z()});
}

/// A profile of (radius, z), from the bottom up, turned about z and then stretched.
inline Faces lathe(const std::vector<std::array<double, 2>>& profile, int sectors, const Vector3d& stretch) {
  const auto at = [&](std::size_t i, int sector) -> Vector3d {
    const double angle = 2 * std::numbers::pi * (sector % sectors) / sectors;
    return Vector3d(profile[i][0] * std::cos(angle), profile[i][0] * std::sin(angle), profile[i][1])
        .cwiseProduct(stretch);
  };
  Faces faces;
  for (std::size_t i = 0; i + 1 < profile.size(); ++i) {
    for (int k = 0; k < sectors; ++k) faces.push_back({at(i, k), at(i, k + 1), at(i + 1, k + 1), at(i + 1, k)});
  }
  return faces;
}

inline void check_same(const MassPropertiesd& found, const MassPropertiesd& expected, double tolerance) {
  const double size = std::sqrt(expected.inertia.trace() / expected.mass) + expected.center.norm();
  CHECK(std::abs(found.mass - expected.mass) <= tolerance * expected.mass);
  CHECK(gap(found.center, expected.center) <= tolerance * size);
  CHECK(relative_gap(found.inertia, expected.inertia) <= tolerance);
}

}  // namespace berth::test
