// A body's surfaces as flat polygons, less what is buried in its other shapes.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <berth/surfaces/detail/polygon.hpp>
#include <berth/surfaces/specs.hpp>

namespace berth::detail {

/// Shapes touch if they are nearer than this share of the smaller one's size, as those placed to four digits are.
inline constexpr double touching_gap = 1e-4;

/// In the structure frame.
struct Facet {
  std::vector<Vector3d> corners;  ///< Convex, and anticlockwise about the normal.
  Vector3d normal;
  double weight = 1;       ///< The area that it stands for, over its own. It is not 1 on a curved shape.
  bool is_curved = false;  ///< Whether it is part of its shape's Round.
  bool is_lone = false;    ///< Whether nothing backs it, so that it casts a shadow from either side.

  /// Its other side.
  [[nodiscard]] Facet reversed() const;
};

/// A whole sphere, or the wall of a cylinder, which needs no facets unless it is shaded.
template <class Scalar>
struct RoundOf {
  Vector3<Scalar> center;
  std::optional<Vector3<Scalar>> axis;  ///< Of a cylinder.
  Scalar radius, area;

  auto members() { return std::tie(center, axis, radius, area); }
};

using Round = RoundOf<double>;

struct FacetedShape {
  std::vector<Facet> facets;
  std::optional<Round> round;
  bool is_convex = false;
  /// The inside of a convex shape that is closed or flat. Empty for one that buries nothing.
  std::vector<ClipPlane> inside;
  bool is_sheet = false;
  bool can_be_buried = true;
};

[[nodiscard]] FacetedShape faceted(const Plate& plate);
/// The inner wall of an open tube is there only if shading will tell how much of it is reached.
[[nodiscard]] FacetedShape faceted(const BodyShape& shape, bool is_shaded);

/// Removes what is inside or against another shape. Of two faces that are flush, a sheet's stays, or else the later.
void remove_buried_faces(std::vector<FacetedShape>& shapes);

}  // namespace berth::detail
