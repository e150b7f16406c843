// Which of the vehicles in a file is meant.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <berth/validation/reference.hpp>

namespace berth::detail {

/// The one that the source names, or the only one, or else the one that is named after `body`. A name may be given in
/// part: "cm" and "cm_dyn" both name "cm_dyn.dyn_body". Throws an input Error, with the choices, if it is not clear.
[[nodiscard]] std::string choose_vehicle(const std::vector<std::string>& vehicles, const LogSource& source,
                                         std::string_view body);

}  // namespace berth::detail
