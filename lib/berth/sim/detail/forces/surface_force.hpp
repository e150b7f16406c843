// Air and sunlight on the surfaces of every body, with the rates of their temperatures.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <berth/sim/detail/dynamics/slow_fields.hpp>
#include <berth/sim/detail/forces/lumped_forces.hpp>
#include <berth/surfaces/detail/skin.hpp>

namespace berth::detail {

/// One body's skin, on its link.
template <class Scalar>
struct SkinPiece {
  using Vector = Vector3<Scalar>;

  SiteOf<Scalar> site;
  Held<Scalar, std::conditional_t<is_one_lane<Scalar>, Skin, SkinLoads<Scalar>>> skin{};
  Matrix3<Scalar> R_LS;
  std::size_t first_face = 0, first_state = 0;
  bool is_turned = true;  ///< If not, R_LS is the identity.

  auto members() { return std::tie(site, skin, R_LS, first_state, is_turned); }

  /// From the link's axes to the structure's.
  [[nodiscard]] Vector in_structure(const Vector& v_L) const { return is_turned ? transposed_times(R_LS, v_L) : v_L; }
  template <class Number>
  [[nodiscard]] std::span<Number> own(Number* states) const {
    return {states + first_state, skin->temperature_count()};
  }

  /// These two take and give vectors in the axes of the link, and a torque about its origin.
  [[nodiscard]] Wrench<Scalar> air_load(const Flow<Scalar>& flow, const Vector& toward, Hidden hidden,
                                        const ElementStatesOf<Scalar>& states) const {
    return on_link(skin->air_wrench(flow, in_structure(toward), hidden, own(states.values)));
  }
  [[nodiscard]] Wrench<Scalar> light_load(const Scalar& pressure, const Vector& toward, Hidden hidden,
                                          const ElementStatesOf<Scalar>& states) const {
    return on_link(skin->light_wrench(pressure, in_structure(toward), hidden, own(states.values), own(states.rates)));
  }

 private:
  [[nodiscard]] Wrench<Scalar> on_link(const Wrench<Scalar>& load) const {
    const auto from_structure = [&](const Vector& v_S) { return is_turned ? times(R_LS, v_S) : v_S; };
    const Vector force = from_structure(load.force);
    return {force, sum(from_structure(load.torque), cross(site.X_LS.position, force))};
  }
};

/// The skins of one tree, in the order of their bodies. A lone run has a TreeSurfaces, which adds their shadows.
template <class Scalar>
struct TreeSkins {
  std::vector<SkinPiece<Scalar>> pieces;
  bool reads_density = false, reads_gas = false, reads_light = false;

  auto members() { return std::tie(pieces, reads_density, reads_gas, reads_light); }

  [[nodiscard]] const SiteOf<Scalar>& site() const { return pieces[0].site; }
  void shade(const Vector3<Scalar>& /*toward*/) const {}
  void shade_link(const Vector3<Scalar>& /*toward*/) const {}
  [[nodiscard]] Hidden hidden_of(const SkinPiece<Scalar>& /*piece*/) const { return {}; }
};

class TreeSurfaces;

template <class Scalar>
struct SurfaceForce {
  using Vector = Vector3<Scalar>;

  std::vector<std::conditional_t<is_one_lane<Scalar>, std::shared_ptr<TreeSurfaces>, std::optional<TreeSkins<Scalar>>>>
      trees;

  auto members() { return std::tie(trees); }

  template <class S>
  void apply(S& stage) const {
    if constexpr (!S::is_lone) {
      for (const auto& tree : trees) push_on_links(stage, *tree);
    } else if constexpr (S::is_oriented) {
      stage.push_on_lone_link(lone_load(stage, *trees[0]));
    }
  }

 private:
  /// A vector as its length and its direction, which is zero if it has none.
  struct Stream {
    Scalar size;
    Vector toward;

    explicit Stream(const Vector& vector)
        : size(length_of(vector)), toward(scaled(choose(size > 0.0, 1.0 / size, 0.0), vector)) {}
  };

  template <class S, class Skins>
  static void push_on_links(S& stage, Skins& skins) {
    const auto in_link = [&](const SkinPiece<Scalar>& piece, const Stream& stream) {
      return transposed_times(stage.link_of(piece.site).axes, stream.toward);
    };
    if (skins.reads_density) {
      const Stream air(airspeed_of(stage, skins.site()));
      const Flow<Scalar> flow(
          skins.reads_gas ? stage.air(skins.site()) : AirStateOf<Scalar>{stage.density(skins.site())},
          stage.environment().free_stream(), air.size);
      skins.shade(air.toward);
      for (const SkinPiece<Scalar>& piece : skins.pieces) {
        if (!piece.skin->meets_air()) continue;
        stage.push_on_link(Source::drag, piece.site,
                           piece.air_load(flow, in_link(piece, air), skins.hidden_of(piece), stage.states()));
      }
    }
    if (skins.reads_light) {
      const Stream sun(scaled(-1.0, stage.light_pressure(skins.site())));
      skins.shade(sun.toward);
      for (const SkinPiece<Scalar>& piece : skins.pieces) {
        if (!piece.skin->meets_light()) continue;
        stage.push_on_link(Source::radiation, piece.site,
                           piece.light_load(sun.size, in_link(piece, sun), skins.hidden_of(piece), stage.states()));
      }
    }
  }

  template <class S, class Skins>
  [[nodiscard]] static Wrench<Scalar> lone_load(const S& stage, Skins& skins) {
    const Rotation<Scalar> R_LN = stage.origin().attitude.inverse();
    Wrench<Scalar> total;
    const auto add = [&](const Wrench<Scalar>& load) {
      total = {sum(total.force, load.force), sum(total.torque, load.torque)};
    };
    if (skins.reads_density) {
      const Stream air(airspeed_of(stage, skins.site()));
      const Flow<Scalar> flow(stage.air(skins.site()), stage.environment().free_stream(), air.size);
      const Vector toward = R_LN * air.toward;
      skins.shade_link(toward);
      for (const SkinPiece<Scalar>& piece : skins.pieces) {
        add(piece.air_load(flow, toward, skins.hidden_of(piece), stage.states()));
      }
    }
    if (skins.reads_light) {
      const Stream sun(scaled(-1.0, stage.light_pressure(skins.site())));
      const Vector toward = R_LN * sun.toward;
      skins.shade_link(toward);
      for (const SkinPiece<Scalar>& piece : skins.pieces) {
        add(piece.light_load(sun.size, toward, skins.hidden_of(piece), stage.states()));
      }
    }
    return total;
  }
};

}  // namespace berth::detail
