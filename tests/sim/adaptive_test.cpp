// The adaptive method's three formulas, against closed forms, and the forecast that short fixed steps use.
#include <complex>

#include <fmt/core.h>

#include <berth/sim/detail/dynamics/rigid_model.hpp>
#include <berth/sim/detail/integration/integrator.hpp>

#include "scenarios.hpp"

namespace berth::test {
namespace {

using detail::OtherFormula, detail::VectorXd;

struct CountedEquations : detail::Equations {
  OtherFormula other = OtherFormula::none;
  detail::Configuration configuration;
  std::function<void(double t, const VectorXd& q, const VectorXd& v, Eigen::Ref<VectorXd>& acceleration)> law;
  int evaluations = 0;

  void accelerate(double t, const detail::StateOf<double>& state, double* slopes) override {
    ++evaluations;
    Eigen::Ref<VectorXd> acceleration = VectorXd::Map(slopes, state.v.size());
    law(t, state.q, state.v, acceleration);
  }
  [[nodiscard]] OtherFormula other_formula() const override { return other; }
};

/// The worst of `error` at the ends of the steps and within them.
template <class Error>
double worst_error(CountedEquations& equations, const VectorXd& q, const VectorXd& v, double duration, Error error) {
  detail::Integrator integrator({.tolerance = 1e-12}, duration, equations.configuration, equations);
  integrator.state().q = q;
  integrator.state().v = v;
  integrator.restart(0);
  double worst = 0;
  while (integrator.end() < duration) {
    integrator.step(duration, duration);
    const double within = integrator.begin() + 0.4 * (integrator.end() - integrator.begin());
    worst = std::max({worst, error(integrator.end(), integrator.state()), error(within, integrator.at(within))});
  }
  return worst;
}

TEST_CASE("Adams's formula follows Kepler's ellipse and a top with fewer evaluations than DOP853") {
  constexpr double axis = 2e7, e = 0.6;
  const double n = std::sqrt(earth_mu / (axis * axis * axis));
  const Matrix3d inertia = Vector3d(2, 2, 3).asDiagonal();
  const detail::RigidModel<double> model{
      inertia, inverse_inertia(inertia), Vector3d::Zero(), earth_mu, Vector3d::Zero(), Vector3d::Zero(), true};
  const auto error = [&](double t, const detail::SystemState& state) {
    double anomaly = n * t;
    for (int pass = 0; pass < 80; ++pass) anomaly = n * t + e * std::sin(anomaly);
    const Vector3d place(axis * (std::cos(anomaly) - e), axis * std::sqrt(1 - e * e) * std::sin(anomaly), 0);
    const Rotationd attitude = Rotationd::exp(Vector3d(1e-4, 0, 3e-4) * t) * Rotationd::exp({0, 0, -1e-4 * t});
    return std::max((state.q.head<3>() - place).norm() / axis, gap(detail::rotation_at(state.q, 3), attitude));
  };
  std::vector<int> evaluations;
  for (const OtherFormula other : {OtherFormula::none, OtherFormula::multistep}) {
    CountedEquations orbit;
    orbit.other = other;
    orbit.configuration.add_sum(3);
    orbit.configuration.add_rotation();
    orbit.law = [&](double, const VectorXd& q, const VectorXd& v, Eigen::Ref<VectorXd>& acceleration) {
      const Acceleration<double> total = model.accelerate<false>({q.head<3>(), v.head<3>(), {}, v.tail<3>()});
      acceleration << total.linear, total.angular;
    };
    const VectorXd q{{axis * (1 - e), 0, 0, 1, 0, 0, 0}},
        v{{0, n * axis * std::sqrt((1 + e) / (1 - e)), 0, 1e-4, 0, 2e-4}};
    CHECK(worst_error(orbit, q, v, 6 * pi / n, error) < 1e-10);
    evaluations.push_back(orbit.evaluations);
  }
  CHECK(2 * evaluations[1] < evaluations[0]);
}

TEST_CASE("Adams's first step is exact for an acceleration that rises in a line") {
  CountedEquations ramp;
  ramp.configuration.add_sum(3);
  ramp.configuration.add_rotation();
  ramp.law = [](double t, const VectorXd&, const VectorXd&, Eigen::Ref<VectorXd>& acceleration) {
    acceleration = 6 * t * VectorXd::Unit(6, 0);
  };
  detail::SystemState from(ramp.configuration);
  from.q[3] = 1;
  detail::SystemState to = from;
  detail::Adams adams(ramp, 0, from, 0.1, 1);
  REQUIRE(adams.try_step(ramp, ramp.configuration, 0, 0.01, from, to));
  CHECK(std::abs(to.q[0] / 1e-6 - 1) < 1e-14);
  CHECK(std::abs(to.v[0] / 3e-4 - 1) < 1e-14);
}

/// x'' + 2 z w x' + w^2 x = w^2 sin t, from a distance off its steady swing. Gives the worst error.
double forced_spring(CountedEquations& spring, double w, double z, double off, double duration) {
  using Complex = std::complex<double>;
  spring.other = OtherFormula::implicit;
  spring.configuration.add_sum(1);
  spring.law = [=](double t, const VectorXd& q, const VectorXd& v, Eigen::Ref<VectorXd>& acceleration) {
    acceleration[0] = w * w * (std::sin(t) - q[0]) - 2 * z * w * v[0];
  };
  const Complex gain = w * w / Complex(w * w - 1, 2 * z * w), root = w * Complex(-z, std::sqrt(1 - z * z));
  return worst_error(spring, VectorXd{{gain.imag() + off}}, VectorXd{{gain.real() + off * root.real()}}, duration,
                     [&](double t, const detail::SystemState& state) {
                       const double steady = (gain * std::exp(Complex(0, t))).imag();
                       return std::abs(state.q[0] - steady - off * std::exp(root * t).real());
                     });
}

TEST_CASE("a stiff spring does not hold the steps to its period once it has rung down") {
  for (const double w : {1e3, 1e5}) {
    CountedEquations spring;
    CHECK(forced_spring(spring, w, 0.5, 0.1, 100) < 1e-10);
    CHECK(spring.evaluations < 60'000);  // DOP853 alone needs over 200 w.
  }
}

TEST_CASE("a ringing that lasts is followed, however small against the slow motion") {
  CountedEquations spring;
  CHECK(forced_spring(spring, 300, 0, 1e-8, 10) < 1e-10);
}

const std::string stiff_wing = R"('duration': 200, 'bodies': [
    {'name': 'hub', 'mass': 500, 'inertia': [300, 400, 500], 'state': {'rate': [0.02, -0.01, 0.05]}},
    {'name': 'wing', 'mass': 20, 'center_of_mass': [1.5, 0, 0], 'inertia': [2, 15, 17],
     'attach': {'to': 'hub', 'position': [1, 0, 0.3],
                'joint': {'type': 'hinge', 'axis': [0, 1, 0], 'position': 1e-4, 'stiffness': 5e9, 'damping': 4e5}}}])";

const std::string perturbed_orbit = R"('epoch': '2007-11-20T20:00:00 UTC', 'duration': 20000,
    'environment': {'central_body': 'earth', 'gravity': {'model': 'gemt1', 'degree': 8}, 'third_bodies': ['sun', 'moon'],
                    'atmosphere': {'model': 'met', 'f107': 130, 'f107_mean': 130, 'ap': 15}},
    'bodies': [{'name': 'hub', 'mass': 100, 'inertia': [20, 30, 40], 'drag': {'cd': 2.2, 'area': 1},
                'state': {'orbit': {'semi_major_axis': 6.83e6, 'eccentricity': 0.01, 'inclination': 1},
                          'rate': [1e-3, 0, 2e-3]}}])";

struct StepCounter : Observer {
  int pauses = 0;
  void on_progress(const Simulation& /*simulation*/) override { ++pauses; }
};

TEST_CASE("a wing that rings at 1,500 Hz is flown for minutes, with its momentum, as if it were welded") {
  Simulation simulation(scenario_of(stiff_wing, {"/output={'every': 200}", "/bodies/1/attach/joint/position=0"}));
  StepCounter counter;
  simulation.add_observer(counter);
  const Vector3d momentum = simulation.totals(0).angular_momentum;
  simulation.run();
  CHECK(gap(simulation.totals(0).angular_momentum, momentum) < 1e-9);
  const Simulation welded = after_run(scenario_of(stiff_wing, {"/bodies/1/attach/joint={'type': 'fixed'}"}));
  CHECK(gap(simulation.state(0), welded.state(0)) < 1e-8);
  CHECK(counter.pauses < 20);  // There is one in about 2,000 steps, and DOP853 alone takes 300,000.
}

TEST_CASE("a ball that has come to rest on the ground stands for an hour, sunk by its weight") {
  Simulation simulation(scenario_of(R"('duration': 3600, 'output': {'every': 3600},
      'environment': {'uniform_gravity': [0, 0, -10]},
      'bodies': [{'name': 'ball', 'mass': 50, 'inertia': [5, 5, 5], 'state': {'position': [0, 0, 0.51]},
                  'colliders': [{'shape': 'sphere', 'radius': 0.5, 'material': 'steel'}]}],
      'contact': {'ground': {'material': 'steel'},
                  'pairs': [{'materials': ['steel', 'steel'], 'stiffness': 1e7, 'damping': 1e4, 'friction': 0.5}]})"));
  int evaluations = 0;
  simulation.add_force_model(0, [&](double /*time*/, const MovingBodyd& /*body*/) {
    ++evaluations;
    return Wrenchd{};
  });
  simulation.run();
  CHECK(gap(simulation.state(0).position, Vector3d(0, 0, 0.5 - 500 / 1e7)) < 1e-10);
  CHECK(evaluations < 200'000);  // DOP853 alone needs three million.
}

TEST_CASE("no formula's steps depend on the output interval, on a pause or on a resume") {
  const std::vector<std::pair<std::string, std::string>> flights{
      {stiff_wing, "/integrator={}"},
      {perturbed_orbit, "/integrator={}"},
      {perturbed_orbit.substr(0, perturbed_orbit.find("20000")) + "200" +
           perturbed_orbit.substr(perturbed_orbit.find("20000") + 5),
       "/integrator={'method': 'rk4', 'step': 0.03125}"}};
  for (const auto& [keys, method] : flights) {
    const Scenario often = scenario_of(keys, {method, "/output={'every': 3}"});
    const FrameStated end = after_run(scenario_of(keys, {method, "/output={'every': 1e5}"})).state(0);
    Logged first(often);
    first.simulation.advance_to(0.6171 * *often.duration);
    Simulation second(often);
    second.restore(first.simulation.snapshot());
    CHECK(same_bits(second.state(0), first.simulation.state(0)));
    first.simulation.run();
    second.run();
    CHECK(same_bits(first.simulation.state(0), end));
    CHECK(same_bits(second.state(0), end));
  }
}

TEST_CASE("forecast fields give the orbit that fields at every stage give, across midnight and through a burn") {
  const std::vector<std::string> changes{"/epoch=\"2007-11-20T23:50:00.4 UTC\"", "/duration=1200",
                                         "/loads=[{'body': 'hub', 'force': [0, 900, 0], 'start': 100.5, 'stop': 103}]"};
  const auto end_by = [&](const std::string& method) {
    std::vector<std::string> all = changes;
    all.push_back(method);
    return after_run(scenario_of(perturbed_orbit, all)).state(0).position;
  };
  CHECK(gap(end_by("/integrator={'method': 'rk4', 'step': 0.03125}"),
            end_by("/integrator={'tolerance': 1e-14, 'max_step': 5}")) < 2e-6);
}

TEST_CASE("the semi-implicit method keeps the energy of a top, alone or with a part on a joint") {
  const std::string euler = R"('duration': 100, 'integrator': {'method': 'semi_implicit_euler', 'step': 0.01},
      'bodies': [{'name': 'top', 'mass': 1, 'inertia': [2, 2, 3], 'state': {'rate': [1, 0, 2]}})";
  const Simulation alone = after_run(scenario_of(euler + "]"));
  CHECK(std::abs(alone.totals(0).internal_energy - 7) < 1e-12);
  // The midpoint rule turns the rate about z by 2 atan(h / 2) in a step.
  const double turned = 2e4 * std::atan(0.005);
  CHECK(gap(alone.state(0).rate, Vector3d(std::cos(turned), std::sin(turned), 2)) < 1e-11);
  const Simulation jointed =
      after_run(scenario_of(euler + R"(, {'name': 'rotor', 'mass': 0.1, 'inertia': [0.1, 0.1, 0.2],
      'attach': {'to': 'top', 'joint': {'type': 'hinge', 'axis': [0, 0, 1]}}}])"));
  CHECK(std::abs(jointed.totals(0).internal_energy - 7.45) < 1e-5);
}

}  // namespace
}  // namespace berth::test
