#include <algorithm>

#include <fmt/core.h>

#include <berth/mechanism/detail/spec_checks.hpp>
#include <berth/sim/detail/fittings.hpp>
#include <berth/support/detail/limits.hpp>
#include <berth/support/detail/words.hpp>
#include <berth/support/error.hpp>

namespace berth {

// These are found by argument-dependent lookup, so they stand in the namespace of their types.
static void archive_members(detail::Archive& archive, Waypoint& point) {
  archive(point.time, point.position, point.rate);
}
static void archive_members(detail::Archive& archive, Burn& burn) { archive(burn.start, burn.stop, burn.throttle); }
static void archive_members(detail::Archive& archive, AttitudeHoldSpec& hold) {
  archive(hold.frame, hold.attitude, hold.actuator, hold.frequency, hold.damping_ratio, hold.max_torque, hold.start,
          hold.stop);
}

namespace detail {
namespace {

constexpr std::string_view equipment_kinds[] = {"tank", "thruster", "wheel"};

std::string_view word_for(Outfit::Kind kind) { return equipment_kinds[static_cast<std::size_t>(kind)]; }

/// A name becomes part of a column's heading.
bool is_fit_for_heading(std::string_view name) {
  return !name.empty() && name.size() <= limits::name_bytes && is_printable(name) &&
         name.find_first_of(",\"") == std::string_view::npos;
}

}  // namespace

void archive_joint(Archive& archive, JointSpec& joint) {
  archive(joint.position, joint.rate, joint.effort, joint.latch, joint.motion);
}

void archive_equipment(Archive& archive, Equipment& equipment) {
  for (TankSpec& tank : equipment.tanks) archive(tank.propellant);
  for (ThrusterSpec& thruster : equipment.thrusters) archive(thruster.burns);
  for (WheelSpec& wheel : equipment.wheels) archive(wheel.speed, wheel.torque);
  archive(equipment.hold);
}

void Mount::archive(Archive& archive) {
  archive(via, X_PZ, X_VJ, begun, joint.type, joint.axis, joint.stiffness, joint.damping, joint.rest, joint.lower,
          joint.upper, joint.restitution, joint.locked);
  archive_joint(archive, joint);
  Archive::require(joint.type <= JointType::free && !(begun && joint.motion && joint.motion->empty()));
}

void Outfit::add(std::size_t body, const BodySpec& spec, const std::string& place) {
  check_equipment(spec.equipment, place);
  const auto add_names = [&](Kind kind, const auto& pieces) {
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      const std::string& name = pieces[i].name;
      const auto refuse = [&](const std::string& rule) {
        throw Error::input("", fmt::format("{}/{}s/{}/name", place, word_for(kind), i), in_quotes(name) + " " + rule);
      };
      if (!is_fit_for_heading(name)) {
        refuse(fmt::format("must have 1 to {} bytes, and no comma, double quote or control character",
                           limits::name_bytes));
      }
      const auto [first, is_new] = names_.emplace(name, std::pair(kind, Slot{body, i}));
      if (!is_new)
        refuse(fmt::format("is already the name of a {}; each tank, thruster and wheel needs its own",
                           word_for(first->second.first)));
    }
  };
  add_names(Kind::tank, spec.equipment.tanks);
  add_names(Kind::thruster, spec.equipment.thrusters);
  add_names(Kind::wheel, spec.equipment.wheels);
  Equipment& equipment = give(body, spec.properties).equipment = spec.equipment;
  for (TankSpec& tank : equipment.tanks) tank.capacity = tank.capacity.value_or(tank.propellant);
}

Outfit::Carried& Outfit::give(std::size_t body, const MassPropertiesd& dry) {
  return carried_.try_emplace(body, Carried{dry}).first->second;
}

const Outfit::Carried* Outfit::of(std::size_t body) const {
  const auto found = carried_.find(body);
  return found == carried_.end() ? nullptr : &found->second;
}

Outfit::Carried* Outfit::of(std::size_t body) {
  const auto found = carried_.find(body);
  return found == carried_.end() ? nullptr : &found->second;
}

Outfit::Slot Outfit::find(Kind kind, std::string_view name, const std::string& place) const {
  const auto found = names_.find(name);
  if (found != names_.end() && found->second.first == kind) return found->second.second;
  std::vector<std::string_view> known;
  for (const auto& entry : names_) {
    if (entry.second.first == kind) known.push_back(entry.first);
  }
  throw Error::input("", place,
                     fmt::format("there is no {} named {}{}", word_for(kind), in_quotes(name),
                                 known.empty() ? "; no body has any" : suggestion(name, known)));
}

void Outfit::archive(Archive& archive, std::size_t bodies) {
  // A body that the scenario gave nothing may since have been given a hold.
  std::vector<std::size_t> carriers;
  for (const auto& entry : carried_) carriers.push_back(entry.first);
  archive(carriers);
  for (auto& entry : carried_) {
    if (archive.reading()) entry.second.equipment.hold.reset();
  }
  for (const std::size_t body : carriers) {
    Archive::require(body < bodies);
    Carried& carried = give(body, {});
    archive(carried.dry);
    archive_equipment(archive, carried.equipment);
  }
  std::erase_if(carried_, [](const auto& entry) { return entry.second.equipment.empty(); });
}

TreeIndex::TreeIndex(std::vector<std::size_t> bodies) : bodies_(std::move(bodies)) {
  sorted_.reserve(bodies_.size());
  for (const std::size_t body : bodies_) sorted_.emplace_back(body, sorted_.size());
  std::sort(sorted_.begin(), sorted_.end());
}

std::optional<std::size_t> TreeIndex::find(std::size_t body) const {
  const auto found = std::lower_bound(sorted_.begin(), sorted_.end(), std::pair(body, std::size_t{0}));
  return found != sorted_.end() && found->first == body ? std::optional(found->second) : std::nullopt;
}

}  // namespace detail
}  // namespace berth
