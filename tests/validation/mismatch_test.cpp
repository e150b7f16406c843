#include <berth/core/euler.hpp>

#include "helpers/checks.hpp"
#include "helpers/random.hpp"
#include "validation/motions.hpp"

namespace berth::test {
namespace {

using Mistake = std::function<void(double time, FrameStated& state)>;

/// The causes that are named when the reference has a mistake in it, on top of a little noise.
std::vector<std::string> causes_of(const Mistake& mistake, const RunFacts& facts = {}) {
  Random random(7);
  const auto planted = [&](double time) {
    FrameStated state = orbiting_top(time).at(Posed{random.vector(1e-5), Rotationd::exp(random.vector(1e-10))});
    mistake(time, state);
    return state;
  };
  const Comparison comparison = compare(sampled_top(60), sampled(planted, 60), {1e-3, 1e-6, 1e-8, 1e-10}, facts);
  CHECK(!comparison.passed());
  return comparison.trajectories.at(0).likely_causes;
}

void check_cause(const Mistake& mistake, std::string_view phrase, const RunFacts& facts = {}) {
  const std::vector<std::string> causes = causes_of(mistake, facts);
  INFO("wanted: ", std::string(phrase), "; last given: ", causes.empty() ? std::string() : causes.back());
  CHECK((causes.size() == 1 && causes[0].find(phrase) != std::string::npos));
}

Rotationd scalar_last(const Rotationd& q) {
  return Rotationd::from_unit_quaternion(q.xyz().x(), {q.xyz().y(), q.xyz().z(), q.w()});
}

TEST_CASE("a conjugated or reordered quaternion is named") {
  check_cause([](double, FrameStated& s) { s.attitude = s.attitude.inverse(); }, "is the conjugate");
  check_cause([](double, FrameStated& s) { s.attitude = scalar_last(s.attitude); },
              "reordered: the reference's has the scalar last");
  check_cause([](double, FrameStated& s) { s.attitude = scalar_last(s.attitude.inverse()); },
              "reordered and conjugated");
}

TEST_CASE("feet, kilometres and degrees are named") {
  const auto in_units = [](double metres) {
    return [=](double, FrameStated& s) { s = {s.position / metres, s.velocity / metres, s.attitude, s.rate}; };
  };
  static constexpr double degrees = 180 / pi;
  check_cause(in_units(0.3048), "the reference's position and velocity are in feet");
  check_cause(in_units(1000), "the reference's position and velocity are in kilometres");
  check_cause(in_units(0.001), "our position and velocity are in kilometres");
  check_cause([](double, FrameStated& s) { s.rate *= degrees; }, "the reference's rate is in degrees");
  const auto euler_in_degrees = [](double, FrameStated& s) {
    s.attitude = from_euler<double>(EulerSequence::zyx, to_euler(EulerSequence::zyx, s.attitude) * degrees);
  };
  check_cause(euler_in_degrees, "Euler angles are in degrees");
  check_cause([](double, FrameStated& s) { s.rate = s.attitude * s.rate; }, "inertial axes");
}

TEST_CASE("another frame of the body is named, also one that moves at an event") {
  check_cause(
      [](double, FrameStated& s) {
        s = s.at(Posed{{3, 0, 4}, Rotationd::exp({0, pi / 2, 0})});
      },
      "another frame of the body, as far as 5 m and 90 deg");
  check_cause([](double time, FrameStated& s) { s = s.at(Vector3d(time < 3000 ? 7 : 2, 0, 0)); },
              "another frame of the body, as far as 7 m", {{{3000, "detach"}}});
}

TEST_CASE("a shift in time is named by its size") {
  const auto shifted = [](double shift) {
    return [=](double time, FrameStated& s) { s = orbiting_top(time + shift); };
  };
  check_cause(shifted(1.0 / 32), "one step (0.03125 s): the reference is ahead", {.step = 1.0 / 32});
  check_cause(shifted(-60), "one step of the samples (60 s): the reference is behind");
  check_cause(shifted(33), "whole seconds (33 s)");
  check_cause(shifted(-32.184), "32.184 s");
}

TEST_CASE("another mu is named, with its size") {
  check_cause([](double time, FrameStated& s) { s = orbiting_top(time, 3.98600436e14); },
              "smaller than ours by 5.5e+06");
  check_cause([](double time, FrameStated& s) { s = orbiting_top(time, 3.986004418e14); }, "larger than ours by 3e+05");
}

TEST_CASE("two mistakes are both named, and a drift that is none of them gets no cause") {
  const auto both = [](double, FrameStated& s) {
    s = {s.position / 1e3, s.velocity / 1e3, s.attitude.inverse(), s.rate};
  };
  CHECK(causes_of(both).size() == 2);
  CHECK(causes_of([](double time, FrameStated& s) { s.position += 1e-10 * time * time * s.velocity; }).empty());
  CHECK(causes_of([](double time, FrameStated& s) {
          s.attitude = s.attitude * Rotationd::exp({1e-7 * time, 0, 0});
        }).empty());
}

}  // namespace
}  // namespace berth::test
