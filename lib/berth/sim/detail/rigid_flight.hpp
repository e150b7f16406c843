// A welded tree of constant mass. A step costs the same for one body as for any number.
#pragma once

#include <berth/sim/detail/free_flight.hpp>
#include <berth/sim/detail/rigid_model.hpp>

namespace berth::detail {

/// Fixed steps that need nothing but these values, so that they can be taken elsewhere.
struct PlainLeg {
  RigidModel<double> model;
  FrameStated center;
  RoundingCarry<double> carry;
  Leg leg;
  double low_radius_squared = 0;  ///< The leg ends with any step that brings the centre within this radius.
  std::int64_t taken = 0;
};

class RigidFlight final : public FreeFlight {
 public:
  RigidFlight(const Assembly& assembly, std::size_t root, const Surroundings& surroundings, double time,
              const FrameStated& center);

  [[nodiscard]] FrameStated center(double time) override;
  [[nodiscard]] std::optional<Drift> drift(double time) override;
  void loads_changed() override;
  void archive(Archive& archive) override;

  void accelerate(double t, const VectorXd& q, const VectorXd& v, Eigen::Ref<VectorXd> acceleration) override;
  /// By the core's steppers, which are JEOD's.
  std::optional<std::int64_t> take_own_steps(const Leg& leg, SystemState& state) override;

  /// The steps that step() would take unseen, if there are any and the model holds all that acts.
  [[nodiscard]] std::optional<PlainLeg> plain_leg(double target, double limit);
  /// Goes on from where the steps taken of that leg have led.
  void accept(const PlainLeg& done);

 private:
  /// Whether anything acts that the model does not hold.
  [[nodiscard]] bool is_rich() const;
  [[nodiscard]] bool is_oriented() const;
  template <bool Oriented>
  [[nodiscard]] Acceleration<double> rich_acceleration(double t, const FrameStated& state,
                                                       const Ambient::Slow& slow) const;
  template <class Step>
  std::int64_t repeat(const Leg& leg, SystemState& state, const Step& step) const;
  template <bool Oriented>
  std::int64_t take_rk4_steps(const Leg& leg, SystemState& state) const;

  RigidModel<double> model_;
  Totals baseline_;  // When the loads last changed.
};

}  // namespace berth::detail
