// A flight that is integrated, and what ends its steps early: the surface, and breaks in a force.
#pragma once

#include <berth/sim/detail/ambient.hpp>
#include <berth/sim/detail/flight.hpp>
#include <berth/sim/detail/integrator.hpp>

namespace berth::detail {

/// A start deeper than this is no place on any planet, so the surface is not watched for.
inline constexpr double deepest_ground = -25e3;

/// The first block of the configuration must be the position of the tree's centre of mass.
class FreeFlight : public Flight, public Equations {
 public:
  [[nodiscard]] double began() const override { return integrator_.begin(); }
  [[nodiscard]] double reached() const override { return integrator_.end(); }
  void step(double target, double limit) override;
  void cut(double time) override;
  void archive(Archive& archive) override { archive(integrator_, landing_, ground_, hop_until_); }

  [[nodiscard]] double longest_step(const SystemState& state) const override;
  [[nodiscard]] bool needs_watching(const SystemState& state) const override { return is_low(state.q.head<3>()); }

 protected:
  FreeFlight(const Assembly& assembly, std::size_t root, const Surroundings& surroundings, Configuration configuration);

  /// Call once the integrator's state is filled in.
  void start(double time);

  /// Whether the next fixed step could reach the surface from here.
  [[nodiscard]] bool is_low(const Vector3d& r) const { return dot(r, r) < watched_radius_squared(); }
  [[nodiscard]] double watched_radius_squared() const { return ground_ > deepest_ground ? low_radius_squared_ : 0; }

  const Environment& environment_;
  Ambient ambient_;
  Configuration configuration_;
  Integrator integrator_;

 private:
  void step_around_breaks(double limit);
  [[nodiscard]] std::optional<double> find_break();
  void look_for_surface();

  double low_radius_squared_ = 0;
  double ground_ = -never;  // The height at which the flight ends.
  double hop_until_ = 0;    // The far side of a break that the last step stopped short of.
};

}  // namespace berth::detail
