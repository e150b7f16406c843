#include <memory>

#include <berth/sweep/detail/batch.hpp>

namespace berth::detail {

std::vector<RunOutcome> run_batch(std::size_t count, const std::function<Scenario(std::size_t)>& scenario,
                                  const Wanted& wanted, LaneScheduler& lanes, const std::atomic<bool>& cancelled) {
  std::vector<std::unique_ptr<Trial>> trials(count);
  std::vector<RunOutcome> outcomes(count);
  LaneOffers offers{};
  std::size_t unfinished = count;
  // Starts a run if need be, and keeps it only if it is waiting for the lanes.
  const auto go = [&](std::size_t lane) {
    if (cancelled.load(std::memory_order_relaxed)) throw Cancelled();
    std::unique_ptr<Trial>& trial = trials[lane];
    RunOutcome& outcome = outcomes[lane];
    try {
      if (!trial) trial = std::make_unique<Trial>(scenario(lane), wanted, cancelled);
      offers[lane] = trial->go(count > 1);
      if (offers[lane] != nullptr) return;
      trial->append_results(outcome.results);
      outcome.warnings = trial->simulation().warnings();
    } catch (const Error& error) {
      offers[lane] = nullptr;
      outcome.results.clear();
      outcome.failure = error;
    }
    trial.reset();
    --unfinished;
  };
  lanes.tidy();
  for (std::size_t lane = 0; lane < count; ++lane) go(lane);
  while (unfinished > 0) {
    lanes.answer_some(offers);
    for (std::size_t lane = 0; lane < count; ++lane) {
      if (offers[lane] == nullptr || offers[lane]->answer == Offer::Answer::none) continue;
      outcomes[lane].used_lanes |= offers[lane]->answer != Offer::Answer::declined;
      go(lane);
    }
  }
  return outcomes;
}

}  // namespace berth::detail
