// The dear fields along the next few dozen short steps of a lone tree, from five evaluations.
#pragma once

#include <array>

#include <berth/environment/detail/environment.hpp>
#include <berth/sim/detail/dynamics/slow_fields.hpp>
#include <berth/sim/detail/integration/state.hpp>

namespace berth::detail {

/// From its start, the path is foretold for a thousandth of a radian about the nearest body. The harmonics, the third
/// bodies and the air are evaluated along it, and become quartics in time. A step uses them only if it starts on that
/// path, to 15 parts in 1e12 of its distance from the body: 0.1 mm in low orbit. They depend on that start alone,
/// which is part of the state, so a step is the same however it is reached.
///
/// Steps that are too long for that get a wide forecast, of the air, the light and the magnetic field alone. Those need
/// fewer digits than gravity does, so it can span 15 times as far, and be missed by 7 mm.
class FieldForecast {
 public:
  enum class Air : std::uint8_t { none, density, gas };

  /// What is wanted, for as long as a LoneTree lasts.
  struct Request {
    const Environment* environment = nullptr;
    Air air = Air::none;
    double step = 0, duration = 0;
    bool magnetic_field = false, light = false;
  };

  /// Whether it serves a step of h from this state. It moves the start on when that has expired.
  [[nodiscard]] bool serves(const Request& request, double t, double h, const Vector3d& r, const Vector3d& v,
                            PathStart& path) {
    if (t + h > path.until) path = {t, 0, r, v};
    if (path.until == 0 || !(path == start_) || request.air != air_) fit(request, path);
    const Vector3d miss = difference(r, foretold(t - start_.time));
    return dot(miss, miss) < reach_squared_ && t + h <= start_.until;
  }

  /// If not, the air must be evaluated: it jumps or bends on the way, or it is a program's own.
  [[nodiscard]] bool has_air() const { return has_air_; }
  /// Likewise, at the edges of a shadow.
  [[nodiscard]] bool has_light() const { return has_light_; }

  /// Whether it has the whole of gravity beyond the centre's point mass, which it gives as the harmonics.
  [[nodiscard]] bool has_gravity() const { return has_gravity_; }

  /// Sets what it has, and the magnetic field if that was asked for.
  void give(double t, SlowFields& slow) const {
    const double x = (t - start_.time) * per_span_;
    const Values values = quartic_at(differences_, x);
    if (has_gravity_) slow.harmonic_gravity = {values[0], values[1], values[2]};
    if (has_air_) slow.air = {values[3], values[4], values[5]};
    if (!has_light_ && !has_magnetic_field_) return;
    const Values rays = quartic_at(ray_differences_, x);
    if (has_light_) slow.light_pressure = {rays[0], rays[1], rays[2]};
    slow.magnetic_field = {rays[3], rays[4], rays[5]};
  }

 private:
  using Values = Eigen::Matrix<double, 6, 1>;
  /// Lobatto's, with which the integral over the span is of order 8.
  static constexpr std::array<double, 5> nodes{0, 0.17267316464601143, 0.5, 0.8273268353539885, 1};

  [[nodiscard]] static Values quartic_at(const std::array<Values, nodes.size()>& differences, double x) {
    Values value = differences.back();
    for (std::size_t i = nodes.size() - 1; i-- > 0;) value = differences[i] + (x - nodes[i]) * value;
    return value;
  }

  void fit(const Request& request, PathStart& path);
  /// Sets the end of the path, the reach and whether it has gravity. Gives the span, or 0 if no forecast pays.
  [[nodiscard]] double choose_span(const Request& request, PathStart& path);
  void foretell_path(const Environment& environment, double span);
  void evaluate(const Environment& environment, std::size_t node, double dt);
  [[nodiscard]] Vector3d foretold(double dt) const {
    const Vector3d twist = has_gravity_ ? twist_ : add_scaled(twist_, dt, snap_);
    return add_scaled(start_.position, dt, add_scaled(start_.velocity, dt, add_scaled(bend_, dt, twist)));
  }

  PathStart start_;
  Air air_ = Air::none;
  bool has_air_ = false, has_gravity_ = false, has_light_ = false, has_magnetic_field_ = false;
  Vector3d bend_ = Vector3d::Zero(), twist_ = Vector3d::Zero();  // The path's terms in the square and the cube of time.
  Vector3d snap_ = Vector3d::Zero();                             // And, if it is wide, that in the fourth power.
  double reach_squared_ = 0, per_span_ = 0;
  // Newton's: of gravity and the air, and of the light and the magnetic field.
  std::array<Values, nodes.size()> differences_, ray_differences_;
};

}  // namespace berth::detail
