// The bodies as the page's 3D view and mass tree take them. Quaternions are [w, x, y, z].
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <berth/io/report/detail/report_data.hpp>
#include <berth/sim/scenario.hpp>

namespace berth::detail {

/// What does not change in a run: "bodies", "body_count", "names" of those that may be roots, and "planet" and "mu".
[[nodiscard]] nlohmann::json scene_json(const Scenario& scenario, double mu);

/// With the uniform box that has the body's inertia.
[[nodiscard]] nlohmann::json body_state_json(const BodyRecord& record);

}  // namespace berth::detail
