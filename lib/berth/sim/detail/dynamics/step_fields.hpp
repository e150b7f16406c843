// The slow fields that a lone tree flies through.
#pragma once

#include <berth/sim/detail/dynamics/field_forecast.hpp>
#include <berth/support/detail/lanewise.hpp>

namespace berth::detail {

/// With steps as short as JEOD's, what is slow is taken once, at the middle of the step. In orbit its error is then
/// under 1e-9 of those small forces. JEOD takes it at the start, which errs 1e5 times more.
inline constexpr double longest_held_step = 0.05;

/// Through one step of RK4 they are the forecast's, if that serves.
///
/// If not, the harmonics of a short step are the line through their values at its two Gauss points. RK4 integrates that
/// line exactly, so it keeps its order with half of the evaluations, and neither of them waits for a stage.
class StepFields {
 public:
  /// `wanted.light` says whether to forecast the light, and `reads_light` whether it is wanted at all.
  void want(const FieldForecast::Request& wanted, bool reads_light);
  /// Where begin() is to keep the start of the forecast.
  void keep_path_in(PathStart& path) { path_ = &path; }

  /// Evaluates all of them.
  [[nodiscard]] SlowFields exact(double t, const Vector3d& r) const;

  /// Starts a step of h, and moves to `first` seconds into it.
  void begin(double t, double h, const Vector3d& r, const Vector3d& v, double first);
  /// Evaluates what is neither forecast nor on that line, which holds until the next call.
  void move_to(double dt, const Vector3d& r);
  /// Those of a stage.
  [[nodiscard]] const SlowFields& at(double dt, const Vector3d& r);

 private:
  void find_air(double t, const Vector3d& r, SlowFields& slow) const;
  void fit_harmonics(double h, const Vector3d& r, const Vector3d& v);

  FieldForecast::Request wanted_;
  bool reads_light_ = false, shares_harmonics_ = false, can_forecast_ = false;
  FieldForecast forecast_;
  PathStart* path_ = nullptr;

  // Of the present step.
  bool is_forecast_ = false, has_gravity_ = false;
  double start_ = 0, middle_ = 0, given_ = never;
  SlowFields slow_;
  Vector3d mean_ = Vector3d::Zero(), slope_ = Vector3d::Zero();
};

/// The StepFields of each run in a vector.
template <class Scalar>
struct FieldsOfRuns : OfEachRun<Scalar, StepFields> {
  using Vector = Vector3<Scalar>;

  [[nodiscard]] SlowFieldsOf<Scalar> exact(const Scalar& t, const Vector& r) const {
    return lane_by_lane<Scalar>([](StepFields& own, const auto&... at) { return own.exact(at...); }, *this, t, r);
  }
  void begin(const Scalar& t, const Scalar& h, const FrameState<Scalar>& start, const Scalar& first) const {
    lane_by_lane<Scalar>([](StepFields& own, const auto&... step) { own.begin(step...); }, *this, t, h, start.position,
                         start.velocity, first);
  }
  void move_to(const Scalar& dt, const Vector& r) const {
    lane_by_lane<Scalar>([](StepFields& own, const auto&... to) { own.move_to(to...); }, *this, dt, r);
  }
  [[nodiscard]] decltype(auto) at(const Scalar& dt, const Vector& r) const {
    return lane_by_lane<Scalar>(
        [](StepFields & own, const auto&... stage) -> auto& { return own.at(stage...); }, *this, dt, r);
  }
};

}  // namespace berth::detail
