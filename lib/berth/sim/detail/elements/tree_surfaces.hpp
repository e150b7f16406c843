// The surfaces of all the bodies of one tree, in their places.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include <berth/sim/detail/dynamics/element.hpp>
#include <berth/surfaces/detail/shadow_table.hpp>

namespace berth::detail {

/// The surfaces of every body that has any, for the whole run.
class BodySkins {
 public:
  struct Skinned {
    std::size_t body;
    Skin skin;
    std::vector<double> temperatures;
  };

  /// Checks them.
  explicit BodySkins(const Setup& setup);

  [[nodiscard]] std::vector<Skinned>& all() { return skinned_; }
  [[nodiscard]] const BodyIndex& by_body() const { return by_body_; }
  /// A tree keeps its table for as long as its skins stay in their places.
  [[nodiscard]] std::shared_ptr<ShadowTable> table_for(std::size_t root, const std::vector<PlacedSkin>& skins,
                                                       double resolution);

 private:
  std::vector<Skinned> skinned_;
  BodyIndex by_body_;
  std::map<std::size_t, std::shared_ptr<ShadowTable>> tables_;
};

/// `toward` is the unit vector to where the flow or the light comes from, or zero.
class TreeSurfaces : public TreeSkins<double> {
 public:
  using Piece = SkinPiece<double>;

  /// `items` are those of `skins` that are in the tree, in order. It declares their temperatures.
  TreeSurfaces(BodySkins& skins, std::span<const std::size_t> items, Layout& layout);

  /// It needs exact fields, since a tumble can magnify a change of 1e-8 in its torque a thousandfold in an orbit.
  [[nodiscard]] Traits traits() const {
    return {.acts = reads_density || reads_light,
            .reads_density = reads_density,
            .reads_light = reads_light,
            .reads_gas = reads_gas,
            .needs_exact_fields = true};
  }

  /// Casts the shadows that hidden_of() then gives, from an inertial direction and as the tree now stands.
  void shade(const Vector3d& toward);
  /// The same for a tree of one link, in that link's axes.
  void shade_link(const Vector3d& toward) {
    if (!hidden_.empty()) cast(toward, false);
  }
  [[nodiscard]] Hidden hidden_of(const Piece& piece) const {
    return hidden_.empty() ? Hidden() : Hidden(hidden_).subspan(piece.first_face, piece.skin->face_count());
  }

  /// Of a body and all below it, as seen from an inertial direction.
  [[nodiscard]] double projected_area(const Assembly& assembly, std::size_t top, const Vector3d& toward);
  /// Of a surface that has an emissivity.
  [[nodiscard]] double temperature(Stage& stage, std::size_t body, std::size_t surface);

  bool has_met_thick_air = false;  ///< See thick_air_warning().

 private:
  [[nodiscard]] static Vector3d in_link(const Piece& piece, const Vector3d& inertial) {
    return transposed_times(Stage::link_of(piece.site).axes, inertial);
  }
  void cast(const Vector3d& toward, bool has_moved);

  bool is_one_link_ = true;

  // These are not used without shading.
  std::vector<PlacedSkin> poses_;  // On the one link, or else in inertial axes as they last stood.
  std::vector<AreaMoment> hidden_;
  std::optional<Vector3d> cast_from_;
  std::shared_ptr<ShadowTable> table_;
  ShadowCaster caster_;
};

}  // namespace berth::detail
