// The mass, momentum and orbit of each tree, as a page shows them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include <berth/environment/detail/environment.hpp>
#include <berth/io/report/detail/report_data.hpp>
#include <berth/io/report/detail/series.hpp>

namespace berth::detail {

class TreeView {
 public:
  /// `names` are those of the bodies that may be roots. Of `world`, only the planet, its mu and the epoch are used.
  TreeView(std::vector<std::string> names, const EnvironmentSpec& world, double end_time);

  /// In order of time. The root must have a name.
  void add(const TreeRecord& record);
  /// Ends the curves of a body that has stopped being a root.
  void interrupt(std::size_t root, double time);

  /// Sets the page's "tree_plots", and its "planet" if there is one.
  void finish(nlohmann::json& page);

 private:
  struct Tree {
    std::vector<Series> curves;  ///< One for each quantity.
    std::vector<double> path;    ///< Rows of time, two coordinates in the plane, longitude, latitude and altitude.
    std::optional<TreeRecord> waiting;  ///< The last record, if it is not on the path.
    bool is_root = true;
  };

  void add_orbit(Tree& tree, const TreeRecord& record);
  void extend_path(Tree& tree);
  [[nodiscard]] nlohmann::json plots(std::size_t first, std::size_t end) const;

  std::vector<std::string> names_;
  EnvironmentSpec world_;
  std::optional<Environment> planet_;
  Resolution resolution_;
  std::optional<Matrix3d> plane_;  ///< Its first two columns span the first orbit seen.
  std::map<std::size_t, Tree> trees_;
};

}  // namespace berth::detail
