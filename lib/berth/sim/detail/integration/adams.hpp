// Adams's multistep method of variable step and order, for one rigid body in smooth flight.
#pragma once

#include <berth/sim/detail/integration/equations.hpp>
#include <berth/sim/detail/integration/offer.hpp>

namespace berth::detail {

/// It chooses the steps and the orders that an AdamsHistory takes. The order climbs from 1 while the step doubles, so
/// no starter is needed.
class Adams {
 public:
  /// Starts from a state, with a step that a method of order 8 could take there.
  Adams(Equations& equations, double t, const SystemState& from, double tolerance, double long_step);
  Adams() = default;

  /// The step that it would take next.
  [[nodiscard]] double step_size(double longest) const;

  /// Tries a step from the end of the last. If it fails, step_size() is shorter and `to` is of no use.
  [[nodiscard]] bool try_step(Equations& equations, const Configuration& configuration, double t, double h,
                              const SystemState& from, SystemState& to);
  /// The same in two halves, between which the lanes take the step.
  void describe_step(Offer& offer);
  [[nodiscard]] bool judge_step(double h, const AdamsErrors<double>& errors);
  /// The state at a fraction of the last step, to that step's own order.
  void interpolate(double fraction, const SystemState& from, SystemState& at);

  void fields(Fields& field);

 private:
  [[nodiscard]] AdamsPlan<double> plan(std::size_t order) const {
    return {static_cast<double>(order), tolerance_, static_cast<double>(known_)};
  }
  void plan_next_step(double h, const AdamsErrors<double>& errors);

  KeptHistory history_;
  double tolerance_ = 0, last_h_ = 0, next_h_ = 0;
  std::size_t order_ = 1, last_order_ = 1, known_ = 1;
  std::size_t equal_steps_ = 0;
  bool climbing_ = true;
};

}  // namespace berth::detail
