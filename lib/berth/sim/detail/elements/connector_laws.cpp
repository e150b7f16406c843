// The energy of each type of connector, and what makes one sound.
#include <cmath>

#include <berth/mechanism/detail/spec_rules.hpp>
#include <berth/sim/detail/elements/connectors.hpp>

namespace berth::detail {
namespace {

using ConnectorType = Connector::Type;

Characteristic checked_law(const std::vector<ForceRow>& table, double at_zero, double slope, const SpecRules& rules,
                           const std::string& key) {
  if (table.empty()) return {at_zero, slope};
  rules.require(at_zero == 0 && slope == 0, key, "a table stands in place of the stiffness, so give only one of them");
  rules.require(table.size() >= 2, key, "a table needs at least two rows, but has {}", table.size());
  for (std::size_t i = 0; i < table.size(); ++i) {
    const std::string row = fmt::format("{}/{}", key, i);
    rules.finite(table[i].displacement, row);
    rules.finite(table[i].force, row);
    rules.require(i == 0 || table[i].displacement > table[i - 1].displacement, row,
                  "the displacement {} must be more than in the row before", table[i].displacement);
  }
  return Characteristic(table);
}

void add_bushing_laws(RiggedConnector& rig, const SpecRules& rules) {
  constexpr const char* names[] = {"x", "y", "z", "rx", "ry", "rz"};
  const Connector& spec = *rig.spec;
  for (std::size_t i = 0; i < 6; ++i) {
    const auto key = [&](const char* what) { return fmt::format("/{}{}/{}", i < 3 ? "" : "angular_", what, i % 3); };
    const BushingAxis& axis = spec.axes[i];
    rules.not_negative(axis.stiffness, key("stiffness"));
    rules.not_negative(axis.damping, key("damping"));
    rules.finite(axis.preload, key("preload"));
    rig.laws.push_back(checked_law(axis.table, 0, axis.stiffness, rules, fmt::format("/tables/{}", names[i])));
    rig.law.axes[i] = {.damping = axis.damping, .preload = axis.preload};
  }
  rig.law.X_SP.orientation = rig.law.X_SP.orientation * spec.orientation;
  rig.law.X_TQ.orientation = rig.law.X_TQ.orientation * spec.to_orientation;
}

void add_axial_law(RiggedConnector& rig, const SpecRules& rules) {
  const Connector& spec = *rig.spec;
  rules.require(std::isinf(spec.break_torque), "/break_torque", "only a bushing carries a torque");
  rules.not_negative(spec.stiffness, "/stiffness");
  rules.not_negative(spec.damping, "/damping");
  rig.law.axes[0].damping = spec.damping;
  if (spec.type != ConnectorType::pusher) {
    rules.not_negative(spec.length, "/length");
    rig.law.length = spec.length;
    rig.laws = {checked_law(spec.table, 0, spec.stiffness, rules, "/table")};
    return;
  }
  rules.direction(spec.axis, "/axis");
  rules.positive(spec.stroke, "/stroke");
  rules.not_negative(spec.end_force, "/end_force");
  rig.law.direction = direction_of(spec.axis);
  rig.law.X_TQ.orientation = {};  // The axis is in the structure frame.
  rig.laws = {checked_law(spec.table, spec.end_force + spec.stiffness * spec.stroke, -spec.stiffness, rules, "/table")};
}

}  // namespace

ConnectorState connector_state(const RiggedConnector& rig, const FrameStated& body, const FrameStated& to) {
  const FrameStated p = body.at(rig.law.X_SP), q = to.at(rig.law.X_TQ);
  return {rig.law.between(p, q), std::max({1.0, p.position.cwiseAbs().maxCoeff(), q.position.cwiseAbs().maxCoeff()})};
}

double connector_energy(const RiggedConnector& rig, const ConnectorState& state) {
  const Connector& spec = *rig.spec;
  const double x = state.displacement[0];
  if (rig.mode == RiggedConnector::Mode::ended || (spec.type == ConnectorType::cable && x <= 0)) return 0;
  if (spec.type == ConnectorType::pusher) return rig.laws[0].work(x, spec.stroke);
  double energy = 0;
  for (std::size_t i = 0; i < rig.laws.size(); ++i) {
    const double displacement = state.displacement[static_cast<Eigen::Index>(i)];
    energy += rig.laws[i].work(0, displacement) - spec.axes[i].preload * displacement;
  }
  return energy;
}

RiggedConnector rig_connector(const Connector& spec, const Assembly& assembly, const std::string& place) {
  const SpecRules rules(place);
  RiggedConnector rig{&spec, assembly.find(spec.body, place + "/body"), assembly.find(spec.to, place + "/to")};
  rules.require(rig.body != rig.to, "/to", "a connector joins two bodies, but both of its ends are on {}",
                assembly.quoted_name(rig.body));
  rig.law.X_SP = assembly.spot_frame(rig.body, spec.point, place + "/point").value_or(Posed{});
  rig.law.X_TQ = assembly.spot_frame(rig.to, spec.to_point, place + "/to_point").value_or(Posed{});
  rules.bound(spec.break_force, "/break_force");
  rules.bound(spec.break_torque, "/break_torque");
  if (spec.type == ConnectorType::bushing) {
    rules.require(spec.stiffness == 0 && spec.damping == 0 && spec.table.empty(), "",
                  "a bushing has its stiffness and damping in its six axes");
    add_bushing_laws(rig, rules);
  } else {
    add_axial_law(rig, rules);
  }
  rig.law.type = spec.type;
  rig.enter_spans();
  return rig;
}

}  // namespace berth::detail
