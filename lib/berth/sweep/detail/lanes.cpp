#include <algorithm>
#include <span>

#include <berth/sweep/detail/lanes.hpp>
#include <berth/sweep/detail/pack.hpp>

namespace berth::detail {
namespace {

/// The legs in a register. They are alike, and there is at least one.
using LaneLegs = std::span<PlainLeg* const>;

/// Legs are alike if their models have the same terms.
int terms_of(const PlainLeg* leg) {
  return (leg->model.has_planet ? 1 : 0) + (leg->model.is_pushed ? 2 : 0) + (leg->model.has_point_mass_torque ? 4 : 0);
}

/// Calls `pair(packed, plain)` on each number of two matrices.
template <class Packed, class Plain, class Pair>
void pair_numbers(Packed& packed, Plain& plain, Pair pair) {
  for (Eigen::Index i = 0; i < plain.size(); ++i) pair(packed.data()[i], plain.data()[i]);
}

template <int Width>
struct PackedLegs {
  using Scalar = Pack<Width>;

  RigidModel<Scalar> model;
  FrameState<Scalar> center;
  RoundingCarry<Scalar> carry;
  Scalar h = 0.0, low_radius_squared = 0.0;

  /// Lanes that are left over repeat the first leg.
  explicit PackedLegs(LaneLegs legs) {
    Scalar w = 0.0;
    Vector3<Scalar> xyz;
    for (std::size_t lane = 0; lane < Width; ++lane) {
      const PlainLeg& leg = *legs[lane < legs.size() ? lane : 0];
      const auto load = [lane](Scalar& packed, double plain) { packed.lanes[lane] = plain; };
      pair_changing(leg, load);
      load(w, leg.center.attitude.w());
      pair_numbers(xyz, leg.center.attitude.xyz(), load);
      pair_numbers(model.inertia, leg.model.inertia, load);
      pair_numbers(model.inverse, leg.model.inverse, load);
      pair_numbers(model.uniform_gravity, leg.model.uniform_gravity, load);
      pair_numbers(model.specific_force, leg.model.specific_force, load);
      pair_numbers(model.torque, leg.model.torque, load);
      load(model.mu, leg.model.mu);
      load(h, leg.leg.h);
      load(low_radius_squared, leg.low_radius_squared);
    }
    center.attitude = Rotation<Scalar>::from_unit_quaternion(w, xyz);
    model.has_planet = legs[0]->model.has_planet;
    model.is_pushed = legs[0]->model.is_pushed;
    model.has_point_mass_torque = legs[0]->model.has_point_mass_torque;
  }

  void unpack(LaneLegs legs, std::int64_t taken) {
    for (std::size_t lane = 0; lane < legs.size(); ++lane) {
      const auto store = [lane](const Scalar& packed, double& plain) { plain = packed.lanes[lane]; };
      pair_changing(*legs[lane], store);
      Vector3d xyz;
      pair_numbers(center.attitude.xyz(), xyz, store);
      legs[lane]->center.attitude = Rotationd::from_unit_quaternion(center.attitude.w().lanes[lane], xyz);
      legs[lane]->taken += taken;
    }
  }

  /// All that a step changes but the attitude.
  template <class Plain, class Pair>
  void pair_changing(Plain& leg, Pair pair) {
    pair_numbers(center.position, leg.center.position, pair);
    pair_numbers(center.velocity, leg.center.velocity, pair);
    pair_numbers(center.rate, leg.center.rate, pair);
    pair_numbers(carry.position, leg.carry.position, pair);
    pair_numbers(carry.velocity, leg.carry.velocity, pair);
    pair_numbers(carry.rate, leg.carry.rate, pair);
  }
};

/// Where the acceleration does not depend on the attitude, RK4 need not work out its stages' attitudes.
enum class LaneRule : std::uint8_t { rk4, oriented_rk4, midpoint };

/// Takes at least one step and at most `count`, and says how many. It stops once any lane is low.
template <LaneRule Rule, int Width>
inline std::int64_t step_packed(PackedLegs<Width>& legs, std::int64_t count) {
  using Scalar = Pack<Width>;
  FrameState<Scalar> center = legs.center;
  RoundingCarry<Scalar> carry = legs.carry;
  std::int64_t taken = 0;
  const auto accelerate = [&](const Scalar& /*dt*/, const FrameState<Scalar>& state) {
    return legs.model.template accelerate<Rule != LaneRule::rk4>(state);
  };
  do {
    if constexpr (Rule == LaneRule::midpoint) {
      midpoint_step(center, carry, legs.h, accelerate);
    } else {
      rk4_step(center, carry, legs.h, accelerate);
    }
  } while (++taken < count && lanes_under(dot(center.position, center.position), legs.low_radius_squared) == 0);
  legs.center = center;
  legs.carry = carry;
  return taken;
}

template <LaneRule Rule>
[[gnu::flatten]] std::int64_t step_lanes(PackedLegs<2>& legs, std::int64_t count) {
  return step_packed<Rule>(legs, count);
}

#if defined(__x86_64__)
template <LaneRule Rule>
[[gnu::flatten, gnu::target("avx2")]] std::int64_t step_lanes(PackedLegs<4>& legs, std::int64_t count) {
  return step_packed<Rule>(legs, count);
}

template <LaneRule Rule>
[[gnu::flatten, gnu::target("avx512f")]] std::int64_t step_lanes(PackedLegs<8>& legs, std::int64_t count) {
  return step_packed<Rule>(legs, count);
}
#endif

template <int Width>
void take_steps(LaneLegs legs, std::int64_t count, IntegratorSpec::Method method) {
  PackedLegs<Width> packed(legs);
  packed.unpack(legs, method == IntegratorSpec::Method::midpoint ? step_lanes<LaneRule::midpoint>(packed, count)
                      : packed.model.is_oriented()               ? step_lanes<LaneRule::oriented_rk4>(packed, count)
                                                                 : step_lanes<LaneRule::rk4>(packed, count));
}

void take_steps(LaneLegs legs, std::int64_t count, IntegratorSpec::Method method, [[maybe_unused]] VectorUnit unit) {
#if defined(__x86_64__)
  if (unit == VectorUnit::avx512) return take_steps<8>(legs, count, method);
  if (unit == VectorUnit::avx2) return take_steps<4>(legs, count, method);
#endif
  take_steps<2>(legs, count, method);
}

std::int64_t steps_left(const PlainLeg* leg) {
  const bool is_low = dot(leg->center.position, leg->center.position) < leg->low_radius_squared;
  return is_low ? 0 : leg->leg.count - leg->taken;
}

}  // namespace

void take_legs_in_lanes(std::vector<PlainLeg*> legs, IntegratorSpec::Method method, VectorUnit unit,
                        const std::atomic<bool>& cancelled) {
  constexpr std::int64_t steps_between_pauses = 1 << 16;  // About a hundredth of a second.
  // Those with the most steps to go share a register, and as each ends the next in line takes its lane.
  std::sort(legs.begin(), legs.end(), [](const PlainLeg* a, const PlainLeg* b) {
    return std::pair(terms_of(a), steps_left(a)) > std::pair(terms_of(b), steps_left(b));
  });
  std::vector<PlainLeg*> aboard;
  for (auto next = legs.begin(); !cancelled.load(std::memory_order_relaxed);) {
    std::erase_if(aboard, [](const PlainLeg* leg) { return steps_left(leg) == 0; });
    while (next != legs.end() && aboard.size() < static_cast<std::size_t>(unit) &&
           (aboard.empty() || terms_of(*next) == terms_of(aboard[0]))) {
      aboard.push_back(*next++);
    }
    if (aboard.size() < 2) {
      if (next == legs.end()) return;
      aboard.clear();
      continue;
    }
    std::int64_t count = steps_between_pauses;
    for (const PlainLeg* leg : aboard) count = std::min(count, steps_left(leg));
    if (count > 0) take_steps(aboard, count, method, unit);
  }
}

}  // namespace berth::detail
