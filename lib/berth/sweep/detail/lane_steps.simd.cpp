// A lone run's own equations and steppers, with a vector of runs for their scalar.
#include <berth/support/detail/lane_scalar.hpp>
// The rest come after it.
#include <berth/sim/detail/dynamics/jointed_flight.hpp>
#include <berth/sim/detail/dynamics/lone_flight.hpp>
#include <berth/sim/detail/integration/explicit_steps.hpp>
#include <berth/sweep/detail/lane_steps.hpp>

namespace berth::detail {
namespace {

constexpr std::size_t width = Lanes::size;

/// The offers of one call. An idle lane shadows the first that has one, so that its numbers stay ordinary.
class Offers {
 public:
  explicit Offers(const LaneOffers& offers) : offers_(offers) {
    while (offers_[first_] == nullptr) ++first_;
  }

  [[nodiscard]] bool is_idle(std::size_t lane) const { return offers_[lane] == nullptr; }
  [[nodiscard]] const Offer& first() const { return *offers_[first_]; }
  [[nodiscard]] const Offer& operator[](std::size_t lane) const { return *offers_[is_idle(lane) ? first_ : lane]; }

  /// Fills `many` with what `read(offer)` gives.
  template <class Many, class Read>
  void gather(Many& many, const Read& read) const {
    for (std::size_t lane = 0; lane < width; ++lane) write_lane(many, lane, read((*this)[lane]));
  }
  template <class Read>
  [[nodiscard]] Lanes gather(const Read& read) const {
    Lanes many = 0.0;
    gather(many, read);
    return many;
  }
  /// Calls `visit(offer, lane)` on those that there are.
  template <class Visit>
  void each(const Visit& visit) const {
    for (std::size_t lane = 0; lane < width; ++lane) {
      if (!is_idle(lane)) visit(*offers_[lane], lane);
    }
  }

  /// As long as the shortest.
  [[nodiscard]] LegOf<Lanes> leg() const {
    std::int64_t count = first().leg.count;
    each([&](const Offer& offer, std::size_t) { count = std::min(count, offer.leg.count); });
    return {gather([](const Offer& offer) { return offer.leg.origin; }),
            gather([](const Offer& offer) { return static_cast<double>(offer.leg.first); }), count,
            gather([](const Offer& offer) { return offer.leg.h; }),
            gather([](const Offer& offer) { return offer.leg.low_radius_squared; })};
  }

 private:
  const LaneOffers& offers_;
  std::size_t first_ = 0;
};

/// What an Island packs, for every lane, as the system that the steppers take.
class Systems {
 public:
  static constexpr auto no_other_forces = [](const auto& /*stage*/) {};

  std::optional<LoneFlight<Lanes>> lone;
  bool is_singular = false;

  /// Does nothing if it already has these models.
  [[gnu::noinline]] void load(const Offers& offers) {
    is_singular = false;
    bool is_new = false;
    for (std::size_t lane = 0; lane < width; ++lane) {
      const std::uint64_t serial = offers.is_idle(lane) ? 0 : offers[lane].model->serial;
      is_new = std::exchange(serials_[lane], serial) != serial || is_new;
    }
    if (is_new) unpack(offers);
  }

  [[gnu::noinline]] void accelerate(const Lanes& t, const StateOf<Lanes>& state, Lanes* acceleration) {
    if (lone) lone->find_fields(t, state.q.data());
    accelerate_nearby(t, state, acceleration);
  }

  [[gnu::noinline]] void accelerate_nearby(const Lanes& t, const StateOf<Lanes>& state, Lanes* acceleration) {
    if (lone) return lone->accelerate(t, state.q.data(), state.v.data(), acceleration, no_other_forces);
    is_singular = is_singular || jointed_->accelerate(t, state.q.data(), state.v.data(), acceleration);
  }

 private:
  void unpack(const Offers& offers) {
    const std::uint64_t* setting = offers.first().model->shape.data();
    const double* numbers[width];
    for (std::size_t lane = 0; lane < width; ++lane) numbers[lane] = offers[lane].model->numbers.data();
    std::size_t object = 0;
    const auto take = [&]<class Value>(Value& value) {
      if constexpr (IsNumber<Value>) {
        for (std::size_t lane = 0; lane < width; ++lane) write_lane(value, lane, *numbers[lane]++);
      } else if constexpr (IsSetting<Value>) {
        value = static_cast<Value>(*setting++);
      } else {
        using Pointer = typename decltype(value.in_lane)::value_type;
        for (std::size_t lane = 0; lane < width; ++lane) {
          const void* own = offers.is_idle(lane) ? nullptr : offers[lane].model->objects[object];
          value.in_lane[lane] = static_cast<Pointer>(const_cast<void*>(own));
        }
        ++object;
      }
    };
    each_member<true>(lone, take);
    each_member<true>(jointed_, take);
  }

  std::optional<JointedFlight<Lanes>> jointed_;
  std::uint64_t serials_[width] = {};
};

class UnitSteps final : public LaneSteps {
 public:
  explicit UnitSteps(const Configuration& configuration)
      : configuration_(configuration), from_(configuration), to_(configuration) {}

  [[gnu::flatten]] Offer::Answer take(const LaneOffers& given) override {
    const Offers offers(given);
    systems_.load(offers);
    offers.gather(
        from_, [](const Offer& offer) -> auto& { return *offer.from; });
    const Offer::Formula formula = offers.first().formula;
    if (formula == Offer::Formula::adams) {
      if (!try_adams(offers)) return Offer::Answer::moved;
    } else if (formula == Offer::Formula::dop853) {
      try_dop853(offers);
    } else {
      take_leg(offers);
    }
    if (systems_.is_singular) return Offer::Answer::declined;
    offers.each([&](Offer& offer, std::size_t lane) { read_lane(to_, lane, *offer.to); });
    return Offer::Answer::taken;
  }

  [[gnu::flatten]] void read_history(std::size_t lane, AdamsHistory<double>& history) const override {
    read_lane(*history_, lane, history);
  }

 private:
  using Explicit = ExplicitSteps<Lanes, Systems>;

  [[gnu::noinline]] Explicit& explicit_steps() {
    if (!explicit_) explicit_.emplace(configuration_, systems_);
    return *explicit_;
  }

  [[gnu::noinline]] void take_leg(const Offers& offers) {
    const LegOf<Lanes> leg = offers.leg();
    const bool by_midpoint = offers.first().formula == Offer::Formula::midpoint;
    TakenOf<Lanes> taken;
    if (systems_.lone && systems_.lone->has_steps(by_midpoint)) {
      work_.resize(3 * systems_.lone->state_count);
      taken = systems_.lone->take_steps(by_midpoint, leg, from_, work_.data(), Systems::no_other_forces);
    } else {
      work_.resize(configuration_.blocks().size());
      for (std::size_t i = 0; i < work_.size(); ++i) {
        work_[i] = offers.gather([i](const Offer& offer) { return offer.peak_velocities[i]; });
      }
      taken = explicit_steps().take_leg(by_midpoint ? tableau::midpoint : tableau::rk4, leg, work_.data(), from_,
                                        [this] { return systems_.is_singular; });
    }
    const Lanes sudden = choose(taken.sudden, Lanes(1), 0.0);
    offers.each([&](Offer& offer, std::size_t lane) {
      offer.taken = {taken.steps, as_in_lane<Lanes>(sudden, lane) > 0};
    });
    std::swap(from_, to_);
  }

  [[gnu::noinline]] void try_dop853(const Offers& offers) {
    const LegOf<Lanes> leg = offers.leg();
    Explicit& steps = explicit_steps();
    steps.start(leg.origin, from_);
    steps.step(tableau::dop853, leg.origin, leg.h, from_, to_);
    const Lanes error =
        steps.error(leg.h, from_, to_, offers.gather([](const Offer& offer) { return offer.tolerance; }));
    bool is_dense = false;
    offers.each([&](Offer& offer, std::size_t lane) {
      read_lane(error, lane, offer.error);
      if (offer.polynomial.empty() || !(offer.error <= 1)) return;
      if (!std::exchange(is_dense, true)) steps.prepare_interpolation(leg.origin, leg.h, from_);
      read_lane(steps.polynomial(), lane, offer.polynomial);
    });
  }

  /// It goes on from step to step while all pass and are quiet. False if it stopped between two, with no try to answer.
  [[gnu::flatten, gnu::noinline]] bool try_adams(const Offers& offers) {
    if (!history_) history_ = std::make_unique<AdamsHistory<Lanes>>();
    QuietSpan<Lanes> quiet;
    offers.each([&](Offer& offer, std::size_t lane) {
      write_lane(quiet, lane, offer.quiet);
      KeptHistory& kept = *offer.history;
      if (kept.keeper != this) write_lane(*history_, lane, kept.fetch());
      kept.keeper = this;
      kept.lane = lane;
      kept.is_behind = true;
    });
    AdamsPlan<Lanes> plan;
    LegOf<Lanes> step = offers.leg();
    offers.each([&](const Offer& offer, std::size_t lane) { write_lane(plan, lane, offer.plan); });
    for (bool goes_on = true; goes_on;) {
      const AdamsErrors<Lanes> errors =
          history_->try_step(systems_, configuration_, plan, step.origin, step.h, from_, to_);
      offers.each([&](Offer& offer, std::size_t lane) { read_lane(errors, lane, offer.errors); });
      if (in_any_lane(plan.order > 0.0 && !(errors.of_step <= 1.0 && quiet.holds(step, from_, to_)))) return true;
      std::swap(from_, to_);
      offers.each([&](Offer& offer, std::size_t lane) { read_lane(from_, lane, *offer.from); });
      offers.each([&](Offer& offer, std::size_t lane) {
        goes_on = offer.go_on() && goes_on;
        write_lane(plan, lane, offer.plan);
        write_lane(step.origin, lane, offer.leg.origin);
        write_lane(step.h, lane, offer.leg.h);
      });
    }
    return false;
  }

  const Configuration& configuration_;
  Systems systems_;
  StateOf<Lanes> from_, to_;
  std::vector<Lanes> work_;
  std::optional<Explicit> explicit_;
  std::unique_ptr<AdamsHistory<Lanes>> history_;
};

}  // namespace

template <>
[[gnu::flatten]] std::unique_ptr<LaneSteps> make_lane_steps<this_vector_unit>(const Configuration& configuration) {
  return std::make_unique<UnitSteps>(configuration);
}

}  // namespace berth::detail
