// What is said about an inertia tensor that no real body can have.
#pragma once

#include <optional>
#include <string>

#include <berth/core/types.hpp>

namespace berth::detail {

/// "its principal moments are 1, 2 and 3 kg*m2".
[[nodiscard]] std::string moments_in_words(const Matrix3d& inertia);

/// Throws an input error if a principal moment is below zero by more than the rounding of numbers of `size`.
void require_no_negative_moment(const Matrix3d& inertia, double size, const std::string& place);

/// The text of a warning, if the largest moment is more than the sum of the other two.
[[nodiscard]] std::optional<std::string> triangle_inequality_warning(const Matrix3d& inertia);

}  // namespace berth::detail
