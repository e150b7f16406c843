#include <berth/sim/detail/dynamics/stage.hpp>
#include <berth/sim/detail/forces/gravity_force.hpp>

namespace berth::detail {

double Stage::density(const Site& site) {
  std::optional<double>& known = surroundings_[site.slot].density;
  if (!known) known = environment().density(time(), site.tree->center().position);
  return *known;
}

const AirState& Stage::air(const Site& site) {
  std::optional<AirState>& known = surroundings_[site.slot].air;
  if (!known) known = environment().air(time(), site.tree->center().position);
  return *known;
}

const Vector3d& Stage::light_pressure(const Site& site) {
  std::optional<Vector3d>& known = surroundings_[site.slot].light_pressure;
  if (!known) known = environment().light_pressure(time(), site.tree->center().position);
  return *known;
}

const Vector3d& Stage::magnetic_field(const Site& site) {
  std::optional<Vector3d>& known = surroundings_[site.slot].magnetic_field;
  if (!known) known = environment().magnetic_field(time(), site.tree->center().position);
  return *known;
}

void Stage::fall(Source source, const Vector3d& acceleration) {
  free_fall_ = sum(free_fall_, acceleration);
  if (!keeps_ledger_) return;
  for (Tree* tree : trees_) {
    const Totals& whole = tree->local_totals();
    tree->ledger().total(source) += Wrenchd{whole.mass * acceleration}.about(tree->mechanism().anchor() - whole.center);
  }
}

void Stage::pull(Source source, std::size_t slot, std::size_t link, const Vector3d& difference,
                 const Matrix3d* gradient) {
  Tree& tree = *trees_[slot];
  const Link& pulled = tree.mechanism().links()[link];
  const Vector3d center = sum(pulled.origin, pulled.arm);
  const Wrenchd load = weight_of(pulled, difference, gradient);
  tree.loads().push(link, load.force, center, load.torque);
  tree.loads().note_gravity(link, difference, gradient);
  if (!keeps_ledger_) return;
  Ledger& ledger = tree.ledger();
  ledger.total(source) += load.about(-center);
  ledger.gravity[link].difference += difference;
  if (gradient != nullptr) ledger.gravity[link].gradient += *gradient;
}

void Stage::enter(Source source, const Site& site, const MemberLoad& load) {
  Ledger& ledger = site.tree->ledger();
  ledger.loads.push_back(load);
  ledger.total(source) += Wrenchd{load.force, load.torque}.about(-load.point);
}

double Stage::mobility(const Site& site, const Site* other, const Wrenchd& impulse, const Vector3d& point) {
  keeps_ledger_ = false;
  site.tree->change().clear_loads();
  if (other != nullptr) other->tree->change().clear_loads();
  push(Source::other, site, impulse.force, point, impulse.torque);
  if (other != nullptr) push(Source::other, *other, -impulse.force, point, -impulse.torque);
  return site.tree->change().mobility() +
         (other == nullptr || other->tree == site.tree ? 0 : other->tree->change().mobility());
}

void Stage::clear_loads(bool keep_ledger) {
  keeps_ledger_ = keep_ledger;
  free_fall_.setZero();
  for (Tree* tree : trees_) {
    tree->change().clear_loads();
    if (!keep_ledger) continue;
    Ledger& ledger = tree->ledger();
    ledger.loads.clear();
    ledger.gravity.assign(tree->mechanism().links().size(), {});
    ledger.totals.fill({});
  }
}

}  // namespace berth::detail
