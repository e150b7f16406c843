// From the rows of a parts list to its tree, in which no mass counts twice.
#pragma once

#include <string>
#include <vector>

#include <berth/io/parts/detail/parts_list.hpp>

namespace berth::detail {

struct PartsRow {
  ListedPart part;
  std::string parent_name;
  bool has_mass = false;
  bool has_center = false;
  bool is_remark = false;  ///< It has no number and no parent.
};

/// Gives each part its parent, adds the assemblies that are only named, and leaves out totals. Throws an input Error
/// for a loop, for a part that lacks its mass or its centre, and for a total that does not add up.
[[nodiscard]] std::vector<ListedPart> assemble(std::vector<PartsRow> rows, const std::string& file,
                                               std::vector<Warning>& warnings);

}  // namespace berth::detail
