#include <algorithm>
#include <memory>

#include <berth/sweep/detail/batch.hpp>
#include <berth/sweep/detail/lanes.hpp>

namespace berth::detail {
namespace {

class Batch {
 public:
  Batch(std::size_t count, const std::function<Scenario(std::size_t)>& scenario, const Wanted& wanted,
        const std::atomic<bool>& cancelled)
      : scenario_(scenario), wanted_(wanted), cancelled_(cancelled), trials_(count), outcomes_(count) {}

  std::vector<RunOutcome> run(VectorUnit unit) && {
    const bool in_lanes = unit != VectorUnit::scalar && trials_.size() > 1;
    for (std::size_t i = 0; i < trials_.size(); ++i) go(i, in_lanes);
    while (std::any_of(trials_.begin(), trials_.end(), [](const auto& trial) { return trial != nullptr; })) {
      for (const auto method : {IntegratorSpec::Method::rk4, IntegratorSpec::Method::midpoint}) {
        take_legs_in_lanes(offered(method), method, unit, cancelled_);
      }
      for (std::size_t i = 0; i < trials_.size(); ++i) {
        if (!trials_[i]) continue;
        for (const PlainLeg& leg : trials_[i]->legs()) outcomes_[i].used_lanes |= leg.taken > 0;
        go(i, true);
      }
    }
    return std::move(outcomes_);
  }

 private:
  /// Starts a run if need be, and keeps it only if it is waiting for the lanes.
  void go(std::size_t index, bool in_lanes) {
    if (cancelled_) throw Cancelled();
    std::unique_ptr<Trial>& trial = trials_[index];
    RunOutcome& outcome = outcomes_[index];
    try {
      if (!trial) trial = std::make_unique<Trial>(scenario_(index), in_lanes, wanted_, cancelled_);
      trial->go();
      if (!trial->simulation().finished()) return;
      trial->append_results(outcome.results);
      outcome.warnings = trial->simulation().warnings();
      trial.reset();
    } catch (const Error& error) {
      trial.reset();
      outcome = {.failure = error};
      if (!in_lanes) return;
      // When a failure is noticed depends on where the run paused, so the message is that of a run made alone.
      outcome = {};
      go(index, false);
    }
  }

  std::vector<PlainLeg*> offered(IntegratorSpec::Method method) {
    std::vector<PlainLeg*> legs;
    for (const std::unique_ptr<Trial>& trial : trials_) {
      if (!trial || trial->simulation().scenario().integrator.method != method) continue;
      for (PlainLeg& leg : trial->legs()) legs.push_back(&leg);
    }
    return legs;
  }

  const std::function<Scenario(std::size_t)>& scenario_;
  const Wanted& wanted_;
  const std::atomic<bool>& cancelled_;
  std::vector<std::unique_ptr<Trial>> trials_;
  std::vector<RunOutcome> outcomes_;
};

}  // namespace

std::vector<RunOutcome> run_batch(std::size_t count, const std::function<Scenario(std::size_t)>& scenario,
                                  const Wanted& wanted, VectorUnit unit, const std::atomic<bool>& cancelled) {
  return Batch(count, scenario, wanted, cancelled).run(unit);
}

}  // namespace berth::detail
