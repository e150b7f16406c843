// What a dispersion's pointer names in a scenario.
#pragma once

#include <string>
#include <vector>

#include <berth/io/text/detail/json_node.hpp>
#include <berth/io/text/detail/quantity_log.hpp>

namespace berth::detail {

/// Pointers are those of the document once unwrap_units() has been at it, so they pass through no "value".
struct Target {
  struct Number {
    std::string pointer;
    std::string mirror;  ///< The same term of a symmetric tensor, across the diagonal. Usually empty.
    double nominal = 0;  ///< In SI.
  };

  std::string pointer;
  std::vector<Number> numbers;  ///< Empty unless all that is there are quantities of one dimension.
  Dimension of = dimension::none;
  bool is_tensor = false;             ///< Then `numbers` is its upper triangle, by rows.
  std::optional<Rotationd> rotation;  ///< If that is what it is.
  std::string wrapper;                ///< The {"value": ..., "unit": ...} that the numbers are in, if any.
  std::string written_unit;           ///< The unit that they are written in, if it is not SI.
};

/// `log` is of the reading of `root`. Refuses a path that names nothing, or something that no run may change.
[[nodiscard]] Target find_target(const JsonNode& path, const JsonNode& root, const QuantityLog& log);

/// Puts bare numbers in SI in place of a target's wrapper. `document` starts as a copy of `root`.
void unwrap_units(nlohmann::json& document, const Target& target, const JsonNode& root, const QuantityLog& log);

/// A value in SI for each of the target's numbers, from as many or, if `one_for_all`, from one.
[[nodiscard]] std::vector<double> read_like(const JsonNode& node, const Target& target, bool one_for_all);

/// Whether this is {"value": ..., "unit": ...}.
[[nodiscard]] bool is_wrapper(const JsonNode& node);

}  // namespace berth::detail
