// One body's surfaces, made ready to be asked for loads.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <berth/surfaces/detail/skin_loads.hpp>

namespace berth::detail {

class Skin : public SkinLoads<double> {
 public:
  /// A facet that casts and takes shadows.
  struct Tile {
    std::uint32_t first_corner, corners, face;
    std::uint32_t hull;  ///< The same for tiles that cannot hide each other.
    Vector3d normal;
    double weight;
    AreaMoment whole;
    bool is_lone;
  };

  /// The surfaces must have passed check_surfaces().
  Skin(const std::vector<SurfaceSpec>& surfaces, bool is_shaded);

  /// Whether any of it needs the air's own temperature and gas.
  [[nodiscard]] bool reads_gas() const { return reads_gas_; }

  [[nodiscard]] double projected_area(const Vector3d& toward, Hidden hidden) const;
  /// That of a surface with an emissivity: its state, or with no heat capacity that at which it emits what it absorbs.
  [[nodiscard]] double temperature(std::size_t surface, double pressure, const Vector3d& toward, Hidden hidden,
                                   std::span<const double> temperatures) const;

  [[nodiscard]] double area() const { return area_; }
  [[nodiscard]] std::size_t face_count() const { return faces_.size(); }
  /// Empty unless it is shaded.
  [[nodiscard]] const std::vector<Tile>& tiles() const { return tiles_; }
  [[nodiscard]] const std::vector<Vector3d>& corners() const { return corners_; }

 private:
  void add_patch(const SurfaceSpec& spec, std::span<const FacetedShape> shapes, bool is_shaded);
  void add_light(const OpticalMaterial& material, double area, bool is_shaded);
  [[nodiscard]] double projected_area(const Patch& patch, const Vector3d& toward, Hidden hidden) const;

  std::vector<std::size_t> patch_of_surface_;
  std::vector<Tile> tiles_;
  std::vector<Vector3d> corners_;
  double area_ = 0;
  std::uint32_t hulls_ = 0;
  bool reads_gas_ = false;
};

[[nodiscard]] inline bool has_own_temperature(const SurfaceSpec& surface) {
  return surface.optical && surface.optical->emissivity && surface.optical->heat_capacity_per_area > 0;
}

struct Cooling {
  double rate = 0;  ///< In 1/s.
  std::size_t surface = 0;
};

/// The fastest that the temperature of any of these can settle, in light of at most this pressure.
[[nodiscard]] Cooling fastest_cooling(const std::vector<SurfaceSpec>& surfaces, double pressure);

}  // namespace berth::detail
