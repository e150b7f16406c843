// The causes of a mismatch that have a size, which is fitted.
#pragma once

#include <optional>
#include <vector>

#include <berth/validation/detail/pairing.hpp>

namespace berth::detail {

/// The shift s for which the reference at t is nearest to ours at t + s, in one part of the state.
[[nodiscard]] std::optional<double> fit_time_shift(const Trajectory& ours, const std::vector<StatePair>& pairs,
                                                   StatePart part);

struct MuFit {
  double mu = 0;        ///< Ours, as our motion shows it.
  double fraction = 0;  ///< By which the reference's is larger.
};

/// Nothing unless a difference in the gravitational parameter accounts for the error in position. The pairs must hold
/// positions and velocities.
[[nodiscard]] std::optional<MuFit> fit_mu(const std::vector<StatePair>& pairs);

}  // namespace berth::detail
