#include <map>
#include <set>

#include <fmt/core.h>

#include <berth/io/parts/detail/urdf.hpp>
#include <berth/io/scenario/detail/mechanism_sections.hpp>
#include <berth/support/detail/words.hpp>

namespace berth::detail {
namespace {

using LinksByJoint = std::map<std::string_view, const RobotLink*>;

double mimicked_position(const RobotLink& follower, const LinksByJoint& by_joint, const std::string& file) {
  constexpr int longest_chain = 64;
  double multiplier = 1, offset = 0;
  const RobotLink* link = &follower;
  for (int steps = 0; link->mimic; ++steps) {
    const auto leader = by_joint.find(link->mimic->joint);
    if (leader == by_joint.end() || steps == longest_chain) {
      throw Error::input(
          file, follower.body.place,
          fmt::format("joint {} mimics {}, which {}", in_quotes(link->joint), in_quotes(link->mimic->joint),
                      leader == by_joint.end() ? "does not exist" : "mimics it in turn"));
    }
    offset += multiplier * link->mimic->offset;
    multiplier *= link->mimic->multiplier;
    link = leader->second;
  }
  return multiplier * link->body.attach->joint.position[0] + offset;
}

}  // namespace

void free_joints(Robot& robot, const std::string& file) {
  std::set<std::string_view> leaders;
  for (const RobotLink& link : robot.links) {
    if (link.mimic) leaders.insert(link.mimic->joint);
  }
  for (RobotLink& link : robot.links) {
    if (!link.body.attach || link.body.attach->joint.type == JointType::fixed) continue;
    const auto warn = [&](const std::string& reason) {
      robot.warnings.push_back({file, link.body.place, "joint " + in_quotes(link.joint) + reason});
    };
    const bool coupled = link.mimic || leaders.contains(link.joint);
    link.body.attach->joint.locked = coupled;
    if (link.mimic)
      warn(" mimics " + in_quotes(link.mimic->joint) + ", which it cannot do in flight, so both start locked");
    if (link.has_friction && !coupled) warn(" has dry friction, which is left out");
  }
}

void set_joint(const std::string& name, const JsonNode& node, Robot& robot) {
  std::vector<std::string_view> movable;
  for (RobotLink& link : robot.links) {
    if (!link.body.attach || link.body.attach->joint.type == JointType::fixed) continue;
    movable.push_back(link.joint);
    if (link.joint != name) continue;
    node.allow({"position", "rate", "stiffness", "damping", "rest", "effort", "limits", "restitution", "latch",
                "locked", "motion"});
    JointSpec& joint = link.body.attach->joint;
    if (link.mimic) node.fail("this joint mimics " + in_quotes(link.mimic->joint) + ", so set that one");
    read_joint_values(node, joint);
    if (joint.position[0] < joint.lower || joint.position[0] > joint.upper) {
      node.at("position")
          .refuse(fmt::format("must be within the joint's limits, from {:g} to {:g} {}", joint.lower, joint.upper,
                              joint.type == JointType::hinge ? "rad" : "m"));
    }
    return;
  }
  node.fail("the file has no moving joint " + in_quotes(name) + suggestion(name, movable));
}

void settle_joints(Robot& robot, const std::string& file) {
  LinksByJoint by_joint;
  for (const RobotLink& link : robot.links) {
    if (link.body.attach) by_joint.emplace(link.joint, &link);
  }
  for (RobotLink& link : robot.links) {
    if (!link.body.attach) continue;
    JointSpec& joint = link.body.attach->joint;
    if (link.mimic) joint.position[0] = mimicked_position(link, by_joint, file);
    if (joint.position[0] >= joint.lower && joint.position[0] <= joint.upper) continue;
    robot.warnings.push_back({file, link.body.place,
                              fmt::format("joint {} is at {:g}, outside its limits of {:g} to {:g}; give it a position",
                                          in_quotes(link.joint), joint.position[0], joint.lower, joint.upper)});
    joint.lower = JointSpec().lower;
    joint.upper = JointSpec().upper;
  }
}

}  // namespace berth::detail
