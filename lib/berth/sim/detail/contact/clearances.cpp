#include <algorithm>

#include <berth/sim/detail/contact/clearances.hpp>
#include <berth/sim/detail/contact/island_contacts.hpp>
#include <berth/sim/detail/quantities/probe.hpp>

namespace berth::detail {
namespace {

struct MeasuredClearance {
  ClearanceReport nearest;  ///< Its distance is NaN if the two sides are welded together.
  double scale = 0;
};

/// Visits the sets of colliders of a body, or of its tree, with their frames beside the probe's body.
template <class Visit>
void each_set(const Probe& probe, std::size_t side, bool of_trees, const Visit& visit) {
  const Assembly& assembly = probe.world().assembly();
  const ContactScene& scene = probe.shared<Contacts>().get()->scene;
  const auto visit_body = [&](std::size_t one) {
    for (const MountedColliders& set : scene.colliders(one))
      visit(one, set, probe.frame_beside(one, probe.body(), set.mount));
  };
  if (!of_trees) return visit_body(side);
  for (const std::size_t one : scene.bodies()) {
    if (assembly.root(one) == assembly.root(side)) visit_body(one);
  }
}

Passing measure_passing(const Probe& probe, std::size_t to, bool of_trees) {
  constexpr double finest_share = 0.05;
  if (!probe.are_together(probe.body(), to)) return {};
  Passing found{0, never};
  each_set(probe, probe.body(), of_trees, [&](std::size_t, const MountedColliders& mine, const FrameStated& frame) {
    const FrameStated one = frame.at(mine.center());
    each_set(probe, to, of_trees, [&](std::size_t, const MountedColliders& theirs, const FrameStated& their_frame) {
      // Either bounds it: the first is close for those that turn together, and the second for those far apart.
      const FrameStated other = their_frame.at(theirs.center()), seen = other.relative_to(one);
      const double from_one = seen.velocity.norm() + seen.rate.norm() * theirs.radius;
      const double from_space =
          (other.velocity - one.velocity).norm() + one.rate.norm() * mine.radius + other.rate.norm() * theirs.radius;
      found = {std::max(found.speed, std::min(from_one, from_space)),
               std::min({found.grain, finest_share * mine.radius, finest_share * theirs.radius})};
    });
  });
  return found;
}

/// Of the probe's body and `to`. What is plainly more than twice `of_concern` is given only as a lower bound.
MeasuredClearance measure_clearance(const Probe& probe, std::size_t to, bool of_trees, double of_concern) {
  World& world = probe.world();
  const Assembly& assembly = world.assembly();
  const std::size_t body = probe.body();
  const auto link_of = [&](std::size_t one) { return probe.tree().site(one).link; };
  const auto is_rigid = [&](std::size_t one) { return assembly.nodes(one).empty(); };
  const bool are_one = assembly.root(body) == assembly.root(to) &&
                       (of_trees || (link_of(body) == link_of(to) && is_rigid(body) && is_rigid(to)));
  if (are_one || !probe.are_together(body, to)) return {{NAN}};

  MeasuredClearance found{{never, probe.time()}};
  each_set(probe, body, of_trees, [&](std::size_t one, const MountedColliders& mine, const FrameStated& frame) {
    const Placement at = Placement::of(frame.pose());
    each_set(probe, to, of_trees,
             [&](std::size_t other, const MountedColliders& theirs, const FrameStated& their_frame) {
               const Placement other_at = Placement::of(their_frame.pose());
               const double size = mine.radius + theirs.radius;
               const double range = (at * mine.center() - other_at * theirs.center()).norm();
               if (!(range - size < found.nearest.distance)) return;
               const Clearance least = range - size > 2 * std::max(of_concern, 0.0) + size
                                           ? Clearance{{range - size}}
                                           : clearance_between(mine, at, theirs, other_at, found.nearest.distance);
               if (!(least.gap.distance < found.nearest.distance)) return;
               // A gap between curved shapes is found only to about this share of their size.
               constexpr double solved_to = 1e-11;
               found = {{least.gap.distance, probe.time(), one, mine.first + least.collider, other,
                         theirs.first + least.other_collider},
                        range + size * solved_to / reading_noise};
             });
  });
  if (found.nearest.distance == never) return {{NAN}};
  if (&world.island(body) != &world.island(to)) found.scale += probe.tree().origin().position.norm();
  return found;
}

}  // namespace

void Clearances::declare(const Scenario& scenario, Catalog& catalog) {
  for (const ClearanceSpec& spec : scenario.contact.clearances) {
    const auto read_clearance = [&spec](const Probe& probe, Values& values) {
      const std::size_t to = probe.world().assembly().find(spec.to, "");
      const MeasuredClearance found = measure_clearance(probe, to, spec.of_trees, never);
      values.add(found.nearest.distance, found.scale);
    };
    const auto passing = [&spec](const Probe& probe) {
      return measure_passing(probe, probe.world().assembly().find(spec.to, ""), spec.of_trees);
    };
    catalog.add(spec.body, {.prefix = spec.name + "_",
                            .list = "clearance:m",
                            .read = read_clearance,
                            .also_reads = spec.to,
                            .is_gentle = true,
                            .passing = passing});
  }
}

Clearances::Clearances(World& world) : world_(world) {
  for (const ClearanceSpec& spec : world.scenario().contact.clearances) {
    Followed& followed = followed_.emplace_back(
        Followed{0, world.assembly().find(spec.body, ""), world.assembly().find(spec.to, ""), spec.of_trees});
    constexpr std::size_t room = 256;
    followed.recent.reserve(room);
    Signal signal{[this, &followed](double time) { return read(followed, time); }, {followed.body, followed.to}, "m"};
    signal.is_gentle = true;
    signal.passing = [&world, &followed](double time) {
      const Subject subject{followed.body};
      return measure_passing({world, subject, time}, followed.to, followed.of_trees);
    };
    followed.watch = world.add_watch({std::move(signal), {}, Watch::Seeks::least});
    world.open_watch(followed.watch);
  }
}

Reading Clearances::read(Followed& followed, double time) {
  const Watch& watch = world_.watch(followed.watch);
  if (std::exchange(followed.since, watch.since()) != watch.since()) followed.recent.assign(1, least_of(followed));
  const double least = watch.extremes().least.value_or(Point{.value = never}).value;
  const Subject subject{followed.body};
  const MeasuredClearance found = measure_clearance({world_, subject, time}, followed.to, followed.of_trees, least);
  if (found.nearest.distance < least) followed.recent.push_back(found.nearest);
  return {found.nearest.distance, reading_noise * found.scale};
}

ClearanceReport Clearances::least_of(const Followed& followed) const {
  const std::optional<Point>& least = world_.watch(followed.watch).extremes().least;
  const auto found = std::find_if(followed.recent.begin(), followed.recent.end(), [&](const ClearanceReport& report) {
    return least && report.time == least->time && report.distance == least->value;
  });
  return found == followed.recent.end() ? ClearanceReport{} : *found;
}

std::vector<ClearanceReport> Clearances::reports() const {
  std::vector<ClearanceReport> reports;
  reports.reserve(followed_.size());
  for (const Followed& followed : followed_) reports.push_back(least_of(followed));
  return reports;
}

void Clearances::finish() {
  for (const Followed& followed : followed_) world_.close_watch(followed.watch);
}

void Clearances::fields(Fields& field) {
  if (followed_.empty()) return;
  const std::vector<BodySpec>& bodies = world_.scenario().bodies;
  const auto exists = [&](std::size_t body, std::size_t collider) {
    return body < bodies.size() && collider < bodies[body].colliders.size();
  };
  field.each("clearances", followed_, [&](Archive& archive, Followed& followed) {
    constexpr std::size_t most_readings = 1'000'000;
    std::size_t count = followed.recent.size();
    archive(followed.since, count);
    Archive::require(count <= most_readings);
    followed.recent.resize(count);
    for (ClearanceReport& one : followed.recent) {
      archive(one.distance, one.time, one.body, one.collider, one.to, one.to_collider);
      Archive::require(one.distance == never || (exists(one.body, one.collider) && exists(one.to, one.to_collider)));
    }
  });
}

}  // namespace berth::detail
