// Mass properties, the mass tree, merge and split.
#include <bit>
#include <cstdint>

#include <berth/core/principal_axes.hpp>
#include <berth/sim/growable_mass_tree.hpp>

#include "values.hpp"

namespace berth::python {
namespace {

using Tree = GrowableMassTree<double>;
using BodyKey = std::array<std::uint32_t, 3>;  ///< A handle, as numbers.

BodyId id_of(const BodyKey& key) { return std::bit_cast<BodyId>(key); }
BodyKey key_of(const Result<BodyId>& body) { return std::bit_cast<BodyKey>(take(body)); }

MassPropertiesd checked(const MassPropertiesd& properties) {
  need(properties.check());
  return properties;
}

void bind_values(pybind11::module_& module) {
  using Properties = const MassPropertiesd&;
  using Body = const MovingBodyd&;
  module.def("add", [](Properties a, Properties b) { return checked(a) + checked(b); });
  module.def("subtract", [](Properties a, Properties b) { return checked(checked(a) - checked(b)); });
  module.def("transformed", [](Properties a, const Posed& X_AB) { return checked(a).transformed(X_AB); });
  module.def("inertia_about", [](Properties a, const Vector3d& point) { return checked(a).inertia_about(point); });
  module.def("principal_axes", [](Properties a) {
    const PrincipalAxes<double> principal = principal_axes(checked(a).inertia);
    return std::pair(principal.moments, principal.axes);
  });
  module.def("state_at", [](const FrameStated& state, const Posed& X_FG) { return state.at(X_FG); });
  module.def("relative_to",
             [](const FrameStated& state, const FrameStated& other) { return state.relative_to(other); });
  module.def("momenta", [](Body body, const Vector3d& point) {
    need(body.properties.check());
    return std::tuple(body.linear_momentum(), body.angular_momentum(point), body.kinetic_energy());
  });
  module.def("merge", [](Body parent, Body child, const Posed& X_PC, bool conserving) {
    return take(merge(parent, child, X_PC, conserving ? Rules::conserving : Rules::jeod));
  });
  module.def("separate",
             [](Body parent, Body child, const Posed& X_PC, const Vector3d& impulse, const Vector3d& point) {
               const Pieces<double> pieces = take(separate({parent, child}, X_PC, impulse, point));
               return std::pair(pieces.parent, pieces.child);
             });
}

void bind_tree(pybind11::module_& module) {
  using Key = const BodyKey&;
  using Name = const std::string&;
  pybind11::class_<Tree>(module, "Tree")
      .def(pybind11::init())
      .def("copy", [](const Tree& tree) { return tree; })
      .def("add_body", [](Tree& tree, const MassPropertiesd& own) { return key_of(tree.add_body(own)); })
      .def("remove_body", [](Tree& tree, Key body) { need(tree.remove_body(id_of(body))); })
      .def("add_point",
           [](Tree& tree, Key body, Name name, const Posed& X) { take(tree.add_point(id_of(body), name, X)); })
      .def("attach", [](Tree& tree, Key body, Key to, const Posed& X) { take(tree.attach(id_of(body), id_of(to), X)); })
      .def("mate",
           [](Tree& tree, Key body, Name point, Key to, Name to_point) {
             take(tree.attach(take(tree.find_point(id_of(body), point)), take(tree.find_point(id_of(to), to_point))));
           })
      .def("detach", [](Tree& tree, Key body) { need(tree.detach(id_of(body))); })
      .def("detach_from", [](Tree& tree, Key body, Key from) { take(tree.detach(id_of(body), id_of(from))); })
      .def("move", [](Tree& tree, Key body, const Posed& X) { need(tree.move(id_of(body), X)); })
      .def("set_mass", [](Tree& tree, Key body, const MassPropertiesd& own) { need(tree.set_mass(id_of(body), own)); })
      .def("properties", [](const Tree& tree, Key body) { return take(tree.properties(id_of(body))); })
      .def("composite", [](const Tree& tree, Key body) { return take(tree.composite(id_of(body))); })
      .def("pose_in_parent", [](const Tree& tree, Key body) { return take(tree.pose_in_parent(id_of(body))); })
      .def("pose_in_root", [](const Tree& tree, Key body) { return take(tree.pose_in_root(id_of(body))); })
      .def("root", [](const Tree& tree, Key body) { return key_of(tree.root(id_of(body))); })
      .def("parent", [](const Tree& tree, Key body) { return key_of(tree.parent(id_of(body))); });
}

}  // namespace

void bind_core(pybind11::module_& module) {
  bind_values(module);
  bind_tree(module);
}

}  // namespace berth::python
