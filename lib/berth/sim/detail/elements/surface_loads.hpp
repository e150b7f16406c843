// Air and sunlight on the surfaces of every body, with their temperatures and their shadows on each other.
#pragma once

#include <memory>
#include <vector>

#include <berth/sim/detail/dynamics/element.hpp>

namespace berth::detail {

class BodySkins;

class SurfaceLoads : public Element {
 public:
  class Shared : public Element::Shared {
   public:
    explicit Shared(const Setup& setup);

    void fields(Fields& field);

   private:
    friend SurfaceLoads;

    std::shared_ptr<BodySkins> skins_;  // Null if no body has surfaces.
  };

  static void declare(const Scenario& scenario, Catalog& catalog);

  SurfaceLoads(Shared& shared, Layout& layout);

  [[nodiscard]] Traits traits() const { return traits_; }

  void apply(Stage& stage) const;
  [[nodiscard]] bool add_to(Forces<double>& forces) const {
    forces.surfaces = &force_;
    return true;
  }

  [[nodiscard]] FastestRate fastest_rate(Stage& stage) const;

  /// That of the body's tree. Null if it has no surfaces.
  [[nodiscard]] TreeSurfaces* of_tree_with(std::size_t body) const;

 private:
  const Assembly& assembly_;
  const Environment& environment_;
  SurfaceForce<double> force_;
  Traits traits_ = Traits::idle;
};

}  // namespace berth::detail
