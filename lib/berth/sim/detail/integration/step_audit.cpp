#include <algorithm>
#include <cmath>
#include <limits>

#include <berth/sim/detail/integration/step_audit.hpp>

namespace berth::detail {
namespace {

constexpr std::int64_t no_step = std::numeric_limits<std::int64_t>::max();

/// Rounded down to one digit.
double round_step(double step) {
  const double unit = std::pow(10.0, std::floor(std::log10(step)));
  return std::floor(step / unit) * unit;
}

}  // namespace

StepAudit::StepAudit(const IntegratorSpec& spec, double duration, const Configuration& configuration)
    : configuration_(configuration),
      step_(spec.step),
      duration_(duration),
      order_(spec.method == IntegratorSpec::Method::rk4        ? 4
             : spec.method == IntegratorSpec::Method::midpoint ? 2
                                                               : 1),
      // Whoever chooses a lower order expects less of it.
      tolerance_(order_ == 4   ? 1e-3
                 : order_ == 2 ? 1e-2
                               : 5e-2),
      peak_velocities_(spec.method == IntegratorSpec::Method::adaptive ? 0 : configuration.blocks().size()) {}

void StepAudit::hasten() {
  if (!finding_) next_step_ = 0;
}

double StepAudit::error(const SystemState& from, const SystemState& whole, const SystemState& halved) {
  if (!whole.is_finite() || !halved.is_finite()) return 1;
  double worst = 0;
  for (std::size_t i = 0; i < peak_velocities_.size(); ++i) {
    const Configuration::Block& block = configuration_.blocks()[i];
    const auto positions = [&](const SystemState& state) { return state.q.segment(block.position, block.size); };
    const auto velocities = [&](const SystemState& state) { return state.v.segment(block.velocity, block.size); };
    double& peak = peak_velocities_[i];
    peak = std::max({peak, velocities(from).norm(), velocities(halved).norm()});
    const double displacement =
        block.is_rotation ? angle_between(rotation_at(whole.q, block.position), rotation_at(halved.q, block.position))
                          : (positions(whole) - positions(halved)).norm() /
                                (block.is_angle ? 1 : std::max(block.least_position, positions(halved).norm()));
    worst = std::max(
        {worst, displacement, (velocities(whole) - velocities(halved)).norm() / std::max(block.least_velocity, peak)});
  }
  // The two halves err too, by a known share of what the whole does.
  return std::min(1.0, worst / (1 - std::ldexp(1.0, -order_)));
}

void StepAudit::judge(double time, double h, const std::function<double(double)>& error_of) {
  const double error = error_of(h);
  // Only what both ends of the gap show counts for the steps in it. A kink in a force harms one step alone.
  sum_ += error + std::min(error, last_error_) * std::max(0.0, (time - last_time_) / h - 1);
  last_error_ = error;
  last_time_ = time;
  if (sum_ <= tolerance_) {
    // The motion changes its character no faster than its own time scale, which this error measures. Where the whole
    // run is far from the tolerance, several of those may go by.
    constexpr double rounding = 1e-16, least_checks = 16;
    const double steps = duration_ / step_, scale = std::pow(error + rounding, -1.0 / (order_ + 1));
    const double gap = std::min(scale * (error * steps < 1e-4 * tolerance_ ? 1 : 0.25), steps / least_checks);
    next_step_ = count_until(time, step_) + std::max(static_cast<std::int64_t>(gap), least_gap);
    return;
  }
  // The span is the longer of what is left and what has been, since the run is to be made again.
  const double span = std::max(time, duration_ - time);
  double better = h;
  for (int halvings = 0; halvings < 30; ++halvings) {
    better /= 2;
    if (error_of(better) * span / better < tolerance_ / 2) break;
  }
  finding_ = {time, h, std::min(sum_, 1.0), round_step(better)};
  next_step_ = no_step;
}

void StepAudit::fields(Fields& field) {
  field("checks", next_step_, sum_, last_error_, last_time_, finding_);
  field.each("peaks", peak_velocities_, [](Archive& archive, double& peak) { archive(peak); });
}

}  // namespace berth::detail
