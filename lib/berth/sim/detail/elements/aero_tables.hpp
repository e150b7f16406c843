// The loads of thick air, from tables of coefficients.
#pragma once

#include <string>
#include <vector>

#include <berth/sim/detail/dynamics/element.hpp>

namespace berth::detail {

class AeroTables : public Element {
 public:
  /// An Aerodynamics that has been checked, with its names resolved.
  struct Table {
    const Aerodynamics* spec;
    std::size_t body;
    std::string place;
    std::vector<std::size_t> with, without;
    bool was_left = false;  ///< The flight has been outside it, which has been warned of.
  };

  class Shared : public Element::Shared {
   public:
    explicit Shared(const Setup& setup);

    void fields(Fields& field);

   private:
    friend AeroTables;

    std::vector<Table> tables_;
    BodyIndex by_body_;
  };

  static constexpr bool flies_lone = true;

  static void declare(const Scenario& scenario, Catalog& catalog);

  AeroTables(Shared& shared, Layout& layout);

  [[nodiscard]] Traits traits() const {
    return {.acts = !acting_.empty(), .reads_density = true, .needs_exact_fields = true};
  }
  void apply(Stage& stage) const;
  template <bool Oriented>
  void apply(LoneStage<double, Oriented>& stage) const {
    if (Oriented && !acting_.empty()) stage.push_on_lone_link(lone_load(stage.time(), stage.origin()));
  }
  void settle(Stage& stage, News& news);
  [[nodiscard]] std::size_t margin_count() const { return acting_.size(); }
  void margins(Stage& stage, Reading* margins) const;
  [[nodiscard]] FastestRate fastest_rate(Stage& stage) const;

 private:
  struct Placed {
    Table* table;
    Site site;
  };

  [[nodiscard]] Wrenchd lone_load(double time, const FrameStated& center) const;

  const Assembly& assembly_;
  std::vector<Placed> acting_;
};

}  // namespace berth::detail
