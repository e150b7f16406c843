// The connectors of an island: their loads, their modes and their quantities.
#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/core.h>

#include <berth/sim/detail/elements/connectors.hpp>
#include <berth/sim/detail/quantities/probe.hpp>
#include <berth/support/detail/words.hpp>

namespace berth::detail {
namespace {

using ConnectorMode = RiggedConnector::Mode;

bool is_one_way(const Connector& spec) {
  return spec.type == Connector::Type::cable || spec.type == Connector::Type::pusher;
}

bool can_break(const Connector& spec) { return std::isfinite(spec.break_force) || std::isfinite(spec.break_torque); }

/// The share of its strength that is left.
double strength_left(const Connector& spec, const ConnectorState& state) {
  return 1 - std::max(std::abs(state.effort) / spec.break_force, state.load.torque.norm() / spec.break_torque);
}

std::size_t count_margins(const RiggedConnector& rig) {
  const auto tables = std::count_if(rig.laws.begin(), rig.laws.end(), [](const auto& law) { return law.is_table(); });
  return (is_one_way(*rig.spec) ? 2 : 0) + (can_break(*rig.spec) ? 1 : 0) + 2 * static_cast<std::size_t>(tables);
}

ConnectorMode mode_at(const Connector& spec, const ConnectorState& state) {
  if (spec.type == Connector::Type::pusher && state.length >= spec.stroke) return ConnectorMode::ended;
  if (spec.type == Connector::Type::cable && state.displacement[0] <= 0) return ConnectorMode::short_of_length;
  return is_one_way(spec) && state.effort <= 0 ? ConnectorMode::outrun : ConnectorMode::loaded;
}

bool waits_for_attach(const RiggedConnector& rig, const Assembly& assembly) {
  return rig.spec->while_attached && assembly.root(rig.body) != assembly.root(rig.to);
}

std::string connector_place(std::size_t index) { return fmt::format("/connectors/{}", index); }

/// With no load unless it is loaded.
ConnectorState probe_connector(const Probe& probe, const RiggedConnector& rig) {
  ConnectorState state = connector_state(rig, probe.frame_beside(rig.body, rig.body, rig.law.X_SP),
                                         probe.frame_beside(rig.to, rig.body, rig.law.X_TQ));
  const bool acts = probe.are_together(rig.body, rig.to) && !waits_for_attach(rig, probe.world().assembly());
  if (rig.mode == ConnectorMode::loaded && acts) return state;
  state.load = {};
  state.effort = 0;
  return state;
}

}  // namespace

Connectors::Shared::Shared(const Setup& setup) : Element::Shared(setup) {
  for (const Connector& spec : setup.scenario.connectors) {
    const std::size_t index = connectors_.size();
    const RiggedConnector& rig = connectors_.emplace_back(rig_connector(spec, setup.assembly, connector_place(index)));
    by_body_.add(rig.body, index);
    by_body_.add(rig.to, index);
  }
}

void Connectors::Shared::couple(const Assembly& assembly, std::size_t root, std::vector<std::size_t>& bodies) const {
  std::vector<std::size_t> found;
  by_body_.append_in_tree(assembly, root, found);
  for (const std::size_t index : found) {
    const RiggedConnector& rig = connectors_[index];
    if (rig.mode != ConnectorMode::ended && !waits_for_attach(rig, assembly))
      bodies.insert(bodies.end(), {rig.body, rig.to});
  }
}

void Connectors::Shared::fields(Fields& field) {
  field.each("connectors", connectors_, [](Archive& archive, RiggedConnector& rig) {
    archive(rig.mode, rig.spans);
    for (std::size_t i = 0; i < rig.laws.size(); ++i) Archive::require(rig.spans[i] <= rig.laws[i].spans() + 1);
    rig.enter_spans();
  });
}

void Connectors::declare(const Scenario& scenario, Catalog& catalog) {
  for (std::size_t index = 0; index < scenario.connectors.size(); ++index) {
    const Connector& spec = scenario.connectors[index];
    const auto rig_of = [index](const Probe& probe) -> RiggedConnector& { return probe.shared<Connectors>()[index]; };
    const bool bushing = spec.type == Connector::Type::bushing;
    const auto read_load = [=](const Probe& probe, Values& values) {
      const ConnectorState state = probe_connector(probe, rig_of(probe));
      values.add(state.effort, rig_of(probe).laws[0].steepest() * state.scale);
      values.add(state.length, state.scale);
      if (!bushing) return;
      values.add(state.R_NQ.inverse() * state.load.force);
      values.add(state.R_NQ.inverse() * state.load.torque);
    };
    const auto read_energy = [=](const Probe& probe, Values& values) {
      values.add(connector_energy(rig_of(probe), probe_connector(probe, rig_of(probe))));
    };
    const std::string prefix = spec.name + "_";
    const std::string_view list = bushing ? "force:N length:m f#:N t#:N*m" : "force:N length:m";
    catalog.add(spec.body, {.prefix = prefix, .list = list, .read = read_load, .also_reads = spec.to});
    catalog.add(spec.body,
                {.prefix = prefix, .list = "energy:J", .read = read_energy, .written = false, .also_reads = spec.to});
  }
}

Connectors::Connectors(Shared& shared, Layout& layout) {
  for (const std::size_t index : layout.items(shared.by_body_)) {
    RiggedConnector& rig = shared[index];
    if (rig.mode == ConnectorMode::ended || !layout.has(rig.body) || !layout.has(rig.to)) continue;
    if (waits_for_attach(rig, layout.assembly())) continue;
    Placed placed{&rig, index, layout.site(rig.body, rig.law.X_SP.position),
                  layout.site(rig.to, rig.law.X_TQ.position)};
    const bool welded = placed.site.tree == placed.to.tree && placed.site.link == placed.to.link;
    if (!welded) margin_count_ += placed.margins = count_margins(rig);
    (welded ? welded_ : moving_).push_back(placed);
    if (!welded) force_.each.push_back(placed.as_now());
  }
}

Traits Connectors::traits() const {
  const auto damps = [](const Placed& placed) {
    const Connector& spec = *placed.rig->spec;
    return spec.damping != 0 ||
           std::any_of(spec.axes.begin(), spec.axes.end(), [](const BushingAxis& axis) { return axis.damping != 0; });
  };
  return {
      .acts = !moving_.empty(), .external = false, .dissipates = std::any_of(moving_.begin(), moving_.end(), damps)};
}

void Connectors::apply(Stage& stage) const {
  force_.apply(stage);
  if (!stage.keeps_ledger()) return;
  for (const Placed& placed : welded_) placed.as_now().apply(stage);
}

void Connectors::settle(Stage& stage, News& news) {
  for (std::size_t i = 0; i < moving_.size(); ++i) {
    settle(moving_[i], stage, news);
    force_.each[i] = moving_[i].as_now();
  }
  for (const Placed& placed : welded_) settle(placed, stage, news);
}

void Connectors::settle(const Placed& placed, Stage& stage, News& news) {
  RiggedConnector& rig = *placed.rig;
  const Connector& spec = *rig.spec;
  if (rig.mode == ConnectorMode::ended) return;
  const FrameStated body = stage.frame(placed.site), to = stage.frame(placed.to);
  const JointVector displacement = connector_state(rig, body, to).displacement;
  for (std::size_t i = 0; i < rig.laws.size(); ++i) {
    rig.spans[i] = rig.laws[i].span_at(displacement[static_cast<Eigen::Index>(i)]);
  }
  rig.enter_spans();
  const ConnectorState state = connector_state(rig, body, to);
  const ConnectorMode was = std::exchange(rig.mode, mode_at(spec, state));
  const bool loaded = rig.mode == ConnectorMode::loaded;
  const auto tell = [&](const char* kind, std::string_view words) {
    news.items.push_back({kind, fmt::format("{} {}", spec.name, words), {rig.body, rig.to}});
  };
  const auto warn = [&](const char* key, const std::string& reason) {
    news.warnings.push_back({"", connector_place(placed.index) + key, in_quotes(spec.name) + " " + reason});
  };

  if (spec.type == Connector::Type::cable && was != ConnectorMode::unknown &&
      loaded != (was == ConnectorMode::loaded)) {
    tell(loaded ? "taut" : "slack", loaded ? "goes taut" : "goes slack");
  }
  if (const double turn = state.displacement.tail<3>().norm();
      was == ConnectorMode::unknown && turn > std::numbers::pi / 2) {
    const auto is_sprung = [](const Characteristic& law) { return law.steepest() > 0; };
    if (std::any_of(rig.laws.begin() + 3, rig.laws.end(), is_sprung)) {
      warn("", fmt::format("starts {:.3g} deg from its rest; if its points face each other, give it \"mated\": true",
                           turn * 180 / std::numbers::pi));
    }
  }
  if (rig.mode == ConnectorMode::ended && was == ConnectorMode::unknown) {
    warn("/stroke", fmt::format("starts with a travel of {:g} m, which is not under its stroke of {:g} m, so it never "
                                "pushes; check its points and its 'axis'",
                                state.length, spec.stroke));
  } else if (rig.mode == ConnectorMode::ended) {
    tell("spent", "reaches the end of its stroke");
  } else if (loaded && strength_left(spec, state) <= 0) {
    rig.mode = ConnectorMode::ended;
    tell("break",
         fmt::format("breaks at {:.6g} N", std::abs(state.effort)) +
             (spec.type == Connector::Type::bushing ? fmt::format(" and {:.6g} N*m", state.load.torque.norm()) : ""));
  }
  news.regroup = news.regroup || rig.mode == ConnectorMode::ended;
  for (std::size_t i = 0; i < rig.laws.size() && loaded; ++i) {
    const Characteristic& law = rig.laws[i];
    const double x = state.displacement[static_cast<Eigen::Index>(i)];
    // A connector that starts on its first row is not beyond it for a rounding error.
    constexpr double rounding = 1e-9;
    const auto is_beyond = [&](double at) { return law.span_at(at) == 0 || law.span_at(at) > law.spans(); };
    const bool leaves = was != ConnectorMode::unknown && is_beyond(x) && std::abs(x) > rounding;
    if (!leaves && !(is_beyond(x - rounding) && is_beyond(x + rounding))) continue;
    warn(spec.type == Connector::Type::bushing ? "/tables" : "/table",
         fmt::format("passes the end of its table at t = {:g} s and a displacement of {:g}, where the last slope is "
                     "carried on",
                     stage.time(), x));
  }
}

void Connectors::margins(Stage& stage, Reading* margins) const {
  for (const Placed& placed : moving_) {
    const RiggedConnector& rig = *placed.rig;
    const Connector& spec = *rig.spec;
    Reading* margin = std::exchange(margins, margins + placed.margins);
    if (placed.margins == 0 || rig.mode == ConnectorMode::ended) continue;
    const ConnectorState state = connector_state(rig, stage.frame(placed.site), stage.frame(placed.to));
    const bool slack = rig.mode == ConnectorMode::short_of_length, loaded = rig.mode == ConnectorMode::loaded;
    if (is_one_way(spec)) {
      const double x = state.displacement[0];
      margin[0] = margin_of(spec.type == Connector::Type::pusher ? spec.stroke - x : slack ? -x : x, state.scale);
      const double force_scale = (rig.laws[0].steepest() + spec.damping) * state.scale + 1;
      if (!slack) margin[1] = margin_of(loaded ? state.effort : -state.effort, force_scale);
      margin += 2;
    }
    if (can_break(spec)) *margin++ = loaded ? margin_of(strength_left(spec, state), 1) : Reading{};
    for (std::size_t i = 0; i < rig.laws.size(); ++i) {
      if (!rig.laws[i].is_table()) continue;
      if (!slack)
        rig.laws[i].margins(state.displacement[static_cast<Eigen::Index>(i)], rig.spans[i], state.scale, margin);
      margin += 2;
    }
  }
}

double Connectors::stored_energy(Stage& stage) const {
  double energy = 0;
  for (const Placed& placed : moving_) {
    energy +=
        connector_energy(*placed.rig, connector_state(*placed.rig, stage.frame(placed.site), stage.frame(placed.to)));
  }
  return energy;
}

FastestRate Connectors::fastest_rate(Stage& stage) const {
  // Connectors between the same two links act side by side, so their stiffnesses add. The sum is an upper bound.
  struct Sum {
    double stiffness = 0, damping = 0;
  };
  std::map<std::array<std::size_t, 4>, Sum> sums;
  FastestRate fastest{.lasts = true};
  for (const Placed& placed : moving_) {
    const RiggedConnector& rig = *placed.rig;
    const Connector& spec = *rig.spec;
    if (rig.mode == ConnectorMode::ended) continue;
    const FrameStated to = stage.frame(placed.to);
    const ConnectorState state = connector_state(rig, stage.frame(placed.site), to);
    const bool bushing = spec.type == Connector::Type::bushing;
    Sum own;
    for (std::size_t i = 0; i < rig.laws.size(); ++i) {
      const Vector3d apart = state.point - state.to_point;
      const Vector3d line = bushing ? state.R_NQ * Vector3d(Vector3d::Unit(static_cast<Eigen::Index>(i % 3)))
                            : spec.type == Connector::Type::pusher ? to.attitude * rig.law.direction
                            : apart.isZero(0)                      ? Vector3d::UnitX()
                                                                   : apart.normalized();
      const double mobility =
          stage.mobility(placed.site, placed.to, i < 3 ? Wrenchd{.force = line} : Wrenchd{.torque = line}, state.point);
      own.stiffness = std::max(own.stiffness, rig.laws[i].steepest() * mobility);
      own.damping = std::max(own.damping, (bushing ? spec.axes[i].damping : spec.damping) * mobility);
    }
    const std::array one{placed.site.slot, placed.site.link}, other{placed.to.slot, placed.to.link};
    const auto [first, second] = std::minmax(one, other);
    Sum& sum = sums[{first[0], first[1], second[0], second[1]}];
    sum = {sum.stiffness + own.stiffness, sum.damping + own.damping};
    const double rate = std::max(std::sqrt(sum.stiffness), sum.damping);
    if (rate <= fastest.rate) continue;
    fastest.rate = rate;
    fastest.what = fmt::format("the stiff {} of the connector {}", rate == sum.damping ? "damper" : "spring",
                               in_quotes(spec.name));
  }
  return fastest;
}

}  // namespace berth::detail
