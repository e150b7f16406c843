// Every vector unit gives the bytes of runs that are made one at a time.
#include <cmath>
#include <random>

#include <fmt/core.h>
#include <helpers/checks.hpp>
#include <sweep/swept.hpp>

#include <berth/support/detail/cosine_and_sine.hpp>

namespace berth::test {
namespace {

/// Checks every vector unit of this machine against runs made one at a time, and gives those.
Swept check_lanes(const std::string& text, const SweepOptions& options) {
  using detail::VectorUnit;
  Swept alone = swept(text, options, VectorUnit::scalar);
  CHECK(alone.account.in_lanes == 0);
  for (const VectorUnit unit : {VectorUnit::baseline, VectorUnit::avx2, VectorUnit::avx512}) {
    if (!detail::is_available(unit)) continue;
    const Swept together = swept(text, options, unit);
    CAPTURE(static_cast<int>(unit));
    CHECK(together.rows == alone.rows);
    CHECK(together.account.in_lanes > 0);
  }
  return alone;
}

/// Orbits of many shapes, of which some dip into the air and the shadow, and pass midnight.
const std::string orbits = R"({"berth": 1, "epoch": "2020-03-01T23:30:00 UTC", "duration": 6000,
  "integrator": {"tolerance": 1e-11},
  "environment": {"central_body": "earth", "gravity": {"model": "gemt1", "degree": 4}, "third_bodies": ["sun", "moon"],
                  "gravity_torque": {"degree": 2},
                  "atmosphere": {"model": "met", "f107": 130, "f107_mean": 130, "ap": 15}},
  "bodies": [{"name": "a", "mass": 100, "inertia": [10, 12, 15], "drag": {"cd": 2, "area": 1},
              "radiation": {"cr": 1.3, "area": 1},
              "state": {"orbit": {"semi_major_axis": 7e6, "eccentricity": 0.01, "inclination": 1},
                        "rate": [0.001, 0.002, 0]}}],
  "dispersions": [{"path": "/bodies/0/state/orbit/eccentricity", "uniform": [0, 0.06]},
                  {"path": "/bodies/0/state/rate", "scale": {"uniform": [0, 3]}}]})";

}  // namespace

TEST_CASE("lanes give the bytes of one at a time through a separation") {
  check_lanes(separation(), {.runs = 19, .overrides = {"/integrator/step=0.05"}, .threads = 1});
}

TEST_CASE("lanes give the bytes of one at a time where runs diverge") {
  // Some land, some spin too fast for the series, some have no push, and their steps and durations differ.
  const std::string text = R"({"berth": 1, "duration": 200, "integrator": {"method": "rk4", "step": 0.25},
    "output": {"every": 50},
    "environment": {"central_body": "earth", "gravity": {"mu": 3.986004415e14}, "gravity_torque": {"degree": 0}},
    "bodies": [{"name": "a", "mass": 100, "inertia": [[30, 1, 2], [1, 40, 3], [2, 3, 50]],
                "state": {"position": [6.5e6, 0, 0], "velocity": [0, 7000, 0], "rate": [0.01, 0.02, -0.01]}}],
    "loads": [{"body": "a", "force": [1, 2, 3], "torque": [0, 0.001, 0], "start": 20, "stop": 120}],
    "events": [{"at": 60, "delta_v": {"body": "a", "velocity": [0, 0, 5]}}],
    "dispersions": [{"path": "/bodies/0/state/velocity/1", "uniform": [0, 8000]},
                    {"path": "/bodies/0/state/rate", "scale": {"uniform": [0, 2]}},
                    {"path": "/loads/0/force", "discrete": [[0, 0, 0], [1, 2, 3]]},
                    {"path": "/events/0/at", "uniform": [30, 90]},
                    {"path": "/integrator/step", "discrete": [0.25, 0.125, 0.3]},
                    {"path": "/integrator/method", "discrete": ["rk4", "midpoint"], "weights": [2, 1]},
                    {"path": "/duration", "uniform": [180, 220]}]})";
  const Swept alone = check_lanes(text, {.runs = 40, .threads = 1});
  CHECK(alone.result.failed == 0);
  const auto column = [&](std::string_view name) {
    return *std::find_if(alone.result.columns.begin(), alone.result.columns.end(),
                         [&](const SweepColumn& c) { return c.name == name; });
  };
  CHECK(column("end_time").statistics.least < column("/duration").statistics.least);
  check_lanes(text, {.runs = 40, .overrides = {"/environment/gravity_torque=null"}, .threads = 1});
}

TEST_CASE("a run that overflows in a lane fails alone, in the same words") {
  const std::string text = R"({"berth": 1, "duration": 5000, "integrator": {"method": "rk4", "step": 1},
    "environment": {"uniform_gravity": [0, 0, -1]},
    "bodies": [{"name": "a", "mass": 1, "inertia": [2, 3, 4], "state": {"rate": [0.001, 0.001, 0.001]}}],
    "dispersions": [{"path": "/bodies/0/state/rate/0", "grid": [0.001, 0.002, 0.003, 100]}]})";
  const Swept alone = check_lanes(text, {.runs = 8, .threads = 1});
  CHECK(alone.result.ok == std::vector<bool>{true, true, true, false, true, true, true, false});
  CHECK(alone.result.failures.at(3).find("stopped being finite") != std::string::npos);
}

TEST_CASE("each lane has its own adaptive step, formula and order") {
  CHECK(check_lanes(orbits, {.runs = 11, .threads = 1}).result.failed == 0);
  const std::string burn = R"(/events=[{"when": {"body": "a", "quantity": "z", "passes": 0, "repeat": true},
                                        "delta_v": {"body": "a", "velocity": [1, 0, 0]}}])";
  const std::string tolerances = R"(/dispersions/1={"path": "/integrator/tolerance", "discrete": [1e-6, 1e-9, 1e-13]})";
  CHECK(check_lanes(orbits, {.runs = 11, .overrides = {burn, tolerances}, .threads = 1}).result.failed == 0);
}

TEST_CASE("each lane has its own fields at a fixed step, held, forecast or exact") {
  const std::string surfaces = R"(/bodies/0/surfaces=[
    {"area": 2, "normal": [1, 2, 0], "aero": {"model": "calculated"}, "optical": {"albedo": 0.3}},
    {"area": 1, "normal": [0, 1, 1], "position": [1, 0, 0], "aero": {"model": "specular"},
     "optical": {"emissivity": 0.8, "heat_capacity_per_area": 500}},
    {"shape": "cylinder", "radius": 0.5, "length": 2, "aero": {},
     "optical": {"albedo": 0.5, "emissivity": 0.6, "heat_capacity_per_area": 800}}])";
  for (const std::string method : {"rk4", "midpoint"}) {
    for (const double step : {0.03125, 0.5, 5.0}) {
      CAPTURE(method);
      CAPTURE(step);
      SweepOptions options{.runs = 5, .threads = 1};
      options.overrides = {fmt::format(R"(/integrator={{"method": "{}", "step": {}}})", method, step),
                           fmt::format("/duration={}", 150 * step), "/output={\"every\": 1000}"};
      CHECK(check_lanes(orbits, options).result.failed == 0);
      options.overrides.push_back(surfaces);
      CHECK(check_lanes(orbits, options).result.failed == 0);
    }
  }
}

TEST_CASE("joints that are prescribed, sprung, stopped and latched share lanes") {
  const std::string text = R"({"berth": 1, "duration": 4, "integrator": {"method": "rk4", "step": 0.01},
    "bodies": [
      {"name": "hub", "mass": 90, "inertia": [30, 40, 50], "state": {"rate": [0.1, 0.2, -0.1]}},
      {"name": "boom", "mass": 5, "center_of_mass": [1, 0, 0], "inertia": [1, 2, 2], "attach": {"to": "hub",
       "joint": {"type": "hinge", "axis": [0, 1, 0], "motion": [{"at": 2, "position": 1}]}}},
      {"name": "dish", "mass": 3, "center_of_mass": [0, 0, 0.5], "inertia": [1, 1, 1.5], "attach": {"to": "boom",
       "position": [2, 0, 0], "joint": {"type": "ball", "stiffness": 9, "damping": 0.5, "rate": [1, 0, 2]}}},
      {"name": "door", "mass": 4, "center_of_mass": [-1, 0, 0], "inertia": [1, 1, 1], "attach": {"to": "hub",
       "joint": {"type": "hinge", "axis": [0, 0, 1], "stiffness": 9, "rest": 2, "friction": 1, "latch": 1.5}}}],
    "dispersions": [{"path": "/bodies/1/attach/joint/motion/0/position", "uniform": [-9, 9]},
                    {"path": "/bodies/2/attach/joint/stiffness", "discrete": [0, 9]},
                    {"path": "/bodies/3/attach/joint/stiffness", "uniform": [0, 9]}]})";
  CHECK(check_lanes(text, {.runs = 13, .threads = 1}).result.failed == 0);
  CHECK(check_lanes(text, {.runs = 13, .overrides = {"/integrator={}"}, .threads = 1}).result.failed == 0);
}

TEST_CASE("a run whose joint moves no mass fails alone, in the same words") {
  const std::string text = R"({"berth": 1, "duration": 2, "integrator": {"method": "rk4", "step": 0.125},
    "bodies": [
      {"name": "hub", "mass": 9, "inertia": [3, 4, 5]},
      {"name": "arm", "mass": 0, "inertia": [0, 0, 0], "attach": {"to": "hub", "joint": {"type": "hinge", "axis": [0, 0, 1]}}},
      {"name": "bead", "mass": 1, "inertia": [0, 0, 0], "attach": {"to": "arm",
       "joint": {"type": "slide", "axis": [1, 0, 0], "position": 1, "rate": -0.25}}}],
    "dispersions": [{"path": "/bodies/2/attach/joint/rate", "grid": [0.25, -1, -0.25, 0.5]}]})";
  const Swept alone = check_lanes(text, {.runs = 8, .threads = 1});
  CHECK(alone.result.ok == std::vector<bool>{true, false, true, true, true, false, true, true});
  CHECK(alone.result.failures.at(1).find("moves no mass") != std::string::npos);
}

TEST_CASE("the lanes' cosine and sine are those of the C library, to rounding") {
  std::mt19937_64 random(1);
  double worst = 0;
  for (const double reach : {1e-3, 1.0, 7.0, 1e3, 1e6, 1e12}) {
    for (int i = 0; i < 20'000; ++i) {
      const double angle = std::uniform_real_distribution(-reach, reach)(random);
      const auto [cosine, sine] = detail::lanewise_cosine_and_sine(angle);
      worst = std::max(
          {worst, std::abs(cosine - std::cos(angle)), std::abs(sine - std::sin(angle)) / std::min(reach, 1.0)});
    }
  }
  CHECK(worst <= std::numeric_limits<double>::epsilon());
  CHECK(std::isnan(detail::lanewise_cosine_and_sine(HUGE_VAL)[0]));
}

}  // namespace berth::test
