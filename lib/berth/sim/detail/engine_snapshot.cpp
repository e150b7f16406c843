// An Engine's state to bytes and back.
#include <fmt/core.h>

#include <berth/sim/detail/actions.hpp>
#include <berth/sim/detail/engine.hpp>
#include <berth/support/detail/hash.hpp>

namespace berth {

// These are found by argument-dependent lookup, so they stand in the namespace of their types.
static void archive_members(detail::Archive& archive, Totals& totals) {
  archive(totals.mass, totals.center, totals.velocity, totals.angular_momentum, totals.internal_energy,
          totals.spring_energy);
}
static void archive_members(detail::Archive& archive, EventReport::Tree& tree) { archive(tree.root, tree.mass); }
static void archive_members(detail::Archive& archive, EventReport& report) {
  archive(report.time, report.index, report.name, report.kind, report.summary, report.trees, report.before,
          report.after, report.gap, report.misalignment, report.impulse);
}
static void archive_members(detail::Archive& archive, Warning& warning) { archive(warning.place, warning.reason); }

namespace detail {
namespace {

constexpr StoredFormat snapshot_format{"berth snapshot\n", 1};

}  // namespace

std::uint64_t Engine::fingerprint() const {
  Archive outline;
  IntegratorSpec integrator = scenario_.integrator;
  double duration = *scenario_.duration, interval = sample_interval_;
  outline(integrator.method, integrator.step, duration, interval);
  std::string names;
  for (const BodySpec& body : scenario_.bodies) names += body.name + '\n';
  for (const Event& event : scenario_.events)
    names += fmt::format("{} {}\n", event.when.index(), kind_of(event.action));
  outline(names);
  return checksum(outline.written());
}

void Engine::archive(Archive& archive) {
  archive(now_, samples_taken_, last_sample_, last_events_, stopping_, finished_, world_, conditions_, events_,
          warnings_, drift_);
  event_agenda_.archive(archive, scenario_.events.size());
  load_agenda_.archive(archive, world_.surroundings().loads.size());
  Archive::require(now_ >= 0 && !earlier(*scenario_.duration, now_) && samples_taken_ >= 0);
  for (const EventReport& report : events_) {
    for (const EventReport::Tree& tree : report.trees) Archive::require(tree.root < scenario_.bodies.size());
  }
}

std::string Engine::snapshot() {
  if (failure_) throw Error(*failure_);
  if (in_instant_)
    throw Error::input("", "", "a snapshot cannot be taken in the middle of an instant; use on_progress()");
  Archive out;
  std::uint64_t scenario = fingerprint();
  out(scenario);
  archive(out);
  return snapshot_format.seal(out);
}

void Engine::restore(std::string_view snapshot) {
  if (advancing_) throw Error::input("", "", "a simulation cannot be restored by its own controller or observer");
  Archive in = snapshot_format.open(snapshot);
  std::uint64_t scenario = 0;
  in(scenario);
  if (scenario != fingerprint()) {
    throw Error::input("", "",
                       "the saved state is of a scenario with other bodies, events, duration, samples or integrator");
  }

  failure_ = Error::run("the simulation was left incomplete by a damaged snapshot; restore another");
  archive(in);
  in.require_end();
  failure_.reset();
  for (Warning& warning : warnings_) warning.file = scenario_.source;
  // Each controller is next called at its first tick after now, or at now itself if the run has yet to start.
  for (Ticker& ticker : tickers_) {
    const std::int64_t past =
        earlier(now_, ticker.origin) ? -1 : count_until(std::max(now_ - ticker.origin, 0.0), ticker.period);
    ticker.count = samples_taken_ == 0 ? 0 : past + 1;
    if (samples_taken_ > 0 && !earlier(now_, ticker.next())) ++ticker.count;
  }
}

}  // namespace detail
}  // namespace berth
