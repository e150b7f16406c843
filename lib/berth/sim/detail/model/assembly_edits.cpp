// What each action does to an Assembly, and why it may be refused.
#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

#include <berth/mechanism/detail/multibody_model.hpp>
#include <berth/mechanism/detail/propulsion.hpp>
#include <berth/mechanism/detail/spec_checks.hpp>
#include <berth/sim/detail/inertia_checks.hpp>
#include <berth/sim/detail/model/assembly.hpp>
#include <berth/support/detail/words.hpp>
#include <berth/support/error.hpp>

namespace berth::detail {
namespace {

void require_done(Status status, const std::string& place) {
  if (status != Status::ok) throw Error::input("", place, describe(status));
}

}  // namespace

Posed Assembly::pose_asked(std::size_t body, std::size_t to, const Attach& attach, const std::string& place, Link& link,
                           bool has_parent) const {
  JointSpec asked = attach.joint;
  if (attach.keep_pose) {  // Where the joint starts is not the user's to say.
    asked.position[0] = std::min(std::max(asked.position[0], asked.lower), asked.upper);
    if (asked.latch == asked.position[0]) asked.latch.reset();
  }
  check_joint(asked, place + "/joint");
  Posed X_PB = attach.pose;
  if (attach.point.empty() && attach.to_point.empty()) {
    require_done(attach.pose.is_finite() ? Status::ok : Status::not_finite, place);
  } else {
    link.mated_point = point(body, attach.point, place, "/point");
    X_PB = mated_pose(point(to, attach.to_point, place, "/to_point"), *link.mated_point);
    if (attach.keep_pose) X_PB = X_PB * attach.pose;
  }
  const bool welded = attach.joint.type == JointType::fixed;
  if (welded && !has_parent && nodes(to).empty() && nodes(body).empty()) return X_PB;
  const Posed X_BJ = link.mated_point.value_or(Posed{});
  Mount hung{body, X_PB * X_BJ, X_BJ, attach.joint};
  if (link.mated_point) {
    hung.parent_node = find_node(nodes(to), point(to, attach.to_point, place).position);
    hung.via_node = find_node(nodes(body), X_BJ.position);
  } else if (!attach.keep_pose) {
    hung.parent_node = find_node(nodes(to), X_PB.position);
  }
  link.mount = std::make_shared<const Mount>(hung);
  if (welded && hung.parent_node == no_index && hung.via_node == no_index) return X_PB;
  hung = bent(hung, to);
  if (link.mated_point) link.mated_point = hung.X_VJ;
  return hung.X_PZ * displacement(attach.joint) * hung.X_VJ.inverse();
}

void Assembly::join(std::size_t child, std::size_t parent, const Posed& X_PC, const Link& link) {
  require_done(forest_.attach(child, parent, X_PC), place_of(child) + "/attach");
  links_[child] = link;
  has_mounts_ = has_mounts_ || link.mount;
  forest_.mark(child, is_fitted(child));
  ++edits_;
}

Assembly::Junction Assembly::plan(const Attach& attach, const std::string& place) const {
  const std::size_t body = find(attach.body, place, "/body"), to = find(attach.to, place, "/to");
  Junction junction{root(to), root(body), to};
  if (junction.root == junction.child) {
    throw Error::input("", place,
                       fmt::format("attaching {} to {} would close a loop, since they are already in one tree",
                                   quoted_name(body), quoted_name(to)));
  }
  if (held_[junction.child]) {
    throw Error::input("", place + "/body",
                       fmt::format("the tree of {} is held to a frame; detach {} first, or attach the other tree to it",
                                   quoted_name(body), quoted_name(junction.child)));
  }
  if (attach.joint.mimic) {
    throw Error::input("", place + "/joint/mimic", "only a joint that a body starts with can mimic another");
  }
  const Posed& X_CB = placement(body).X_RS;
  junction.X_PC = pose_asked(body, to, attach, place, junction.link, parent(body).has_value()) * X_CB.inverse();
  junction.X_RC = placement(to).X_RS * junction.X_PC;
  if (junction.link.mated_point) junction.link.mated_point = X_CB * *junction.link.mated_point;
  return junction;
}

std::optional<Assembly::Junction> Assembly::plan(const Detach& detach, const std::string& place) const {
  std::size_t child = find(detach.body, place, "/body");
  if (!detach.from.empty()) {
    const std::size_t from = find(detach.from, place, "/from");
    const auto just_below = [&](std::size_t above, std::size_t body) {
      std::optional<std::size_t> i = body;
      while (i && parent(*i) != above) i = parent(*i);
      return i;
    };
    std::optional<std::size_t> below = just_below(from, child);
    if (!below) below = just_below(child, from);
    if (!below) {
      throw Error::input("", place + "/from",
                         fmt::format("cannot detach {} from {}: neither is an ancestor of the other at that time",
                                     quoted_name(child), quoted_name(from)));
    }
    child = *below;
  }
  if (const std::optional<std::size_t> above = parent(child)) {
    return Junction{root(child), child, *above, mass(child).pose_in_parent, placement(child).X_RS, links_[child]};
  }
  if (!held_[child]) {
    throw Error::input(
        "", place + "/body",
        fmt::format("cannot detach {}: at that time it is the root of its tree, with no parent, and is not "
                    "held to a frame",
                    quoted_name(child)));
  }
  return std::nullopt;
}

Wrenchd Assembly::impulse(const Detach& detach, const Junction& cut, const std::string& place) const {
  const std::size_t body = find(detach.body, place, "/body");
  const Posed X_CB = cut.X_RC.inverse() * placement(body).X_RS;
  const std::optional<Vector3d> given_point = spot(body, detach.point, place + "/point");
  if (detach.impulse == 0) return {};
  if (!(detach.impulse > 0) || !std::isfinite(detach.impulse)) {
    throw Error::input("", place + "/impulse", fmt::format("{} must be finite and not negative", detach.impulse));
  }
  const std::optional<Posed>& mated = cut.link.mated_point;
  if (!mated && !detach.direction) {
    throw Error::input("", place + "/impulse",
                       fmt::format("{} is not mated to {} by points, so the impulse needs a 'direction'",
                                   quoted_name(cut.child), quoted_name(cut.parent)));
  }

  const Vector3d center = composite(cut.child).center;
  Vector3d direction;
  if (detach.direction) {
    require_done(detach.direction->allFinite() && detach.direction->norm() > 0 ? Status::ok : Status::zero_axis,
                 place + "/direction");
    direction = X_CB.orientation * detach.direction->normalized() * (body == cut.parent ? -1 : 1);
  } else {
    // A mated point's x axis faces out of its body as a rule, but the centres of mass have the last word on "apart".
    direction = mated->orientation * Vector3d(-1, 0, 0);
    const Vector3d away = center - cut.X_RC.inverse() * composite(cut.root).center;
    if (direction.dot(away) < -1e-9 * away.norm()) direction = -direction;
  }
  const Vector3d through = given_point ? X_CB * *given_point : mated ? mated->position : center;
  return {detach.impulse * direction, through.cross(detach.impulse * direction)};
}

void Assembly::keep_if_can_fly(std::initializer_list<std::size_t> roots, const std::string& place,
                               const std::function<void()>& undo) {
  try {
    for (const std::size_t root : roots) require_can_fly(root, place);
  } catch (const Error&) {
    undo();
    ++edits_;
    throw;
  }
}

void Assembly::edit(const Attach& attach, const std::string& place, bool must_fly) {
  const Junction junction = plan(attach, place);
  join(junction.child, junction.parent, junction.X_PC, junction.link);
  if (must_fly)
    keep_if_can_fly({junction.root}, place, [&] {
      require_done(forest_.detach(junction.child), place);
      links_[junction.child] = {};
      forest_.mark(junction.child, is_fitted(junction.child));
    });
}

void Assembly::edit(const Hold& hold, const std::string& place, bool /*must_fly*/) {
  const std::size_t body = find(hold.body, place, "/body");
  if (hold.frame == WorldFrame::lvlh) {
    throw Error::input("", place + "/to_frame", "a tree can be held only in 'inertial' or 'planet_fixed'");
  }
  if (hold.pose) {
    require_done(hold.pose->is_finite() ? Status::ok : Status::not_finite, place);
    if (scenario_->environment.central_body && hold.pose->position.isZero(0)) {
      throw Error::input("", place, "this is the centre of the planet, where gravity is infinite; give a 'position'");
    }
  }
  held_[root(body)] = hold.frame;
  held_by_[root(body)] = body;
}

void Assembly::edit(const Detach& detach, const std::string& place, bool must_fly) {
  const std::optional<Junction> cut = plan(detach, place);
  if (!cut) {
    if (detach.impulse != 0) {
      throw Error::input("", place + "/impulse", "a release from a frame takes no impulse; follow it with a 'delta_v'");
    }
    const std::size_t top = find(detach.body, place);
    const std::optional<WorldFrame> frame = std::exchange(held_[top], std::nullopt);
    if (must_fly) keep_if_can_fly({top}, place, [&] { held_[top] = frame; });
    return;
  }
  static_cast<void>(impulse(detach, *cut, place));
  // What the piece was mounted or held by stays with the rest, as in JEOD, so it passes to the body at the cut.
  const auto through = links_through(cut->child);
  for (const auto& entry : through) {
    Mount hung = *entry.second.mount;
    hung.X_VJ =
        placement(cut->parent).X_RS.inverse() * placement(hung.via).X_RS * bent(hung, parent(entry.first).value()).X_VJ;
    hung.via = cut->parent;
    hung.via_node = no_index;
    remount(entry.first, hung);
  }
  const std::size_t holder = held_by_[cut->root];
  if (held_[cut->root] && is_below(holder, cut->child)) held_by_[cut->root] = cut->parent;
  require_done(forest_.detach(cut->child), place);
  links_[cut->child] = {};
  forest_.mark(cut->child, is_fitted(cut->child));
  ++edits_;
  if (!must_fly) return;
  keep_if_can_fly({cut->root, cut->child}, place, [&] {
    join(cut->child, cut->parent, cut->X_PC, cut->link);
    for (const auto& entry : through) links_[entry.first] = entry.second;
    held_by_[cut->root] = holder;
  });
}

void Assembly::edit(const Move& move, const std::string& place, bool must_fly) {
  const std::size_t body = find(move.body, place, "/body");
  if (!parent(body)) {
    throw Error::input("", place + "/body",
                       fmt::format("cannot move {}: at that time it is the root of its tree, with no parent to move on",
                                   quoted_name(body)));
  }
  const Posed before = mass(body).pose_in_parent;
  auto links = links_through(body);
  if (links_[body].mount) links.emplace_back(body, links_[body]);
  Posed pose = move.pose;
  std::optional<Mount> hung;
  // What is given is the pose at zero displacement, and with nothing bent.
  if (links_[body].mount && (joint(body) != nullptr || !nodes(*parent(body)).empty() || !nodes(body).empty())) {
    hung = mount(body);
    const Posed X_CJ = placement(body).X_RS.inverse() * placement(hung->via).X_RS * bent(*hung, *parent(body)).X_VJ;
    hung->X_PZ = pose * (hung->via_node != no_index && hung->via == body ? hung->X_VJ : X_CJ);
    hung->parent_node = find_node(nodes(*parent(body)), hung->X_PZ.position);
    pose = bent(*hung, *parent(body)).X_PZ * displacement(hung->joint) * X_CJ.inverse();
  }
  require_done(forest_.move(body, pose), place);
  if (hung) remount(body, *hung);
  ++edits_;
  for (const auto& entry : links) refit(entry.first);
  if (must_fly) {
    keep_if_can_fly({root(body)}, place, [&] {
      require_done(forest_.move(body, before), place);
      for (const auto& entry : links) links_[entry.first] = entry.second;
    });
  }
  links_[body].mated_point.reset();
}

void Assembly::edit(const SetMass& change, const std::string& place, bool must_fly) {
  const std::size_t body = find(change.body, place, "/body");
  const MassPropertiesd before = dry(body);
  MassPropertiesd after{change.mass.value_or(before.mass), change.center.value_or(before.center), before.inertia};
  if (change.inertia) after = change.inertia->properties(after.mass, after.center, spec(body).body_axes);
  if (change.inertia) require_no_negative_moment(after.inertia, change.inertia->tensor.norm(), place + "/inertia");
  set_dry(body, after, place);
  if (must_fly) keep_if_can_fly({root(body)}, place, [&] { set_dry(body, before, place); });
}

void Assembly::require_free(std::size_t body, const std::string& place, std::string_view what) const {
  if (!held_[root(body)]) return;
  throw Error::input("", place + "/body",
                     fmt::format("the tree of {} is held to a frame, so its {} cannot change; detach it first",
                                 quoted_name(body), what));
}

void Assembly::require_translation(std::size_t body, const std::string& place, std::string_view what) const {
  require_free(body, place, what);
  if (spec(root(body)).translates) return;
  throw Error::input("", place + "/body",
                     fmt::format("the 'translation' of {} is off, so the {} of its tree cannot change",
                                 quoted_name(root(body)), what));
}

void Assembly::edit(const DeltaV& change, const std::string& place, bool must_fly) {
  const std::size_t body = find(change.body, place, "/body");
  require_done(change.velocity.allFinite() ? Status::ok : Status::not_finite, place + "/velocity");
  require_translation(body, place, "velocity");
  if (!change.tank.empty()) burn_propellant(change, body, place, must_fly);
}

void Assembly::burn_propellant(const DeltaV& change, std::size_t body, const std::string& place, bool must_fly) {
  const EquipmentTable::Slot slot = equipment_.find(EquipmentTable::Kind::tank, change.tank, place + "/tank");
  if (!(change.specific_impulse > 0) || !std::isfinite(change.specific_impulse)) {
    throw Error::input("", place + "/isp", fmt::format("{} must be positive", change.specific_impulse));
  }
  if (root(slot.body) != root(body)) {
    throw Error::input("", place + "/tank",
                       fmt::format("{} is on {}, which at that time is not in the tree of {}", in_quotes(change.tank),
                                   quoted_name(slot.body), quoted_name(body)));
  }
  double& propellant = equipment_.of(slot.body)->equipment.tanks[slot.index].propellant;
  const double before = propellant, mass = composite(root(body)).mass;
  const double exhaust_speed = change.specific_impulse * standard_gravity;
  const double burnt = -mass * std::expm1(-change.velocity.norm() / exhaust_speed);
  // A burn that was worked out to empty the tank may ask for a rounding error more.
  if (burnt > before + 1e-12 * mass) {
    throw Error::input(
        "", place + "/tank",
        fmt::format("{:g} m/s takes {:g} kg of propellant, but {} then holds {:g} kg, enough for {:g} m/s",
                    change.velocity.norm(), burnt, in_quotes(change.tank), before,
                    -exhaust_speed * std::log1p(-before / mass)));
  }
  const auto leave = [&](double left) {
    propellant = left;
    set_dry(slot.body, dry(slot.body), place);
  };
  leave(std::max(before - burnt, 0.0));
  if (must_fly) keep_if_can_fly({root(body)}, place, [&] { leave(before); });
}

void Assembly::edit(const SwitchCenter& change, const std::string& place, bool /*must_fly*/) const {
  require_translation(find(change.body, place, "/body"), place, "centre");
}

void Assembly::edit(const SetState& change, const std::string& place, bool /*must_fly*/) const {
  require_free(find(change.body, place, "/body"), place, "state");
  if (change.sets_velocity) require_translation(find(change.body, place), place, "velocity");
  if (const std::size_t top = root(find(change.body, place)); change.sets_rate && !spec(top).rotates) {
    throw Error::input("", place + "/rate",
                       fmt::format("the 'rotation' of {} is off, so it has no rate", quoted_name(top)));
  }
  if (change.state.time != 0) throw Error::input("", place + "/time", "a state that is set holds at that instant");
}

void Assembly::apply(const Action& action, const std::string& place, bool must_fly) {
  std::visit([&](const auto& what) { edit(what, place, must_fly); }, action);
}

}  // namespace berth::detail
