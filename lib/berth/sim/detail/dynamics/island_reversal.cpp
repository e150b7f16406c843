// Flies an island backwards in time.
#include <fmt/core.h>

#include <berth/environment/detail/celestial_bodies.hpp>
#include <berth/sim/detail/dynamics/island.hpp>

namespace berth::detail {
namespace {

/// A system whose clock counts back from a time. Its velocities change sign, and its accelerations do not, so what
/// takes energy on the way forward gives it back.
class ReversedEquations final : public Equations {
 public:
  ReversedEquations(Equations& forward, const Configuration& configuration, const Environment& environment, double from)
      : forward_(forward), environment_(environment), from_(from), reversed_(configuration) {}

  /// The forward time of one of its own.
  [[nodiscard]] double forward_time(double t) const { return std::max(from_ - t, 0.0); }
  void start_step(double t) { time_ = forward_time(t); }

  void accelerate(double t, const StateOf<double>& state, double* acceleration) override {
    reversed_.q = state.q;
    reversed_.v = -state.v;
    forward_.accelerate(forward_time(t), reversed_, acceleration);
  }

  [[nodiscard]] double longest_step(const SystemState& state) const override {
    return environment_.longest_step(time_, state.q.head<3>(), -state.v.head<3>());
  }

 private:
  Equations& forward_;
  const Environment& environment_;
  double from_, time_ = 0;
  StateOf<double> reversed_;
};

}  // namespace

void Island::fly_back(double from) {
  Tree& tree = *trees_[0];
  if (!states_.empty()) throw Error::input("", "", "it has a state of its own, such as a plate's temperature");
  if (margins_.size() > 0 || searches_) {
    throw Error::input("", "", "a contact, a connector or a table of the air can break its flight");
  }
  ReversedEquations reversed(*this, configuration_, environment(), from);
  Integrator back(spec_, from, configuration_, reversed);
  back.state() = integrator_.state();
  back.state().v *= -1;
  back.restart(0);
  const auto show_end = [&] { unpack(reversed.forward_time(back.end()), back.state().q, -back.state().v); };
  while (earlier(back.end(), from)) {
    reversed.start_step(back.end());
    back.step(back.end(), from);
    if (!environment().has_planet()) continue;
    show_end();
    if (const auto [body, height] = tree.nearest_surface(); height < 0) {
      throw Error::input("", "",
                         fmt::format("at t = {:g} s it is under the surface of '{}'; take a later 'epoch'",
                                     reversed.forward_time(back.end()), constants_of(body).name));
    }
  }
  show_end();
}

}  // namespace berth::detail
