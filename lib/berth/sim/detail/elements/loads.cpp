#include <algorithm>

#include <fmt/core.h>

#include <berth/sim/detail/elements/loads.hpp>

namespace berth::detail {
namespace {

void require_finite_load(const Vector3d& force, const Vector3d& torque, std::size_t load) {
  if (force.allFinite() && torque.allFinite()) return;
  throw Error::input("", fmt::format("/loads/{}", load), "the force and the torque must be finite");
}

}  // namespace

void AppliedLoad::fields(Fields& field) {
  field("load", body, force, torque, point);
  field("span", start, stop, on);
}

Loads::Shared::Shared(const Setup& setup) : Element::Shared(setup), assembly_(&setup.assembly) {
  for (const Load& load : setup.scenario.loads) {
    const std::string place = fmt::format("/loads/{}", size());
    loads_[add(load, place)].on = load.start <= 0 && load.stop > 0;
    if (earlier(std::max(load.start, 0.0), std::min(load.stop, *setup.scenario.duration))) continue;
    setup.warnings.push_back(
        {"", place,
         fmt::format("from {} s to {} s is no part of the run, so this load never acts", load.start, load.stop)});
  }
}

std::size_t Loads::Shared::add(const Load& load, const std::string& place) {
  const std::size_t body = assembly_->find(load.body, place + "/body"), index = size();
  require_finite_load(load.force, load.torque, index);
  if (!(load.stop >= load.start)) {
    throw Error::input("", place + "/stop",
                       fmt::format("{} s must not be before the start, {} s", load.stop, load.start));
  }
  loads_.push_back(
      {body, load.force, load.torque, assembly_->spot(body, load.point, place + "/point"), load.start, load.stop});
  by_body_.add(body, index);
  return index;
}

void Loads::Shared::check(std::size_t load, const Vector3d& force, const Vector3d& torque) const {
  if (load >= size()) throw Error::input("", "", fmt::format("there is no load {}", load));
  require_finite_load(force, torque, load);
}

void Loads::Shared::fields(Fields& field) {
  field("loads", loads_);
  if (!field.reading()) return;
  by_body_ = {};
  for (std::size_t load = 0; load < size(); ++load) {
    Archive::require(loads_[load].body < assembly_->size());
    by_body_.add(loads_[load].body, load);
  }
}

Loads::Loads(Shared& shared, Layout& layout)
    : shared_(shared),
      loads_(layout.items(shared.by_body_)),
      is_lone_(layout.trees().size() == 1 && layout.trees()[0]->is_welded()) {
  acting_.reserve(loads_.size());
  if (!is_lone_) force_.each.reserve(loads_.size());
  for (const std::size_t load : loads_) {
    if (shared[load].on) acting_.push_back(sites_.size());
    const std::optional<Vector3d>& point = shared[load].point;
    sites_.push_back(point ? layout.site(shared[load].body, *point) : layout.site(shared[load].body));
  }
  add_up();
}

void Loads::switch_load(std::size_t load, bool on) {
  if (std::exchange(shared_[load].on, on) == on) return;
  const auto place = static_cast<std::size_t>(std::lower_bound(loads_.begin(), loads_.end(), load) - loads_.begin());
  const auto where = std::lower_bound(acting_.begin(), acting_.end(), place);
  if (on) {
    acting_.insert(where, place);
  } else {
    acting_.erase(where);
  }
}

Vector3d Loads::point_of(std::size_t place) const {
  const std::optional<Vector3d>& point = shared_[loads_[place]].point;
  return point ? *point : sites_[place].tree->mass(sites_[place].body).composite.center;
}

PlacedLoad<double> Loads::placed(std::size_t place) const {
  const AppliedLoad& load = shared_[loads_[place]];
  const Site& site = sites_[place];
  if (load.point || site.body == site.tree->root()) return {site, load.force, load.torque, load.point};
  return {site, load.force, load.torque, load.force.isZero(0) ? Vector3d::Zero() : point_of(place)};
}

void Loads::add_up() {
  force_.sum = {};
  force_.each.clear();
  has_moving_point_ = false;
  for (const std::size_t place : acting_) {
    const AppliedLoad& load = shared_[loads_[place]];
    const Site& site = sites_[place];
    if (is_lone_) {
      // Taken about the point where it acts, so a force through the centre of mass makes no torque at all.
      const Vector3d point = site.X_LS * point_of(place);
      force_.sum += Wrenchd{load.force, load.torque}.transformed({point, site.X_LS.orientation});
    } else if (load.point || load.force.isZero(0) || site.body == site.tree->root() || site.tree->is_welded()) {
      force_.each.push_back(placed(place));
    } else {
      has_moving_point_ = true;
    }
  }
}

Traits Loads::traits() const {
  return {.acts = !acting_.empty(), .oriented = !force_.sum.force.isZero(0), .turns = !force_.sum.torque.isZero(0)};
}

}  // namespace berth::detail
