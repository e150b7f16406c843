// The words in which a force tells any stage where it acts.
#pragma once

#include <cstdint>

#include <berth/mechanism/detail/flexure.hpp>
#include <berth/support/detail/lanewise.hpp>

namespace berth::detail {

/// Where a load comes from. The `forces` columns have the first five.
enum class Source : std::uint8_t { gravity, third_body, drag, radiation, applied, other };

/// The elements' own state at a trial and its rates, by the indices that Layout::add_state() gave.
template <class Scalar>
struct ElementStatesOf {
  const Scalar* values = nullptr;
  Scalar* rates = nullptr;
};

using ElementStates = ElementStatesOf<double>;

class Tree;

/// Where a body is fixed in its tree's mechanism. In lanes it has only its link, its pose and its slot.
template <class Scalar>
struct SiteOf {
  Tree* tree = nullptr;
  std::size_t body = 0, link = 0;
  Pose<Scalar> X_LS;            ///< Its structure frame on the link.
  std::size_t slot = 0;         ///< Of its tree, among those of the island.
  std::size_t node = no_index;  ///< Of a flexible body, if the link is that node's.

  auto members() { return std::tie(link, X_LS, slot); }
};

using Site = SiteOf<double>;

/// What a stage of links can work out, once it gives link_of(), link_origin(), center() and push().
template <class Derived, class Scalar>
class OnLinks {
 public:
  using Vector = Vector3<Scalar>;

  static constexpr bool is_lone = false;

  [[nodiscard]] Vector point(const SiteOf<Scalar>& site, const Vector& p_S) const {
    const Vector p_L = sum(site.X_LS.position, site.X_LS.orientation * p_S);
    return sum(self().link_origin(site), times(self().link_of(site).axes, p_L));
  }
  [[nodiscard]] Vector direction(const SiteOf<Scalar>& site, const Vector& v_S) const {
    return times(self().link_of(site).axes, site.X_LS.orientation * v_S);
  }
  /// The position and velocity of the centre of mass of the site's tree, in the inertial frame.
  [[nodiscard]] FrameState<Scalar> inertial_center(const SiteOf<Scalar>& site) const {
    const auto& center = self().center(site);
    return {sum(center.position, self().origin().position), sum(center.velocity, self().origin().velocity)};
  }

  /// A load in the axes of the site's link, and about that link's origin.
  void push_on_link(Source source, const SiteOf<Scalar>& site, const Wrench<Scalar>& load) {
    const Matrix3<Scalar>& axes = self().link_of(site).axes;
    self().push(source, site, times(axes, load.force), self().link_origin(site), times(axes, load.torque));
  }
  /// On the site's body, through the centre of mass of its tree.
  void push_center(Source source, const SiteOf<Scalar>& site, const Vector& force) {
    self().push(source, site, force, self().center(site).position, Vector::Zero());
  }

 private:
  friend Derived;
  OnLinks() = default;

  [[nodiscard]] const Derived& self() const { return static_cast<const Derived&>(*this); }
  [[nodiscard]] Derived& self() { return static_cast<Derived&>(*this); }
};

}  // namespace berth::detail
