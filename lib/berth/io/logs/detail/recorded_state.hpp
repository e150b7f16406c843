// A starting state taken from a log or a CCSDS message.
#pragma once

#include <berth/io/text/detail/read_context.hpp>
#include <berth/sim/scenario.hpp>

namespace berth::detail {

/// Reads "from" in a scenario's `state`, and sets the frame and the parts of `start` that the file holds. The rest of
/// `start` must have been read: it gives the parts that the file lacks.
void read_recorded_state(const JsonNode& state, const EnvironmentSpec& environment, ReadContext& context,
                         StartState& start);

}  // namespace berth::detail
