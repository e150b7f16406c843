// The indices that drive the thermosphere at a given time.
#pragma once

#include <berth/environment/environment_spec.hpp>
#include <berth/support/error.hpp>

namespace berth::detail {

/// A table has an ap for each of this many parts of a day.
inline constexpr int ap_periods = 8;

/// For one part of a UTC day. A table gives the flux of the day before, the mean about the day, and the ap of six hours
/// before: the air takes that long to respond. Throws an input error if the table lacks one.
[[nodiscard]] SolarActivity solar_activity(const MetAtmosphere& atmosphere, int day, int period);

/// Throws an input error unless the activity is known, and in the model's range, from the start of a run to its end.
void check_solar_activity(const MetAtmosphere& atmosphere, const DayAndTime& start, const DayAndTime& end,
                          std::vector<Warning>& warnings);

[[nodiscard]] int ap_period_of(const DayAndTime& utc);

}  // namespace berth::detail
