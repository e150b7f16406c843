#include <algorithm>

#include <berth/core/rigid_body.hpp>
#include <berth/sim/detail/clock.hpp>
#include <berth/sim/detail/flight.hpp>
#include <berth/sim/detail/tree_mechanism.hpp>

namespace berth::detail {

Flight::Flight(const Assembly& assembly, std::size_t root, const Surroundings& surroundings)
    : assembly_(assembly),
      root_(root),
      surroundings_(surroundings),
      whole_(assembly.composite(root)),
      spring_energy_(assembly.spring_energy(root)) {}

Flight::~Flight() = default;

TreeMechanism& Flight::mechanism(double time) {
  if (!tree_) tree_ = std::make_unique<TreeMechanism>(assembly_, root_, surroundings_, time);
  const FrameStated now = center(time);
  if (tree_center_ && tree_->mechanism().time() == time && pack(*tree_center_) == pack(now)) return *tree_;
  tree_->change().set_time(time);
  tree_->put_center(now);
  tree_center_ = now;
  return *tree_;
}

FrameStated Flight::composite_state(std::size_t body, double time) {
  return state(body, {mass(body, time).composite.center, assembly_.spec(body).body_axes}, time);
}

FrameStated Flight::state(std::size_t body, const Posed& X_SF, double time) {
  Posed X_CF = assembly_.placement(body).X_RS * X_SF;
  X_CF.position -= whole_.center;
  return center(time).at(X_CF);
}

Totals Flight::totals(double time) {
  const MovingBodyd tree{whole_.shifted(-whole_.center), center(time)};
  return {whole_.mass,
          tree.state.position,
          tree.state.velocity,
          tree.spin_momentum(),
          tree.kinetic_energy(tree.state.velocity),
          spring_energy_};
}

void Flight::loads_changed() {
  if (tree_) tree_->loads_changed();
  loads_ = {};
  const std::vector<std::size_t>& acting = surroundings_.acting;
  const auto root_of = [&](std::size_t index) { return assembly_.root(surroundings_.loads[index].body); };
  auto index = std::partition_point(acting.begin(), acting.end(), [&](std::size_t i) { return root_of(i) < root_; });
  for (; index != acting.end() && root_of(*index) == root_; ++index) {
    const AppliedLoad& load = surroundings_.loads[*index];
    // Taken about the point where it acts, so a force through the centre of mass makes no torque at all.
    const Posed& X_RS = assembly_.placement(load.body).X_RS;
    const Vector3d point = X_RS * load.point.value_or(assembly_.composite(load.body).center);
    loads_ += Wrenchd{load.force, load.torque}.transformed({point - whole_.center, X_RS.orientation});
  }
  has_user_forces_ = false;
  for (const UserForce& user : surroundings_.user_forces) has_user_forces_ |= assembly_.root(user.body) == root_;
}

Wrenchd Flight::user_forces(double time, const FrameStated& center) const {
  Wrenchd total;
  for (const UserForce& user : surroundings_.user_forces) {
    const Assembly::Placement& placement = assembly_.placement(user.body);
    if (placement.root != root_) continue;
    const Posed X_CS{placement.X_RS.position - whole_.center, placement.X_RS.orientation};
    total += user.model(time, {assembly_.composite(user.body), center.at(X_CS)}).transformed(X_CS);
  }
  return total;
}

HeldFlight::HeldFlight(const Assembly& assembly, std::size_t root, const Surroundings& surroundings, double time,
                       const FrameStated& center)
    : Flight(assembly, root, surroundings), began_(time), reached_(time) {
  X_FC_ = center.relative_to(carrier(time)).pose();
}

FrameStated HeldFlight::carrier(double time) const {
  return assembly_.held(root_) == WorldFrame::planet_fixed ? surroundings_.environment.planet_frame(time)
                                                           : FrameStated{};
}

void HeldFlight::step(double /*target*/, double limit) {
  // Nothing is integrated, but a condition must see each turn of the planet in several pieces.
  constexpr double longest_turn = 0.5;
  began_ = reached_;
  const double furthest = reached_ + longest_turn / carrier(reached_).rate.norm();
  reached_ = earlier(furthest, limit) ? furthest : limit;
}

}  // namespace berth::detail
