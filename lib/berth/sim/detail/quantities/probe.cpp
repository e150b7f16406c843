#include <fmt/core.h>

#include <berth/sim/detail/model/scenario_checks.hpp>
#include <berth/sim/detail/model/start_states.hpp>
#include <berth/sim/detail/quantities/probe.hpp>
#include <berth/support/detail/words.hpp>

namespace berth::detail {

Subject Subject::sampled(std::size_t body, const OutputSpec& output, const Assembly& assembly) {
  Subject subject{body};
  if (output.relative_to.empty()) return subject;
  subject.to = assembly.find(output.relative_to, "/output/relative_to");
  subject.axes = output.relative_in_lvlh ? OutputSpec::RelativeFrame::lvlh : output.relative_frame;
  return subject;
}

FrameStated undefined_state() {
  const Vector3d nan = Vector3d::Constant(NAN);
  return {nan, nan, Rotationd::from_unit_quaternion(NAN, nan), nan};
}

FrameStated lvlh_or_nan(const FrameStated& center, const FrameStated& body) {
  try {
    return lvlh_at(center, body);
  } catch (const Error&) {
    return undefined_state();
  }
}

FrameStated Probe::state() const {
  return subject_.X_SF ? tree().state(body(), *subject_.X_SF) : tree().state(body(), Frame::body);
}

const Environment& Probe::planet() const {
  return subject_.about ? world_.environment().about(subject_.about) : environment();
}

FrameStated Probe::center_about_planet() const { return tree().offset_from(subject_.about).added_to(tree().center()); }

Totals Probe::totals_about_planet() const { return tree().offset_from(subject_.about).added_to(tree().totals()); }

double Probe::length_scale(const Vector3d& position) const {
  return position.norm() + (&planet() == &environment() ? 0 : tree().origin().position.norm());
}

bool Probe::are_together(std::size_t body, std::size_t other) const {
  return world_.assembly().root(body) == world_.assembly().root(other) ||
         (world_.is_flying(body) && world_.is_flying(other));
}

FrameStated Probe::frame_beside(std::size_t body, std::size_t beside, const std::optional<Posed>& mounted) const {
  if (!are_together(body, beside)) return undefined_state();
  const Tree &tree = world_.tree(body, time_), &other = world_.tree(beside, time_);
  FrameStated frame = tree.local_frame(body, mounted ? tree.node_at(body, mounted->position) : no_index);
  const Origin origin = tree.origin_about(other.environment().center());
  frame.position += origin.position - other.origin().position;
  frame.velocity += origin.velocity - other.origin().velocity;
  return frame;
}

void require_needs(Needs needs, const std::string& place, Environment& environment) {
  if (needs == Needs::planet || needs == Needs::planet_frame || needs == Needs::sun)
    require_planet_for(place, environment);
  if (needs == Needs::planet_frame) environment.require_planet_frame();
  if (needs == Needs::sun) environment.require_sun();
  if (needs == Needs::magnetic_field) environment.require_magnetic_field(place);
  if (needs == Needs::air && !environment.has_air()) {
    throw Error::input("", place, "this needs an 'atmosphere' in the 'environment'");
  }
}

ResolvedQuantity resolve_quantity(const QuantityRequest& request, World& world, const std::string& place) {
  const Assembly& assembly = world.assembly();
  const std::size_t body = assembly.find(request.body, place, "/body");
  const Catalog::Found found = world.catalog().find(request.body, request.name, place + "/quantity");
  const QuantitySet& set = *found.set;
  require_needs(set.needs, place, world.environment());

  Subject subject{body};
  std::vector<std::size_t> bodies{body};
  const auto refuse_unless = [&](bool allowed, bool given, const char* key) {
    if (allowed || !given) return;
    throw Error::input("", fmt::format("{}/{}", place, key),
                       fmt::format("'{}' has no bearing on the quantity {}", key, in_quotes(request.name)));
  };
  const bool is_relative = set.needs == Needs::other_body;
  refuse_unless(is_relative, !request.to.empty(), "to");
  refuse_unless(is_relative, request.to_point.index() != 0, "to_point");
  refuse_unless(is_relative || set.of_point, request.point.index() != 0, "point");
  refuse_unless(set.has_center, request.about.has_value(), "about");
  if (request.about) world.environment().require_body(*request.about, place + "/about");
  if (is_relative) {
    if (request.to.empty()) subject = Subject::sampled(body, world.scenario().output, assembly);
    if (!request.to.empty()) subject.to = assembly.find(request.to, place, "/to");
    if (!subject.to)
      throw Error::input("", place, in_quotes(request.name) + " needs 'to', the body that it is relative to");
    subject.X_TG = assembly.spot_frame(*subject.to, request.to_point, place + "/to_point");
    bodies.push_back(*subject.to);
  }
  subject.X_SF = assembly.spot_frame(body, request.point, place + "/point");
  subject.across = request.across;
  subject.about = request.about;
  if (!set.also_reads.empty()) bodies.push_back(assembly.find(set.also_reads, place));
  return {found, subject, std::move(bodies)};
}

Signal signal_for(const QuantityRequest& request, World& world, const std::string& place) {
  auto [found, subject, bodies] = resolve_quantity(request, world, place);
  const QuantitySet& set = *found.set;
  Values room;
  room.reserve(names_in(set).size());
  auto read = [&world, &set, whose = subject, index = found.index, values = std::move(room)](double time) mutable {
    values.clear();
    set.read(Probe(world, whose, time), values);
    return values.reading(index);
  };
  Signal signal{std::move(read), std::move(bodies), found.name.unit, found.name.wraps, set.has_center && !request.about,
                set.is_held,     set.is_gentle};
  if (set.passing) {
    signal.passing = [&world, &set, whose = subject](double time) { return set.passing(Probe(world, whose, time)); };
  }
  return signal;
}

}  // namespace berth::detail
