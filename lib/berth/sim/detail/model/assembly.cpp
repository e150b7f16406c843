// Building an Assembly and reading it. Its edits are in assembly_edits.cpp.
#include <fmt/core.h>

#include <berth/mechanism/detail/spec_checks.hpp>
#include <berth/mechanism/detail/tank.hpp>
#include <berth/sim/detail/inertia_checks.hpp>
#include <berth/sim/detail/model/assembly.hpp>
#include <berth/support/detail/words.hpp>
#include <berth/support/error.hpp>

namespace berth::detail {

Assembly::Assembly(const Scenario& scenario)
    : scenario_(&scenario),
      links_(scenario.bodies.size()),
      held_(scenario.bodies.size()),
      held_by_(scenario.bodies.size()),
      placements_(scenario.bodies.size()),
      placed_at_(scenario.bodies.size()) {
  path_.reserve(scenario.bodies.size());
  add_bodies();
  add_connector_names();
  add_equipment();
  attach_at_start();
  for (std::size_t body = 0; body < size(); ++body) {
    if (spec(body).held) edit(Hold{spec(body).name, *spec(body).held}, place_of(body) + "/attach", false);
  }
}

void Assembly::add_bodies() {
  for (std::size_t index = 0; index < size(); ++index) {
    const BodySpec& body = spec(index);
    const auto [first, is_new] = by_name_.emplace(body.name, index);
    if (!is_new) {
      throw Error::input("", place_of(index) + "/name",
                         fmt::format("{} is also the name of {}; each body needs its own", in_quotes(body.name),
                                     place_of(first->second)));
    }
    if (body.properties.inertia.allFinite()) {
      require_no_negative_moment(body.properties.inertia, body.properties.inertia_about(Vector3d::Zero()).norm(),
                                 place_of(index) + "/inertia");
    }
    if (const Status status = body.properties.check(); status != Status::ok) {
      throw Error::input("", place_of(index), fmt::format("{}: {}", in_quotes(body.name), describe(status)));
    }
  }
}

void Assembly::add_connector_names() {
  for (const Connector& connector : scenario_->connectors) {
    const std::size_t index = connectors_by_name_.size();
    const std::string place = fmt::format("/connectors/{}/name", index);
    check_heading_name(connector.name, place);
    const auto [first, is_new] = connectors_by_name_.emplace(connector.name, index);
    if (is_new) continue;
    throw Error::input("", place,
                       fmt::format("{} is also the name of /connectors/{}; each connector needs its own",
                                   in_quotes(connector.name), first->second));
  }
}

void Assembly::attach_at_start() {
  std::vector<std::vector<std::size_t>> children(size());
  std::vector<std::size_t> order, parents(size());
  for (std::size_t body = 0; body < size(); ++body) {
    if (!spec(body).attach) {
      order.push_back(body);
      continue;
    }
    parents[body] = find(spec(body).attach->to, place_of(body) + "/attach/to");
    children[parents[body]].push_back(body);
  }
  std::vector<bool> has_root(size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    has_root[order[i]] = true;
    order.insert(order.end(), children[order[i]].begin(), children[order[i]].end());
  }
  if (order.size() < size()) {
    auto body = static_cast<std::size_t>(std::find(has_root.begin(), has_root.end(), false) - has_root.begin());
    for (std::size_t i = 0; i < size(); ++i) body = parents[body];  // This ends on the loop itself.
    throw Error::input("", place_of(body) + "/attach/to",
                       fmt::format("attaching {} to {} closes a loop; one body of each tree must have no 'attach'",
                                   quoted_name(body), quoted_name(parents[body])));
  }
  std::vector<MassForest::Entry> entries(size());
  for (const std::size_t body : order) {
    for (std::size_t i = 0; i < children[body].size(); ++i) {
      const std::size_t child = children[body][i];
      const std::string place = place_of(child) + "/attach";
      check_waypoints_follow(spec(child).attach->joint.motion, 0, place + "/joint");
      entries[child] = {.parent = body,
                        .X_PB = pose_asked(child, body, attach_given(child), place, links_[child], false),
                        .bundle = MassForest::bundle_for(i, children[body].size())};
      has_mounts_ = has_mounts_ || links_[child].mount;
    }
  }
  std::vector<MassForest::Entry> parents_first;
  for (const std::size_t body : order) {
    const EquipmentTable::Carried* carried = equipment_.of(body);
    MassForest::Entry& entry = parents_first.emplace_back(entries[body]);
    entry.body = body;
    entry.own = carried != nullptr ? with_propellant(carried->dry, carried->equipment.tanks) : spec(body).properties;
    if (carried != nullptr && !carried->equipment.modes.empty()) {
      entry.own = Flexure(0, carried->equipment.modes, carried->dry.center, 0, {}).deflected(entry.own);
    }
    entry.marked = is_fitted(body);
    if (const Status status = entry.own.check(); status != Status::ok) {
      throw Error::input("", place_of(body) + "/tanks", describe(status));
    }
  }
  if (!forest_.build(parents_first)) throw Error::input("", "/bodies", describe(Status::not_finite));
}

std::string Assembly::quoted_name(std::size_t body) const { return in_quotes(spec(body).name); }

std::string Assembly::place_of(std::size_t body) const {
  return spec(body).place.empty() ? fmt::format("/bodies/{}", body) : spec(body).place;
}

std::size_t Assembly::find(std::string_view name, const std::string& place, const char* key) const {
  if (const auto found = by_name_.find(name); found != by_name_.end()) return found->second;
  std::vector<std::string_view> names;
  for (const BodySpec& body : scenario_->bodies) names.emplace_back(body.name);
  throw Error::input("", place + key, "there is no body named " + in_quotes(name) + suggestion(name, names));
}

const Posed& Assembly::point(std::size_t body, const std::string& name, const std::string& place,
                             const char* key) const {
  const auto& points = spec(body).points;
  if (const auto found = points.find(name); found != points.end()) return found->second;
  std::vector<std::string_view> names;
  names.reserve(points.size());
  for (const auto& entry : points) names.emplace_back(entry.first);
  throw Error::input("", place + key,
                     fmt::format("the body {} has no point named {}{}", quoted_name(body), in_quotes(name),
                                 names.empty() ? "; it has no 'points' at all" : suggestion(name, names)));
}

std::optional<Vector3d> Assembly::spot(std::size_t body, const Spot& spot, const std::string& place) const {
  if (const auto* name = std::get_if<std::string>(&spot)) return point(body, *name, place).position;
  const auto* position = std::get_if<Vector3d>(&spot);
  if (position == nullptr) return std::nullopt;
  if (!position->allFinite()) throw Error::input("", place, "the position must be finite");
  return *position;
}

std::optional<Posed> Assembly::spot_frame(std::size_t body, const Spot& spot, const std::string& place) const {
  if (const auto* name = std::get_if<std::string>(&spot)) return point(body, *name, place);
  const std::optional<Vector3d> position = this->spot(body, spot, place);
  return position ? std::optional(Posed{*position}) : std::nullopt;
}

std::size_t Assembly::find_connector(std::string_view name, const std::string& place) const {
  if (const auto found = connectors_by_name_.find(name); found != connectors_by_name_.end()) return found->second;
  std::vector<std::string_view> names;
  for (const Connector& connector : scenario_->connectors) names.emplace_back(connector.name);
  throw Error::input("", place,
                     "there is no connector named " + in_quotes(name) +
                         (names.empty() ? "; the scenario has no 'connectors'" : suggestion(name, names)));
}

BodyMass Assembly::mass(std::size_t body) const {
  return {parent(body), forest_.pose_in_parent(body), own(body), composite(body)};
}

[[gnu::noinline]] const Assembly::Placement& Assembly::find_placement(std::size_t body) const {
  for (std::optional<std::size_t> i = body; i && placed_at_[*i] != edits_; i = parent(*i)) path_.push_back(*i);
  for (; !path_.empty(); path_.pop_back()) {
    const std::size_t i = path_.back();
    const std::optional<std::size_t> above = parent(i);
    placements_[i] = above ? Placement{placements_[*above].root, placements_[*above].X_RS * forest_.pose_in_parent(i)}
                           : Placement{i};
    placed_at_[i] = edits_;
  }
  return placements_[body];
}

Posed Assembly::frame(std::size_t body, Frame frame) const {
  if (frame == Frame::structure) return {};
  return {(frame == Frame::body ? own(body) : composite(body)).center, spec(body).body_axes};
}

void Assembly::require_can_fly(std::size_t root, const std::string& place) const {
  const MassPropertiesd whole = composite(root);
  const Status status = whole.check_can_fly();
  if (status == Status::ok) return require_sound_mechanism(root, place);
  std::string reason = describe(status);
  if (status == Status::not_positive_definite) reason += " (" + moments_in_words(whole.inertia) + ")";
  throw Error::input(
      "", place,
      fmt::format("the tree of {} cannot fly: {}; a free tree needs a 'mass' and an 'inertia' whose three "
                  "principal moments are all above zero",
                  quoted_name(root), reason));
}

void Assembly::Link::fields(Fields& field) {
  std::optional<Mount> copy = mount ? std::optional(*mount) : std::nullopt;
  field("link", mated_point, copy);
  if (field.reading()) mount = copy ? std::make_shared<const Mount>(*copy) : nullptr;
}

void Assembly::Saved::Body::fields(Fields& field) {
  field("mass", entry.body, entry.parent, entry.X_PB, entry.own, entry.bundle);
  link.fields(field);
  field("held", held, held_by);
}

void Assembly::Saved::fields(Fields& field) {
  field("bodies", bodies);
  field("equipment", equipment);
}

Assembly::Saved Assembly::save() const {
  Saved saved{.equipment = equipment_.save()};
  for (const MassForest::Entry& entry : forest_.entries()) {
    saved.bodies.push_back({entry, links_[entry.body], held_[entry.body], held_by_[entry.body]});
  }
  return saved;
}

void Assembly::restore(const Saved& saved) {
  Archive::require(saved.bodies.size() == size());
  equipment_.restore(saved.equipment, size());
  std::vector<MassForest::Entry> entries;
  for (const Saved::Body& one : saved.bodies) {
    const std::size_t body = one.entry.body;
    Archive::require(body < size());
    links_[body] = one.link;
    held_[body] = one.held;
    held_by_[body] = one.held_by;
    has_mounts_ = has_mounts_ || one.link.mount;
    entries.emplace_back(one.entry).marked = is_fitted(body);
  }
  Archive::require(forest_.build(entries));
  ++edits_;
  for (std::size_t body = 0; body < size(); ++body) {
    const std::shared_ptr<const Mount>& hung = links_[body].mount;
    Archive::require(!hung || (parent(body) && hung->via < size() && is_below(hung->via, body)));
    const auto has_node = [&](std::size_t owner, std::size_t node) {
      return node == no_index || node < nodes(owner).size();
    };
    Archive::require(!hung ||
                     (has_node(parent(body).value(), hung->parent_node) && has_node(hung->via, hung->via_node)));
    Archive::require(!held_[body] || (held_by_[body] < size() && root(held_by_[body]) == body));
  }
}

}  // namespace berth::detail
