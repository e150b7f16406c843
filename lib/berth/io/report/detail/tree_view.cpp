#include <cmath>

#include <nlohmann/json.hpp>

#include <berth/environment/detail/celestial_bodies.hpp>
#include <berth/environment/elements.hpp>
#include <berth/io/report/detail/tree_view.hpp>

namespace berth::detail {
namespace {

struct TreeQuantity {
  const char *title, *unit;
  double scale = 1;
};

/// In the order in which their values are added.
constexpr TreeQuantity tree_quantities[] = {
    {"Mass", "kg"},
    {"Linear momentum", "kg m/s"},
    {"Angular momentum about the centre of mass", "kg m²/s"},
    {"Kinetic energy about the centre of mass", "J"},
    {"Altitude", "km", 1e-3},
    {"Semi-major axis", "km", 1e-3},
    {"Eccentricity", ""},
    {"Inclination", "deg", 1 / radians_per_degree},
};
constexpr std::size_t first_of_orbit = 4, path_columns = 6;

void add_values(std::vector<Series>& curves, std::size_t first, double time, std::initializer_list<double> values) {
  for (const double value : values) curves[first++].add(time, value);
}

Matrix3d plane_of(const Vector3d& position, const Vector3d& velocity) {
  const Vector3d out = position.normalized(), normal = out.cross(velocity);
  Matrix3d axes = Matrix3d::Zero();
  axes.col(0) = out;
  axes.col(1) = normal.isZero(0) ? out.unitOrthogonal() : Vector3d(normal.cross(out).normalized());
  return axes;
}

}  // namespace

TreeView::TreeView(std::vector<std::string> names, const EnvironmentSpec& world, double end_time)
    : names_(std::move(names)),
      world_(world),
      resolution_(Resolution::for_curves(0, end_time, std::size(tree_quantities) * names_.size())) {
  if (!world.central_body) return;
  planet_.emplace(world, end_time);
  if (world.epoch) planet_->require_planet_frame();
}

void TreeView::add(const TreeRecord& record) {
  Tree& tree = trees_[record.root];
  while (tree.curves.size() < std::size(tree_quantities)) tree.curves.emplace_back(names_[record.root], resolution_);
  tree.is_root = true;
  add_values(tree.curves, 0, record.time,
             {record.mass, record.mass * Vector3d(record.velocity.data()).norm(),
              Vector3d(record.angular_momentum.data()).norm(), record.internal_energy});
  if (planet_) add_orbit(tree, record);
}

void TreeView::add_orbit(Tree& tree, const TreeRecord& record) {
  const Vector3d position(record.center.data()), velocity(record.velocity.data());
  const Elements orbit = to_elements(position, velocity, planet_->mu());
  add_values(tree.curves, first_of_orbit, record.time,
             {planet_->height(record.time, position), orbit.semi_major_axis, orbit.eccentricity, orbit.inclination});
  if (!plane_) plane_ = plane_of(position, velocity);
  tree.waiting = record;
  const bool follows_break = tree.path.empty() || std::isnan(tree.path.back());
  if (follows_break ||
      resolution_.span_of(record.time) > resolution_.span_of(tree.path[tree.path.size() - path_columns])) {
    extend_path(tree);
  }
}

void TreeView::extend_path(Tree& tree) {
  if (!tree.waiting) return;
  const Vector3d position(tree.waiting->center.data());
  const Vector3d in_plane = plane_->transpose() * position;
  const Geodetic place = planet_->geodetic(tree.waiting->time, position);
  tree.path.insert(tree.path.end(),
                   {tree.waiting->time, in_plane.x(), in_plane.y(), place.longitude / radians_per_degree,
                    place.latitude / radians_per_degree, place.height / 1e3});
  tree.waiting.reset();
}

void TreeView::interrupt(std::size_t root, double time) {
  const auto found = trees_.find(root);
  if (found == trees_.end() || !std::exchange(found->second.is_root, false)) return;
  Tree& tree = found->second;
  for (Series& curve : tree.curves) curve.add(time, NAN);
  extend_path(tree);
  tree.path.insert(tree.path.end(), {time, NAN, NAN, NAN, NAN, NAN});
}

nlohmann::json TreeView::plots(std::size_t first, std::size_t end) const {
  nlohmann::json all = nlohmann::json::array();
  for (std::size_t i = first; i < end && !trees_.empty(); ++i) {
    nlohmann::json& plot =
        all.emplace_back(new_plot(tree_quantities[i].title, tree_quantities[i].unit, tree_quantities[i].scale));
    plot["named"] = true;
    for (const auto& [root, tree] : trees_) plot["series"].emplace_back(tree.curves[i].json())["color"] = root;
  }
  return all;
}

void TreeView::finish(nlohmann::json& page) {
  page["tree_plots"] = plots(0, first_of_orbit);
  if (!planet_ || trees_.empty()) return;
  nlohmann::json& planet = page["planet"];
  planet["name"] = constants_of(*world_.central_body).name;
  planet["radius"] = planet_->ellipsoid().equatorial_radius;
  planet["is_dated"] = world_.epoch.has_value();
  planet["plots"] = plots(first_of_orbit, std::size(tree_quantities));
  for (auto& [root, tree] : trees_) {
    extend_path(tree);
    nlohmann::json& path = planet["paths"].emplace_back();
    path["name"] = names_[root];
    path["color"] = root;
    path["rows"] = packed(tree.path);
  }
}

}  // namespace berth::detail
