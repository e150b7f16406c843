#include <algorithm>

#include <berth/io/sweep/detail/runner.hpp>

namespace berth::detail {
namespace {

/// Without the file's name, which is not the same on every machine.
std::string row_message(const std::string& place, const std::string& reason) {
  return Warning{"", place, reason}.text();
}

}  // namespace

Runner::Runner(const SweepPlan& plan, FileCache& cache, std::uint64_t seed, VectorUnit unit)
    : plan_(plan),
      lanes_(unit),
      wanted_{plan.measures, plan.bodies, plan.flight_code},
      document_(plan, seed),
      scenario_(plan, cache) {}

std::uint64_t Runner::batch_size(const SweepPlan& plan, VectorUnit unit) {
  // A controller may keep its state in static variables, which runs that took turns would share.
  return plan.nominal.scenario.controllers.empty() ? static_cast<std::uint64_t>(unit) : 1;
}

Scenario Runner::scenario_of(RunRow& row) {
  row.numbers = document_.draw_run(row.run);
  row.message.clear();
  ScenarioFile file = scenario_.read(document_.json());
  note_warnings(row, file.warnings);
  return std::move(file.scenario);
}

void Runner::note_warnings(RunRow& row, const std::vector<Warning>& warnings) const {
  constexpr std::size_t longest_message = 1000;
  const std::vector<Warning>& known = plan_.nominal.warnings;
  for (const Warning& warning : warnings) {
    const auto same = [&](const Warning& other) {
      return other.place == warning.place && other.reason == warning.reason;
    };
    if (row.message.size() > longest_message || std::any_of(known.begin(), known.end(), same)) continue;
    row.message += (row.message.empty() ? "" : " | ") + row_message(warning.place, warning.reason);
  }
}

std::uint64_t Runner::append_rows(std::string& rows, std::uint64_t first, std::uint64_t count,
                                  const std::atomic<bool>& cancelled) {
  std::uint64_t in_lanes = 0;
  std::vector<RunRow> batch;
  for (std::uint64_t done = 0; done < count; done += batch.size()) {
    batch.resize(std::min(count - done, batch_size(plan_, lanes_.unit())));
    for (std::size_t i = 0; i < batch.size(); ++i) batch[i].run = first + done + i;
    const std::vector<RunOutcome> outcomes = run_batch(
        batch.size(), [&](std::size_t i) { return scenario_of(batch[i]); }, wanted_, lanes_, cancelled);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      RunRow& row = batch[i];
      const RunOutcome& outcome = outcomes[i];
      row.ok = !outcome.failure;
      if (outcome.failure) row.message = row_message(outcome.failure->place(), outcome.failure->reason());
      note_warnings(row, outcome.warnings);
      row.numbers.insert(row.numbers.end(), outcome.results.begin(), outcome.results.end());
      row.numbers.resize(plan_.columns.size(), Statistics::none);
      append_run_row(rows, row);
      in_lanes += outcome.used_lanes ? 1 : 0;
    }
  }
  return in_lanes;
}

}  // namespace berth::detail
