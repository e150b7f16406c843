#include <algorithm>
#include <utility>

#include <berth/mechanism/detail/link_passes.hpp>
#include <berth/mechanism/detail/linkage.hpp>

namespace berth::detail {

/// The flexures' parts of the passes. They stay out of line, so that rigid links pay one test each for them.
struct Linkage::Passes : LanewiseLinks {
  explicit Passes(Linkage& linkage) : all(linkage) {}

  Linkage& all;
  bool bends = !all.bending_.empty();

  [[nodiscard]] bool place(std::size_t link) const { return bends && place_bent(link); }
  [[nodiscard]] bool reduce(std::size_t link) const { return !bends || reduce_bent(link); }
  void respond(std::size_t link) const {
    if (bends) respond_bent(link);
  }

  [[nodiscard, gnu::noinline]] bool place_bent(std::size_t link) const {
    const Bending& at = all.bending_[link];
    if (at.mover == no_index) return false;
    if (at.node == no_index) {
      all.flexures_[at.mover].place_entry(all);
    } else {
      all.flexures_[at.mover].place_node(at.node, all);
    }
    return true;
  }

  [[gnu::noinline]] void place_modes() const {
    for (Flexure& flexure : all.flexures_) flexure.place(all[flexure.link()]);
  }

  [[gnu::noinline]] void begin_forces(std::span<const LocalGravity> gravity) const {
    for (Flexure& flexure : all.flexures_) flexure.begin_forces(all, gravity[flexure.link()]);
  }

  [[nodiscard, gnu::noinline]] bool reduce_bent(std::size_t link) const {
    const std::vector<std::size_t>& on_link = all.bending_[link].flexures;
    return std::all_of(on_link.rbegin(), on_link.rend(), [&](std::size_t i) { return all.flexures_[i].reduce(all); });
  }

  [[gnu::noinline]] void respond_bent(std::size_t link) const {
    const Bending& at = all.bending_[link];
    if (at.node != no_index) all.flexures_[at.mover].respond_node(at.node, all);
    for (const std::size_t i : at.flexures) all.flexures_[i].respond(all);
  }
};

Linkage::Linkage(const std::vector<Link>& links, std::vector<Flexure> flexures)
    : flexures_(std::move(flexures)), bending_(flexures_.empty() ? 0 : links.size()), rotors_(links.size()) {
  array().reserve(links.size());
  for (const Link& link : links) array().push_back({link});
  for (std::size_t i = 0; i < flexures_.size(); ++i) {
    const Flexure& flexure = flexures_[i];
    Bending& own = bending_[flexure.link()];
    own.flexures.insert(flexure.has_entry() ? own.flexures.begin() : own.flexures.end(), i);
    if (flexure.has_entry()) own.mover = i;
    for (std::size_t node = 0; node < flexure.node_count(); ++node) {
      bending_[flexure.node_link(node)].mover = i;
      bending_[flexure.node_link(node)].node = node;
    }
  }
}

const Flexure* Linkage::flexure_of(std::size_t member) const {
  const auto found = std::partition_point(flexures_.begin(), flexures_.end(),
                                          [&](const Flexure& one) { return one.member() < member; });
  return found != flexures_.end() && found->member() == member ? &*found : nullptr;
}

// The three passes are flattened: a compiler otherwise calls their small products, which costs a fifth of the time.
[[gnu::flatten]] void Linkage::place() {
  const Passes passes{*this};
  LinkArray::place(passes);
  if (passes.bends) passes.place_modes();
}

[[gnu::flatten]] void Linkage::begin_forces(std::span<const LocalGravity> gravity) {
  has_rotors_ = false;
  LinkArray::begin_forces();
  if (!flexures_.empty()) Passes{*this}.begin_forces(gravity);
}

void Linkage::begin_impulses(bool same_rotors) {
  has_rotors_ = has_rotors_ && same_rotors;
  LinkArray::begin_impulses();
  for (std::size_t i = 0; i < size() && has_rotors_; ++i) work(i).angular -= rotors_[i];
  for (Flexure& flexure : flexures_) {
    for (Flexure::Mode& mode : flexure.modes()) mode.effort = 0;
  }
}

void Linkage::free_rotor(std::size_t link, const Vector3d& axis, double inertia) {
  if (!std::exchange(has_rotors_, true)) {
    for (Matrix3d& rotors : rotors_) rotors.setZero();
  }
  const auto entry = [&](int i, int j) { return inertia * axis[i] * axis[j]; };
  add_symmetric(rotors_[link], entry);
  add_symmetric(work(link).angular, [&](int i, int j) { return -entry(i, j); });
}

[[gnu::flatten]] std::optional<std::size_t> Linkage::solve(const std::optional<Acceleration<double>>& held) {
  return LinkArray::solve(held, Passes{*this});
}

}  // namespace berth::detail
