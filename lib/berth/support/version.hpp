#pragma once

#include <string_view>

namespace berth {

/// The library's version, such as "1.0.0".
[[nodiscard]] std::string_view version();

}  // namespace berth
