// The core's mass tree on the heap, for use on the ground.
#pragma once

#include <vector>

#include <berth/core/mass_tree.hpp>

namespace berth {
namespace detail {

template <class T>
struct GrowableArray : std::vector<T> {
  [[nodiscard]] bool grow() {
    if (this->size() == no_slot) return false;
    this->emplace_back();
    return true;
  }
};

struct GrowableStorage {
  template <class T>
  using Bodies = GrowableArray<T>;
  template <class T>
  using Points = GrowableArray<T>;
};

}  // namespace detail

/// A mass tree with room for any number of bodies and points.
template <class Scalar>
using GrowableMassTree = MassTree<Scalar, detail::GrowableStorage>;

}  // namespace berth
