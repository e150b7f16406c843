// What passes between the runs and the code that is compiled for each vector unit.
#pragma once

#include <array>
#include <memory>

#include <berth/sim/detail/integration/offer.hpp>
#include <berth/support/detail/vector_unit.hpp>

namespace berth::detail {

/// By lane. Null where there is none.
using LaneOffers = std::array<Offer*, static_cast<std::size_t>(VectorUnit::avx512)>;

/// Takes the steps of systems that have one shape. It keeps each lane's model, and its history, from call to call.
class LaneSteps : public HistoryKeeper {
 public:
  virtual ~LaneSteps();

  /// The offers must have one formula, and their models must have serials. It declines them all if any meets a motion
  /// that has no inertia, and throws what their environments do.
  [[nodiscard]] virtual Offer::Answer take(const LaneOffers& offers) = 0;

 protected:
  LaneSteps();
};

/// The configuration must outlive it.
template <VectorUnit Unit>
[[nodiscard]] std::unique_ptr<LaneSteps> make_lane_steps(const Configuration& configuration);

}  // namespace berth::detail
