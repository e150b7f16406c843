// Which columns of a table hold which parts of a state: as berth names them, as JEOD does, or as a user says.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <berth/core/euler.hpp>
#include <berth/io/text/detail/json_node.hpp>
#include <berth/validation/reference.hpp>

namespace berth {

struct ColumnMap {
  struct Group {
    std::vector<std::string> names;  ///< None if the file lacks this.
    std::string unit;                ///< In place of the header's.
  };

  Group time, position, velocity, rate;
  /// The first of these three that the file has gives the attitude. The scalar is first, and the matrix goes by rows.
  Group quaternion, matrix, euler;
  EulerSequence sequence = EulerSequence::zyx;
  bool inverse = false;  ///< Whether that attitude is the inertial frame's in the body's, as JEOD's is.
};

namespace detail {

inline constexpr std::string_view trick_time_name = "sys.exec.out.time";

[[nodiscard]] ColumnMap berth_columns();

/// "core_body", "composite_body" or "structure".
[[nodiscard]] std::string_view jeod_name_of(Frame frame);

/// For a vehicle such as "iss.dyn_body".
[[nodiscard]] ColumnMap jeod_columns(std::string_view vehicle, Frame frame);

[[nodiscard]] std::shared_ptr<const ColumnMap> read_column_map(const JsonNode& node);

}  // namespace detail
}  // namespace berth
