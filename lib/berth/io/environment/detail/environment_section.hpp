// A scenario's `epoch` and `environment`.
#pragma once

#include <berth/environment/environment_spec.hpp>
#include <berth/io/text/detail/read_context.hpp>

namespace berth::detail {

/// Reads those two keys of the scenario, and the files that they name. Whether the models cover the run is for
/// Environment to say.
[[nodiscard]] EnvironmentSpec read_environment(const JsonNode& scenario, ReadContext& context);

}  // namespace berth::detail
