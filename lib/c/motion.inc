// The functions of mass properties and of motion. double.cpp and float.cpp each compile them once.
#include <new>

#include <berth/core/principal_axes.hpp>

#include "convert.hpp"

namespace berth {
namespace {

using Body = RigidBody<Real>;
using CBody = BERTH_(rigid_body);
static_assert(sizeof(Body) <= sizeof(CBody::opaque) && alignof(Body) <= alignof(CBody));

/// Any number that cleared or erased memory is unlikely to hold.
constexpr std::uint32_t made_mark = 0x62727468;

/// Null if the body is refused.
const Body* open(Arguments& in, const CBody* body) {
  if (!in.present(body) || !in.require(body->opaque_mark == made_mark, BERTH_NOT_INITIALIZED)) return nullptr;
  return reinterpret_cast<const Body*>(body->opaque);
}

template <auto Step>
berth_status step(const CBody* body, BERTH_(state)* state, const BERTH_(wrench)* wrench, Real h) {
  Arguments in;
  const Body* made = open(in, body);
  const FrameState<Real> start = in.read(state);
  const Wrench<Real> held = in.read(wrench);
  return in.refused() ? in.status() : give(in, to_c((made->*Step)(start, held, h)), state);
}

template <auto Change>
berth_status change(BERTH_(moving_body)* body, const BERTH_(mass_properties)* properties, berth_rules rules) {
  Arguments in;
  const MovingBody<Real> before = in.read(body);
  const MassProperties<Real> changed = in.read(properties);
  return give(in, to_c(in.take(Change(before, changed, in.rules(rules)))), body);
}

}  // namespace

extern "C" {

berth_status BERTH_(mass_transform)(const BERTH_(mass_properties)* in_B, const BERTH_(pose)* X_AB,
                                    BERTH_(mass_properties)* in_A) {
  Arguments in;
  return give(in, to_c(in.read(in_B).transformed(in.read(X_AB))), in_A);
}

berth_status BERTH_(mass_add)(const BERTH_(mass_properties)* a, const BERTH_(mass_properties)* b,
                              BERTH_(mass_properties)* sum) {
  Arguments in;
  const MassProperties<Real> first = in.read(a);
  return give(in, to_c(first + in.read(b)), sum);
}

berth_status BERTH_(mass_principal_axes)(const BERTH_(mass_properties)* properties, BERTH_(principal_axes)* principal) {
  Arguments in;
  const PrincipalAxes<Real> found = principal_axes(in.read(properties).inertia);
  BERTH_(principal_axes) answer{};
  copy(found.moments, answer.moments);
  copy(found.axes, answer.axes);
  return give(in, answer, principal);
}

berth_status BERTH_(merge)(const BERTH_(moving_body)* parent, const BERTH_(moving_body)* child,
                           const BERTH_(pose)* X_PC, berth_rules rules, BERTH_(moving_body)* whole) {
  Arguments in;
  const Pieces<Real> pieces{in.read(parent), in.read(child)};
  const Pose<Real> pose = in.read(X_PC);
  return give(in, to_c(in.take(merge(pieces.parent, pieces.child, pose, in.rules(rules)))), whole);
}

berth_status BERTH_(split)(const BERTH_(state)* parent, const BERTH_(pose)* X_PC, BERTH_(state)* child) {
  Arguments in;
  return give(in, to_c(in.read(parent).at(in.read(X_PC))), child);
}

berth_status BERTH_(separate)(BERTH_(moving_body)* parent, BERTH_(moving_body)* child, const BERTH_(pose)* X_PC,
                              const Real impulse[3], const Real point[3]) {
  Arguments in;
  const Pieces<Real> before{in.read(parent), in.read(child)};
  const Pose<Real> pose = in.read(X_PC);
  const Vector impulse_C = in.vector(impulse), point_C = in.vector(point);
  const Pieces<Real> after = in.take(separate(before, pose, impulse_C, point_C));
  in.require(after.parent.state.is_finite() && after.child.state.is_finite(), BERTH_NOT_FINITE);
  if (in.refused()) return in.status();
  parent->state = to_c(after.parent.state);
  child->state = to_c(after.child.state);
  return BERTH_OK;
}

berth_status BERTH_(after_move)(BERTH_(moving_body)* body, const BERTH_(mass_properties)* properties,
                                berth_rules rules) {
  return change<after_move<Real>>(body, properties, rules);
}

berth_status BERTH_(after_set_mass)(BERTH_(moving_body)* body, const BERTH_(mass_properties)* properties,
                                    berth_rules rules) {
  return change<after_set_mass<Real>>(body, properties, rules);
}

berth_status BERTH_(rigid_body_init)(CBody* body, const BERTH_(mass_properties)* properties, const Real gravity[3]) {
  Arguments in;
  in.present(body);
  const MassProperties<Real> own = in.read(properties);
  const Body made = in.take(Body::make(own, in.vector(gravity)));
  if (in.refused()) return in.status();
  new (body->opaque) Body(made);
  body->opaque_mark = made_mark;
  return BERTH_OK;
}

berth_status BERTH_(rigid_body_derivative)(const CBody* body, const BERTH_(state)* state, const BERTH_(wrench)* wrench,
                                           BERTH_(state)* slope) {
  Arguments in;
  const Body* made = open(in, body);
  const StateVector<Real> x = in.packed(state);
  in.accept(unpack(x).status());
  const Wrench<Real> held = in.read(wrench);
  return in.refused() ? in.status() : give(in, to_c(made->derivative(x, held)), slope);
}

berth_status BERTH_(rigid_body_step_midpoint)(const CBody* body, BERTH_(state)* state, const BERTH_(wrench)* wrench,
                                              Real h) {
  return step<&Body::step_midpoint>(body, state, wrench, h);
}

berth_status BERTH_(rigid_body_step_rk4)(const CBody* body, BERTH_(state)* state, const BERTH_(wrench)* wrench,
                                         Real h) {
  return step<&Body::step_rk4>(body, state, wrench, h);
}

}  // extern "C"
}  // namespace berth
