#include <numbers>

#include <berth/io/logs/detail/ccsds_attitude.hpp>
#include <berth/support/detail/words.hpp>

namespace berth::detail {
namespace {

Vector3d radians_of(std::span<const double> degrees) { return Vector3d(degrees.data()) * (std::numbers::pi / 180); }

/// Version 1 writes "312" for what version 2 writes "ZXY".
EulerSequence aem_sequence(const CcsdsKeywords& metadata) {
  std::string name = lower_case(metadata.text("EULER_ROT_SEQ"));
  for (char& c : name) c = c >= '1' && c <= '3' ? static_cast<char>(c - '1' + 'x') : c;
  const std::optional<EulerSequence> sequence = euler_sequence(name);
  if (!sequence) metadata.refuse("EULER_ROT_SEQ", "must be three axes, such as 312 or ZXY, with no two alike in a row");
  return *sequence;
}

}  // namespace

AemRows::AemRows(const CcsdsKeywords& metadata, bool version_1)
    : body_is_a_(metadata.name("REF_FRAME_A").starts_with("SC_BODY")) {
  if (!body_is_a_ && !metadata.name("REF_FRAME_B").starts_with("SC_BODY")) {
    metadata.refuse("REF_FRAME_A", "and REF_FRAME_B = " + printable(metadata.text("REF_FRAME_B")) +
                                       " do not give the vehicle's attitude; one of the two must be an SC_BODY frame");
  }
  // Version 2 dropped both keywords: it always goes from A to B, with the scalar last.
  const auto stated = [&](std::string_view key) { return version_1 || metadata.has(key); };
  const bool b_to_a = stated("ATTITUDE_DIR") && metadata.choice("ATTITUDE_DIR", {"A2B", "B2A"}) == 1;
  from_body_ = body_is_a_ != b_to_a;

  const std::size_t type = metadata.choice(
      "ATTITUDE_TYPE", {"QUATERNION", "QUATERNION/DERIVATIVE", "QUATERNION/ANGVEL", "QUATERNION/RATE", "EULER_ANGLE",
                        "EULER_ANGLE/DERIVATIVE", "EULER_ANGLE/ANGVEL", "EULER_ANGLE/RATE"});
  euler_ = type >= 4;
  rates_ = static_cast<Rates>(type % 4);
  if (euler_) sequence_ = aem_sequence(metadata);
  scalar_first_ = !euler_ && stated("QUATERNION_TYPE") && metadata.choice("QUATERNION_TYPE", {"FIRST", "LAST"}) == 0;
  if (rates_ == Rates::angular_velocity) {
    if (b_to_a) metadata.refuse("ATTITUDE_DIR", "cannot go with ANGVEL, which is always that of B seen from A");
    const std::string a = metadata.name("REF_FRAME_A"), b = metadata.name("REF_FRAME_B");
    rate_in_a_ = metadata.choice("ANGVEL_FRAME", {a, b, "REF_FRAME_A", "REF_FRAME_B"}) % 2 == 0;
  }
}

std::size_t AemRows::size() const {
  const std::size_t attitude = euler_ ? 3 : 4;
  return attitude + (rates_ == Rates::none ? 0 : rates_ == Rates::derivative ? attitude : 3);
}

Eigen::Quaterniond AemRows::quaternion(std::span<const double> numbers) const {
  return scalar_first_ ? Eigen::Quaterniond(numbers[0], numbers[1], numbers[2], numbers[3])
                       : Eigen::Quaterniond(numbers[3], numbers[0], numbers[1], numbers[2]);
}

/// Of the frame that the rotation ends at, in its own axes.
Vector3d AemRows::rate(std::span<const double> numbers, const Rotationd& turned) const {
  if (rates_ == Rates::angular_velocity) {
    const Vector3d given = radians_of(numbers.last(3));
    return rate_in_a_ ? turned.inverse() * given : given;
  }
  if (!euler_) return 2 * (quaternion(numbers).inverse() * quaternion(numbers.last(4))).vec();
  const Vector3d angles = radians_of(numbers), angle_rates = radians_of(numbers.last(3));
  Vector3d sum = Vector3d::Zero();
  for (int turn = 0; turn < 3; ++turn) {
    const Vector3d axis = Vector3d::Unit(euler_axis(sequence_, turn));
    sum = Rotationd::exp(-angles[turn] * axis) * sum + angle_rates[turn] * axis;
  }
  return sum;
}

Result<FrameStated> AemRows::state(std::span<const double> numbers) const {
  // The standard's quaternion from A to B is, number for number, berth's orientation of B in A.
  FrameStated turned;
  if (euler_) {
    turned.attitude = from_euler(sequence_, radians_of(numbers));
  } else {
    const Eigen::Quaterniond q = quaternion(numbers);
    const Result<Rotationd> rotation = Rotationd::from_quaternion(q.w(), q.x(), q.y(), q.z());
    if (!rotation) return rotation.status();
    turned.attitude = *rotation;
  }
  if (has_rate()) turned.rate = rate(numbers, turned.attitude);
  return from_body_ ? FrameStated{}.relative_to(turned) : turned;
}

}  // namespace berth::detail
