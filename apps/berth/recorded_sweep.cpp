#include <chrono>

#include <fmt/core.h>

#include <berth/io/sweep/detail/sweep_folder.hpp>
#include <berth/io/sweep/detail/sweep_job.hpp>
#include <berth/io/text/detail/text_file.hpp>

#include "interrupt.hpp"
#include "launch.hpp"
#include "recorded_run.hpp"
#include "recorded_sweep.hpp"
#include "sweep_summary.hpp"
#include "terminal.hpp"

namespace berth::cli {
namespace {

detail::SweepJob read_job(const SweepRequest& request) {
  return {detail::read_text(request.scenario, detail::limits::json_file_bytes), request.scenario, request.options,
          request.shard};
}

std::string with_count(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void print_sweep_account(const detail::SweepJob& job, const SweepResult& result, const detail::Network* network,
                         double seconds) {
  const detail::SweepAccount& account = job.account();
  const std::uint64_t made = result.runs - account.resumed;
  if (account.resumed > 0) fmt::print("Resumed after {}.\n", with_count(account.resumed, "run"));
  const std::string ranks = network != nullptr ? fmt::format(" of {} MPI ranks", network->size()) : "";
  const std::string lanes =
      fmt::format("{} took steps in vector lanes, {} to a register",
                  account.in_lanes == made ? "All" : std::to_string(account.in_lanes), static_cast<int>(job.unit()));
  fmt::print("Made {} with seed {} in {:.3g} s, on {}{}. {}.\n\n", with_count(made, "run"), job.record().seed, seconds,
             with_count(account.threads, "thread"), ranks,
             account.in_lanes > 0 ? lanes : "Each went on its own, not in vector lanes");
}

Exit serve_rank_zero(const SweepRequest& request, const Launch& launch) {
  // Joining waits for rank 0, so a fault in the scenario is told once, by that rank.
  detail::Network& network = join_ranks(launch);
  catch_interrupts();
  read_job(request).serve(network);
  network.leave();
  return Exit::success;
}

}  // namespace

Exit start_sweep(SweepRequest request) {
  std::optional<Launch> launch = find_launch();
  if (launch && !launch->by_mpirun && request.shard.count > 1) launch.reset();
  if (launch && launch->rank != 0) return serve_rank_zero(request, *launch);

  ProgressBar bar;
  std::optional<std::uint64_t> resumed;
  request.options.keep_rows = false;
  request.options.progress = [&](std::uint64_t done, std::uint64_t total) {
    resumed = resumed.value_or(done);
    bar.update(static_cast<double>(done - *resumed) / static_cast<double>(total - *resumed));
    return !interrupt_requested();
  };
  detail::SweepJob job = read_job(request);
  print_warnings(job.warnings());
  detail::Network* network = launch ? &join_ranks(*launch) : nullptr;
  catch_interrupts();
  const auto began = std::chrono::steady_clock::now();
  const SweepResult result = job.run(request.restart, network);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;
  bar.clear();
  if (network != nullptr) network->leave();
  print_warnings({result.warnings.begin() + static_cast<std::ptrdiff_t>(job.warnings().size()), result.warnings.end()});

  const std::filesystem::path folder = detail::shard_folder(request.options.out, request.shard);
  if (!result.complete) {
    fmt::print("Interrupted after {}. Go on with the same command, or with: berth resume {}\n",
               with_count(result.runs, "run"), folder.string());
    return Exit::interrupted;
  }
  print_sweep_account(job, result, network, taken.count());
  return print_sweep_summary(result, folder);
}

Exit replay_run(const SweepRequest& request, std::uint64_t run) {
  if (find_launch()) throw Error::input("", "--replay", "this makes one run, so start it as one process");
  const std::filesystem::path& out = request.options.out;
  std::optional<detail::SweepRecord> made = detail::read_sweep_record(out / detail::SweepFolder::record_name);
  if (!made) made = detail::read_sweep_record(out / detail::SweepFolder::partial_record_name);
  const detail::SweepJob job = read_job(request);
  if (const std::string reason = made ? detail::why_runs_differ(*made, job.record()) : ""; !reason.empty()) {
    throw Error::input(out.string(), "",
                       fmt::format("this would not be run {} of the sweep that is here: {}", run, reason));
  }
  if (const std::uint64_t runs = request.options.runs.value_or(made ? made->runs : detail::limits::sweep_runs);
      run >= runs) {
    throw Error::input("", "--replay",
                       fmt::format("there is no run {}; the runs are numbered from 0 to {}", run, runs - 1));
  }
  fmt::print("Run {} with seed {}:\n", run, job.record().seed);
  print_run_row(job.row_of(run), job.record().columns);
  fmt::print("\n");
  return start_run({request.scenario, job.overrides_of(run)}, out / fmt::format("run-{}", run));
}

bool holds_sweep(const std::filesystem::path& folder) {
  const auto has = [&](std::string_view name) {
    std::error_code unreachable;
    return std::filesystem::exists(folder / name, unreachable);
  };
  return has(detail::SweepFolder::partial_record_name) || (has(detail::SweepFolder::rows_name) && !has("partial"));
}

Exit resume_sweep(const std::filesystem::path& folder, const std::string& scenario) {
  const std::optional<detail::SweepRecord> record =
      detail::read_sweep_record(folder / detail::SweepFolder::partial_record_name);
  if (!record || record->complete()) {
    const detail::SweepFolder settled(folder);
    fmt::print("Nothing to resume: the sweep in {} has ended.\n", folder.string());
    return Exit::success;
  }
  SweepRequest request{
      scenario.empty() ? record->scenario : scenario, {record->runs, record->seed, record->overrides}, record->shard};
  if (!std::filesystem::exists(request.scenario)) {
    throw Error::input(request.scenario, "", "the scenario is no longer here; say where it is with --scenario");
  }
  const std::filesystem::path real = std::filesystem::canonical(folder);
  request.options.out = record->shard.count == 1 ? folder : real.parent_path();
  if (const auto expected = detail::shard_folder(request.options.out, record->shard);
      record->shard.count > 1 && expected != real) {
    throw Error::input(folder.string(), "",
                       "this shard's folder has been renamed; call it " + expected.filename().string());
  }
  return start_sweep(std::move(request));
}

}  // namespace berth::cli
