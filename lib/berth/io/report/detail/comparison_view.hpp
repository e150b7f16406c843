// A comparison as a page shows it.
#pragma once

#include <cstddef>

#include <nlohmann/json_fwd.hpp>

#include <berth/validation/comparison.hpp>

namespace berth::detail {

/// An entry for each trajectory and for the masses, with its errors and their plots. The page that will hold it has
/// `trajectories` in all, which share its room.
[[nodiscard]] nlohmann::json comparison_view(const Comparison& comparison, std::size_t trajectories);

}  // namespace berth::detail
