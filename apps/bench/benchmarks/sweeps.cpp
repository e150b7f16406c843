// Sweeps: against the first release, on all cores, in vector lanes, and at ten times the size.
#include <bench/harness.hpp>
#include <fmt/core.h>

#include <berth/io/sweep/detail/sweep_job.hpp>
#include <berth/io/text/detail/text_file.hpp>

namespace berth::bench::sweeps {
namespace {

using detail::VectorUnit;

/// Half an hour in orbit at JEOD's method and step, which is 57,600 steps a run.
constexpr const char* orbit = R"({
  "berth": 1, "duration": 1800, "integrator": {"method": "rk4", "step": 0.03125},
  "environment": {"central_body": "earth", "gravity": {"mu": 3.986004415e14}},
  "bodies": [{"name": "a", "mass": 1000, "inertia": [[900, 10, 20], [10, 1200, 30], [20, 30, 1500]],
              "state": {"orbit": {"semi_major_axis": 6.8e6, "inclination": 0.9}, "rate": [0.01, 0.02, 0.01]}}],
  "dispersions": [{"path": "/bodies/0/inertia", "normal": {"sigma": 5}},
                  {"path": "/bodies/0/state/orbit/semi_major_axis", "normal": {"sigma": 1000}},
                  {"path": "/bodies/0/state/rate", "normal": {"sigma": 0.002}}]})";

/// Two wings that springs swing out against their stops, and a ball on a tether.
constexpr const char* deployment = R"({
  "berth": 1, "duration": 30, "integrator": {"method": "rk4", "step": 0.01}, "output": {"every": 30},
  "bodies": [
    {"name": "hub", "mass": 750, "inertia": [900, 800, 600], "state": {"rate": [0.1, -0.15, 0.2]}},
    {"name": "left", "mass": 50, "center_of_mass": [1.5, 0, 0], "inertia": [10, 38, 47],
     "attach": {"to": "hub", "position": [0.8, 0, 0], "joint": {"type": "hinge", "axis": [0, 1, 0], "position": 1.5,
                "stiffness": 40, "damping": 12, "limits": [-0.2, 1.6], "restitution": 0.5}}},
    {"name": "right", "mass": 50, "center_of_mass": [-1.5, 0, 0], "inertia": [10, 38, 47],
     "attach": {"to": "hub", "position": [-0.8, 0, 0], "joint": {"type": "hinge", "axis": [0, -1, 0], "position": 1.5,
                "stiffness": 40, "damping": 12, "limits": [-0.2, 1.6], "restitution": 0.5}}},
    {"name": "ball", "mass": 20, "inertia": [1, 1, 1], "state": {"position": [0, 8, 0], "velocity": [0, 0.5, 0.5]}}],
  "connectors": [{"name": "tether", "type": "cable", "body": "ball", "to": "hub", "to_point": [0, 1, 0], "length": 9,
                  "stiffness": 50, "damping": 5}],
  "dispersions": [{"path": "/bodies/1/attach/joint/stiffness", "normal": {"sigma": 4}},
                  {"path": "/bodies/3/state/velocity", "normal": {"sigma": 0.05}}]})";

std::string separation_path() { return source_path("scenarios/stage_separation.json").string(); }

std::vector<std::string> sweep_command(int runs, const std::string& out, const std::vector<std::string>& options) {
  std::vector<std::string> command{program_path(),       "sweep", separation_path(),         "--runs",
                                   std::to_string(runs), "--out", scratch_path(out).string()};
  command.insert(command.end(), options.begin(), options.end());
  return command;
}

void race_lanes(const std::string& work, const std::string& text, SweepOptions options, VectorUnit unit,
                std::optional<Target> target) {
  if (!detail::is_available(unit)) return skip(work, "this processor does not have it");
  options.threads = 1;
  const auto rows = [&](VectorUnit used) {
    detail::SweepJob job(text, "scenario", options);
    job.use_unit(used);
    return job.run().columns.back().values;
  };
  require_agreement(work, rows(unit) == rows(VectorUnit::scalar) ? 0 : 1, 0);
  const PairedTimes times = time_in_turn([&] { keep(rows(unit)); }, [&] { keep(rows(VectorUnit::scalar)); });
  report(work, duration_text(times.ours.median / static_cast<double>(*options.runs)) + " a run", times.speedup,
         "× the speed of one at a time", target);
}

/// In the widest lanes.
void race_features() {
  const auto race = [](const std::string& work, const std::string& text, std::uint64_t runs,
                       std::vector<std::string> changes) {
    race_lanes("in lanes: " + work, text, {.runs = runs, .overrides = std::move(changes)}, detail::widest_vector_unit(),
               {});
  };
  const std::string adaptive = R"(/integrator={"tolerance": 1e-12})", eight_hours = "/duration=28800";
  const std::string epoch = R"(/epoch="2020-03-01T00:00:00 UTC")", drag = R"(/bodies/0/drag={"cd": 2.2, "area": 4})";
  const std::string fields = R"(/environment={"central_body": "earth", "gravity": {"model": "gemt1", "degree": 8},
    "third_bodies": ["sun", "moon"], "atmosphere": {"model": "met", "f107": 130, "f107_mean": 130, "ap": 15}})";
  const std::string box =
      R"(/bodies/0/surfaces=[{"shape": "box", "size": [1, 2, 3], "aero": {}, "optical": {"albedo": 0.3}}])";
  const std::string nodes = R"(/events=[{"when": {"body": "a", "quantity": "z", "passes": 0, "repeat": true}}])";
  race("that orbit, adaptive", orbit, 32, {adaptive, eight_hours});
  race("with a condition, RK4", orbit, 16, {nodes});
  race("with a condition, adaptive", orbit, 16, {nodes, adaptive, eight_hours});
  race("with an 8×8 field, the Sun, the Moon and drag, RK4", orbit, 8, {epoch, fields, drag});
  race("with those, adaptive", orbit, 16, {epoch, fields, drag, adaptive, eight_hours});
  race("with those and plates in place of the drag, RK4", orbit, 8, {epoch, fields, box, "/duration=600"});
  race("wings with stops and a tether, RK4", deployment, 16, {});
  race("wings with stops and a tether, adaptive", deployment, 32, {adaptive});
  race("the stage separation, with its measures", detail::read_text(separation_path()), 400, {});
}

void race_cores() {
  const unsigned cores = detail::usable_cores();
  const std::string work = fmt::format("sweep of the stage separation on {} cores", cores);
  if (cores == 1) return skip(work, "there is only one");
  const int runs = 2500 * static_cast<int>(cores);
  const PairedTimes times = time_in_turn([&] { run_program(sweep_command(runs, "all", {})); },
                                         [&] {
                                           run_program(sweep_command(runs, "one", {"--threads", "1"}));
                                         },
                                         5, Clock::wall);
  const auto rows = [](const char* out) { return detail::read_bytes(scratch_path(out) / "runs.csv"); };
  require_agreement(work, rows("all") == rows("one") ? 0 : 1, 0);
  report(work, duration_text(times.ours.median / runs) + " a run", times.speedup.times(1.0 / cores), "of linear",
         at_least(0.9));
}

/// With no time to run, what is left is drawing, reading, setting up, and writing and summing the rows.
void scale_up() {
  constexpr int runs = 20'000;
  const std::vector<std::string> instant{"--set", "/duration=0", "--threads", "1"};
  const PairedTimes times = time_in_turn([&] { run_program(sweep_command(runs, "many", instant)); },
                                         [&] { run_program(sweep_command(runs / 10, "few", instant)); }, 3);
  report("ten times the runs, each of no duration", duration_text(times.ours.median / runs) + " a run", times.cost,
         "× the time", at_most(12));
  const double megabytes = peak_megabytes(sweep_command(runs, "many", {"--set", "/duration=0", "--threads", "2"}));
  report("sweep of 20,000 runs on two threads", "", Figure::of({megabytes}), "MB at the peak", at_most(15));
}

struct ReleaseRace {
  const char *scenario, *how;
  std::vector<std::string> changes;
  int runs;
  double times_as_fast;  ///< With AVX-512.
};

void race_first_release(const ReleaseRace& race) {
  const std::string work = fmt::format("sweep of `{}`, {}", race.scenario, race.how);
  const std::filesystem::path release = source_path("build/peers/first_release/build/release/apps/berth");
  if (!std::filesystem::exists(release)) return skip(work, "the first release is not built");
  const auto recorded = shared_path(fmt::format("reference/{}/scenario.json", race.scenario));
  if (!race.changes.empty() && !recorded) return skip(work, "the case is not part of the project");
  const auto sweep_by = [&](const std::string& program, const char* out) {
    std::vector<std::string> command{program,
                                     "sweep",
                                     race.changes.empty() ? separation_path() : recorded->string(),
                                     "--runs",
                                     std::to_string(race.runs),
                                     "--threads",
                                     "1",
                                     "--out",
                                     scratch_path(out).string()};
    for (const std::string& change : race.changes) command.insert(command.end(), {"--set", change});
    std::filesystem::remove_all(scratch_path(out));
    run_program(command);
  };
  const PairedTimes times =
      time_in_turn([&] { sweep_by(program_path(), "ours"); }, [&] { sweep_by(release.string(), "theirs"); }, 5);
  report(work, duration_text(times.ours.median / race.runs) + " a run", times.speedup, "× the first release's speed",
         at_least(race.times_as_fast * (detail::is_available(VectorUnit::avx512) ? 1 : 0.6)));
}

void race_first_release() {
  const std::string mass = R"(/dispersions=[{"path": "/bodies/0/mass", "scale": {"sigma": 0.01}}])";
  const std::string adaptive = R"(/integrator={"method": "adaptive", "tolerance": 1e-10})";
  race_first_release({"dyncomp/run_7d", "adaptive", {mass, adaptive, "/output/every=28800"}, 200, 3});
  race_first_release({"joints/hinged_wings", "RK4", {mass, "/output/every=20"}, 16, 4});
  race_first_release({"lab/docking_tumbling", "adaptive", {mass, adaptive, "/output/every=30"}, 2000, 4});
  race_first_release({"stage_separation", "as it stands", {}, 1000, 3});
}

void run() {
  race_first_release();
  race_lanes("sweep of an orbit in AVX-512 lanes", orbit, {.runs = 32}, VectorUnit::avx512, at_least(3));
  race_lanes("sweep of an orbit in AVX2 lanes", orbit, {.runs = 32}, VectorUnit::avx2, at_least(2));
  race_lanes("sweep of an orbit in two lanes", orbit, {.runs = 32}, VectorUnit::baseline, {});
  race_features();
  race_cores();
  scale_up();
}

const Benchmark registered("sweeps", run);

}  // namespace
}  // namespace berth::bench::sweeps
