// What a kind of force must provide. docs/architecture.md goes through one.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <berth/sim/detail/dynamics/layout.hpp>
#include <berth/sim/detail/dynamics/lone_stage.hpp>
#include <berth/sim/detail/dynamics/stage.hpp>
#include <berth/sim/detail/forces/forces.hpp>
#include <berth/sim/detail/integration/scanner.hpp>

namespace berth::detail {

class Catalog;
class World;

/// What the elements of one kind now do to an island. The defaults are always safe.
struct Traits {
  bool acts = true;        ///< If not, the rest are not read.
  bool oriented = true;    ///< Its force or its torque depends on an attitude.
  bool turns = true;       ///< It may change the spin of one welded tree.
  bool external = true;    ///< It may change the island's angular momentum about its barycentre, or work on its parts.
  bool dissipates = true;  ///< It does work that stored_energy() does not account for.
  bool reads_density = false, reads_light = false;
  bool reads_gas = false;           ///< The air's temperature and gas, beside its density.
  bool needs_exact_fields = false;  ///< Those three must not be held through a step, however short.
  bool reads_magnetic_field = false;

  /// Takes in those of another kind that acts.
  void add(const Traits& other) {
    for (bool Traits::*trait : {&Traits::acts, &Traits::oriented, &Traits::turns, &Traits::external,
                                &Traits::dissipates, &Traits::reads_density, &Traits::reads_light, &Traits::reads_gas,
                                &Traits::needs_exact_fields, &Traits::reads_magnetic_field}) {
      this->*trait = this->*trait || other.*trait;
    }
  }

  static const Traits idle;
};

inline constexpr Traits Traits::idle{false, false, false, false, false};

/// What an island did at an instant.
struct News {
  /// It becomes an EventReport on the trees of these bodies.
  struct Item {
    std::string kind, summary;
    std::vector<std::size_t> bodies;
    std::optional<Wrenchd> impulse;
  };

  std::vector<Item> items;
  std::vector<Warning> warnings;  ///< Each place is warned of once in a run.
  bool regroup = false;           ///< Which bodies are coupled has changed.
};

/// The fastest thing that a fixed step has to follow.
struct FastestRate {
  double rate = 0;     ///< In 1/s.
  std::string what;    ///< As in "too long for the stiff spring of 'wing'".
  bool lasts = false;  ///< It is there whatever the motion, so a step past the method's stability is refused.
};

/// An island's last step, which can be read at any time within it.
struct LastStep {
  std::function<Stage&(double time)> show;
  double begin = 0, end = 0;
  Pace pace;
};

/// What the run is set up from. An element may check it, and make the environment ready for what it will ask.
struct Setup {
  const Scenario& scenario;
  const Assembly& assembly;
  Environment& environment;
  std::vector<Warning>& warnings;
};

/// A kind of force is a class that derives from this and hides the members that it needs. It is listed in
/// elements/elements.hpp, and no call to it is virtual. One object holds all of that kind that act on one island, and
/// is made anew with it, by a constructor that takes `(Shared&, Layout&)`. It must have:
///
///     Traits traits() const;
///     void apply(Stage&) const;  // pushes its loads, and sets the rates of its state; allocates nothing
///
/// The loads must be smooth within a step. So a kink is a mode, which settle() chooses and a margin guards.
struct Element {
  /// What lasts for the whole run: checked specs, modes, and the homes of state.
  struct Shared {
    explicit Shared(const Setup& /*setup*/) {}
    /// Appends the bodies that a tree must now be integrated with.
    void couple(const Assembly& /*assembly*/, std::size_t /*root*/, std::vector<std::size_t>& /*bodies*/) const {}
    /// The clock stops at this time to call review(), which may read any tree and call World::regroup().
    [[nodiscard]] double next_review() const { return never; }
    void review(World& /*world*/) {}
    /// Its keys in a snapshot, which start with the kind's name.
    void fields(Fields& /*field*/) {}
  };

  /// Set it if apply() also takes a LoneStage, and it is not among the Forces.
  static constexpr bool flies_lone = false;

  /// Adds its quantities.
  static void declare(const Scenario& /*scenario*/, Catalog& /*catalog*/) {}

  /// Chooses its modes from the state. It is called when the island is made, and whenever a margin has run out or
  /// anything else has changed.
  void settle(Stage& /*stage*/, News& /*news*/) {}
  /// The count is fixed when the element is made. Margins come filled with infinity.
  [[nodiscard]] std::size_t margin_count() const { return 0; }
  void margins(Stage& /*stage*/, Reading* /*margins*/) const {}

  /// For switches that are too many to list as margins. If it searches, it is asked for the first of each step, and is
  /// shown the step again, perhaps more than once, when that can no longer be cut short.
  [[nodiscard]] bool searches() const { return false; }
  [[nodiscard]] std::optional<double> first_switch(const LastStep& /*step*/) { return std::nullopt; }
  void close_step(const LastStep& /*step*/) {}
  /// Of any method, while it searches.
  [[nodiscard]] double longest_step() const { return never; }

  [[nodiscard]] double stored_energy(Stage& /*stage*/) const { return 0; }
  [[nodiscard]] FastestRate fastest_rate(Stage& /*stage*/) const { return {}; }
  /// Points to its part of the Forces, which must do all that apply() does until it is next settled, or else says that
  /// it cannot. It is asked only while it acts.
  [[nodiscard]] bool add_to(Forces<double>& /*forces*/) const { return false; }
};

}  // namespace berth::detail
