#include <fmt/core.h>

#include <berth/io/scenario/detail/idle_values.hpp>
#include <berth/io/scenario/detail/scenario_document.hpp>
#include <berth/io/sweep/detail/runner.hpp>
#include <berth/io/sweep/detail/sweep_folder.hpp>
#include <berth/io/sweep/detail/sweep_job.hpp>
#include <berth/support/detail/hash.hpp>
#include <berth/support/detail/limits.hpp>
#include <berth/support/version.hpp>

namespace berth::detail {
namespace {

std::uint64_t default_runs(const SweepPlan& plan) {
  constexpr std::uint64_t usual = 1000;
  return plan.is_random ? (usual + plan.grid_points - 1) / plan.grid_points * plan.grid_points : plan.grid_points;
}

}  // namespace

SweepJob::SweepJob(std::string_view text, const std::filesystem::path& path, SweepOptions options, const Shard& shard)
    : options_(std::move(options)),
      unit_(options_.lanes ? widest_vector_unit() : VectorUnit::scalar),
      cache_(std::make_unique<FileCache>()) {
  const nlohmann::json document = scenario_document(text, path, options_.overrides);
  plan_ = std::make_unique<SweepPlan>(read_sweep_plan(document, path, *cache_));
  plan_->flight_code = options_.controllers.make;
  std::vector<std::filesystem::path>& inputs = plan_->nominal.inputs;
  inputs.insert(inputs.end(), options_.controllers.files.begin(), options_.controllers.files.end());
  has_reference_ = document.contains("reference");
  record_ = {.berth_version = std::string(version()),
             .scenario = std::filesystem::absolute(path).string(),
             .description = plan_->nominal.scenario.description,
             .overrides = options_.overrides,
             .inputs = hash_inputs(path, plan_->nominal.inputs),
             .seed = options_.seed,
             .runs = options_.runs.value_or(default_runs(*plan_)),
             .shard = shard,
             .columns = plan_->columns};
  record_.inputs[0].hash = text_hash(text);  // Of what was read, which may not be in a file.
  for (const Measure& measure : plan_->measures) record_.worst.push_back(measure.worst);
  check_plan(shard);
  for (const Warning& warning : warnings())
    record_.warnings.push_back(Warning{"", warning.place, warning.reason}.text());
}

SweepJob::~SweepJob() = default;

const std::vector<Warning>& SweepJob::warnings() const { return plan_->nominal.warnings; }

void SweepJob::check_plan(const Shard& shard) {
  const auto require = [](bool holds, const std::string& reason) {
    if (!holds) throw Error::input("", "", reason);
  };
  const std::uint64_t runs = record_.runs;
  require(runs >= 1 && runs <= limits::sweep_runs,
          fmt::format("a sweep has from 1 to {} runs, not {}", limits::sweep_runs, runs));
  require(options_.threads <= limits::sweep_threads,
          fmt::format("a sweep has at most {} threads, not {}", limits::sweep_threads, options_.threads));
  require(shard.index < shard.count,
          fmt::format("there is no shard {} of {}; they are counted from 0", shard.index, shard.count));
  require(shard.count <= runs, fmt::format("{} runs cannot be split into {} shards", runs, shard.count));
  require(
      plan_->columns.size() <= limits::csv_columns,
      fmt::format("runs.csv would have {} columns, and the limit is {}; list the bodies that matter in /output/bodies",
                  plan_->columns.size(), limits::csv_columns));
  std::vector<Warning>& all = plan_->nominal.warnings;
  Simulation nominal(plan_->nominal.scenario);
  nominal.start_controllers(plan_->flight_code);
  all.insert(all.end(), nominal.warnings().begin(), nominal.warnings().end());
  warn_of_missing_commands(plan_->nominal.scenario, all);
  for (std::size_t i = 0; i < plan_->measures.size(); ++i) {
    try {
      static_cast<void>(Measurement(plan_->measures[i], Engine::of(nominal), fmt::format("/measures/{}", i)));
    } catch (const Error& error) {
      throw error.in_file(plan_->path.string());
    }
  }
  const std::string source = plan_->path.string();
  if (has_reference_)
    all.push_back(
        {source, "/reference", "a sweep's runs are not compared with this; 'berth run' compares the nominal one"});
  if (options_.seed != 0 && !plan_->is_random)
    all.push_back({source, "--seed", "this is not used, since nothing is random"});
  if (plan_->dispersions.empty() && !plan_->is_random) {
    all.push_back({source, "/dispersions", "there are none, so every run is the same"});
  } else if (runs % plan_->grid_points != 0) {
    all.push_back({source, "/dispersions",
                   fmt::format("{} runs do not cover the grid's {} points evenly", runs, plan_->grid_points)});
  } else if (!plan_->is_random && runs > plan_->grid_points) {
    all.push_back(
        {source, "/dispersions", fmt::format("nothing is random, so the runs repeat after {}", plan_->grid_points)});
  }
}

ThreadPool SweepJob::make_pool(const Network* network) const {
  // Ranks that are not bound to cores of their own share out the machine's.
  const auto sharers = static_cast<unsigned>(network != nullptr ? network->neighbours() : 1);
  const unsigned share = std::clamp(std::thread::hardware_concurrency() / sharers, 1U, usable_cores());
  return {options_.threads > 0 ? options_.threads : share, [this]() -> BlockWorker {
            return [runner = std::make_shared<Runner>(*plan_, *cache_, options_.seed, unit_)](
                       RunBlock& block, const std::atomic<bool>& cancelled) {
              block.in_lanes = runner->append_rows(block.rows, block.first, block.count, cancelled);
            };
          }};
}

std::string SweepJob::identity() const {
  SweepRecord portable = record_;
  portable.scenario.clear();
  portable.warnings.clear();
  for (InputFile& input : portable.inputs) input.path.clear();
  return std::to_string(checksum(sweep_record_text(portable)));
}

SweepResult SweepJob::run(bool restart, Network* network) {
  std::vector<Warning> all = warnings();
  std::optional<SweepFolder> folder;
  if (!options_.out.empty()) folder.emplace(shard_folder(options_.out, record_.shard));
  Tally tally(record_, folder ? folder->path() : "", options_.keep_rows);
  if (folder) restart ? folder->begin(record_, all) : folder->begin_or_resume(record_, tally, all);
  const std::uint64_t first = record_.first_run(), end = record_.end_run();
  account_ = {.resumed = tally.next_run() - first};

  const auto commit = [&](const RunBlock& block) {
    if (tally.add(block.rows) != block.rows.size())
      throw Error::run(fmt::format("the row of run {} is damaged", tally.next_run()));
    if (folder) folder->append(block.rows);
    account_.in_lanes += block.in_lanes;
  };
  const auto carry_on = [&] { return !options_.progress || options_.progress(tally.next_run() - first, end - first); };
  {
    ThreadPool pool = make_pool(network);
    account_.threads =
        lead(pool, {tally.next_run(), end, Runner::batch_size(*plan_, unit_), network, identity(), commit, carry_on});
  }
  // Whoever interrupts a long sweep does not want to wait for a summary.
  SweepResult result =
      tally.next_run() == end || options_.keep_rows ? tally.result() : SweepResult{.runs = tally.next_run() - first};
  result.warnings = std::move(all);
  if (folder && result.complete) folder->publish(record_, result);
  if (result.complete) carry_on();
  return result;
}

void SweepJob::serve(Network& network) {
  ThreadPool pool = make_pool(&network);
  detail::serve(pool, network, identity());
}

std::vector<std::string> SweepJob::overrides_of(std::uint64_t run) const {
  DrawnDocument document(*plan_, options_.seed);
  document.draw_run(run);
  std::vector<std::string> overrides = options_.overrides;
  for (std::string& assignment : document.overrides()) overrides.push_back(std::move(assignment));
  if (!plan_->dispersions.empty()) overrides.emplace_back("/dispersions=null");
  if (has_reference_) overrides.emplace_back("/reference=null");
  return overrides;
}

Scenario SweepJob::scenario_of(std::uint64_t run) const {
  RunRow row{run};
  return Runner(*plan_, *cache_, options_.seed, VectorUnit::scalar).scenario_of(row);
}

RunRow SweepJob::row_of(std::uint64_t run) const {
  std::string line;
  const std::atomic<bool> cancelled{false};
  Runner(*plan_, *cache_, options_.seed, VectorUnit::scalar).append_rows(line, run, 1, cancelled);
  line.pop_back();
  RunRow row;
  if (!parse_run_row(line, plan_->columns.size(), row))
    throw Error::run(fmt::format("the row of run {} is damaged", run));
  return row;
}

}  // namespace berth::detail
