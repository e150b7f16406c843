// Convex polygons in space, and what is left of one when convex regions are cut from it.
#pragma once

#include <cstddef>
#include <span>
#include <tuple>
#include <vector>

#include <berth/core/detail/algebra.hpp>

namespace berth::detail {

/// A flat convex polygon, anticlockwise about its normal.
using Corners = std::span<const Vector3d>;

/// The area of part of a surface, and that area times its centre.
template <class Scalar>
struct AreaMomentOf {
  Scalar area = 0.0;
  Vector3<Scalar> moment = Vector3<Scalar>::Zero();

  void add(const Scalar& weight, const AreaMomentOf& other) {
    area += weight * other.area;
    moment = add_scaled(moment, weight, other.moment);
  }

  auto members() { return std::tie(area, moment); }
};

using AreaMoment = AreaMomentOf<double>;

[[nodiscard]] AreaMoment area_moment(Corners polygon, const Vector3d& normal);

/// Along the normal, and as long as the area.
[[nodiscard]] Vector3d area_vector(Corners polygon);

/// The points whose height is negative.
struct ClipPlane {
  Vector3d outward;
  double offset;

  [[nodiscard]] double height(const Vector3d& point) const { return dot(outward, point) - offset; }
  [[nodiscard]] bool holds_in_its_plane(Corners polygon, double tolerance) const;
};

/// What is left of a polygon, as convex pieces. It keeps its memory from one polygon to the next.
class Remainder {
 public:
  void reserve(std::size_t points);
  void reset(Corners polygon);

  /// Takes away what is inside all of the half spaces. An overlap no deeper than `tolerance` is left alone, and so is
  /// a polygon that lies in one of their planes.
  void cut(std::span<const ClipPlane> region, double tolerance);

  [[nodiscard]] bool is_whole() const { return is_whole_; }
  [[nodiscard]] std::size_t size() const { return pieces_.size(); }
  [[nodiscard]] Corners piece(std::size_t i) const { return {&points_[pieces_[i].first], pieces_[i].count}; }

 private:
  struct Piece {
    std::size_t first, count;
  };

  [[nodiscard]] bool cut_piece(Piece piece, std::span<const ClipPlane> region, double tolerance);
  /// The part on which `heights_` have this sign.
  [[nodiscard]] Piece side_of(Piece piece, double sign);

  std::vector<Vector3d> points_;
  std::vector<Piece> pieces_, kept_;
  std::vector<double> heights_;
  bool is_whole_ = true;
};

}  // namespace berth::detail
