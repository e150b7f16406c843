// Estimates the error of a fixed step as a run goes, whatever its cause.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include <berth/sim/detail/integration/equations.hpp>
#include <berth/sim/scenario.hpp>

namespace berth::detail {

/// Now and then a step is taken again as two halves, which changes no result. The smaller the gap, the longer until
/// the next, but a sudden change of velocity brings one on at once. The gaps are summed over the steps between.
class StepAudit {
 public:
  static constexpr std::int64_t least_gap = 8;  ///< The steps from one check to the next, unless it is hastened.

  struct Finding {
    double time = 0, step = 0;
    double error = 0;        ///< So far, as a share of the motion.
    double better_step = 0;  ///< One that would do for the rest of the run, as the motion is now.
  };

  StepAudit(const IntegratorSpec& spec, double duration, const Configuration& configuration);

  /// The count of the next step to be checked.
  [[nodiscard]] std::int64_t next_step() const { return next_step_; }
  void hasten();
  /// By block, as is_sudden() takes them.
  [[nodiscard]] const double* peak_velocities() const { return peak_velocities_.data(); }

  /// The worst of any block, as a share of its size.
  [[nodiscard]] double error(const SystemState& from, const SystemState& whole, const SystemState& halved);
  /// Checks a step of h. `error_of(h)` gives the error() of a step of any length from the same start.
  void judge(double time, double h, const std::function<double(double)>& error_of);

  /// Once there is one, nothing more is checked.
  [[nodiscard]] const std::optional<Finding>& finding() const { return finding_; }
  /// The sum goes on from one island to the next.
  [[nodiscard]] double sum() const { return sum_; }
  void inherit(double sum) { sum_ = sum; }

  void fields(Fields& field);

 private:
  const Configuration& configuration_;
  double step_, duration_;
  int order_;
  double tolerance_;
  std::int64_t next_step_ = 0;
  double sum_ = 0, last_error_ = 0, last_time_ = 0;
  std::vector<double> peak_velocities_;
  std::optional<Finding> finding_;
};

inline void archive_members(Archive& archive, StepAudit::Finding& finding) {
  archive(finding.time, finding.step, finding.error, finding.better_step);
}

}  // namespace berth::detail
