// The quick way to fly one welded tree that is alone on its island.
#pragma once

#include <optional>
#include <vector>

#include <berth/sim/detail/dynamics/lone_flight.hpp>
#include <berth/sim/detail/elements/elements.hpp>
#include <berth/sim/detail/integration/equations.hpp>

namespace berth::detail {

/// A LoneFlight, with the elements that act on a LoneStage but are not among the Forces.
class LoneTree {
 public:
  /// It is the island's, so that making a LoneTree allocates nothing and forgets no forecast.
  struct Scratch {
    explicit Scratch(std::size_t states) : work(3 * states) {}

    std::vector<double> work;
    StepFields fields;
  };

  /// For as long as the elements keep their traits. `traits` are those of all together, and `has_others` says whether
  /// any that acts is missing from `forces`.
  LoneTree(const Tree& tree, ElementKinds::InIsland& elements, const Forces<double>& forces, bool has_others,
           const Traits& traits, const Scenario& scenario, Scratch& scratch);

  void accelerate(double t, const StateOf<double>& state, double* acceleration);
  /// With the slow fields of the last call of accelerate().
  void accelerate_nearby(double t, const StateOf<double>& state, double* acceleration) const;
  [[nodiscard]] std::optional<Taken> take_steps(const Leg& leg, SystemState& state) const;

  [[nodiscard]] const LoneFlight<double>& flight() const { return flight_; }

 private:
  struct Others;

  ElementKinds::InIsland* others_;  // Null if there are none.
  IntegratorSpec::Method method_;
  Scratch& scratch_;
  LoneFlight<double> flight_;
};

}  // namespace berth::detail
