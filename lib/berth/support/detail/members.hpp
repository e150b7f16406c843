// Goes through the numbers of a value, so that it can be moved into and out of a lane of the same value in vectors.
//
// A struct takes part by listing what its equations read, as `auto members() { return std::tie(...); }`.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

#include <berth/core/frame_state.hpp>
#include <berth/core/mass_properties.hpp>

namespace berth::detail {

template <class Scalar>
inline constexpr std::size_t lane_count = sizeof(Scalar) / sizeof(double);  // NOLINT(bugprone-sizeof-expression)
template <class Scalar>
inline constexpr bool is_one_lane = lane_count<Scalar> == 1;

/// A part that may be missing. A lone run points to the live one, and the lanes have a copy.
template <class Scalar, class Part>
using Held = std::conditional_t<is_one_lane<Scalar>, const Part*, std::optional<Part>>;

/// Something that stays with each run, and that lane_by_lane() calls on. It is null in a lane that is idle.
template <class Scalar, class Object>
struct OfEachRun {
  std::array<Object*, lane_count<Scalar>> in_lane{};
};

template <class Value>
auto members_of(Value& value) -> decltype(value.members()) {
  return value.members();
}
template <class Scalar>
auto members_of(Rotation<Scalar>& rotation) {
  return std::tie(const_cast<Scalar&>(rotation.w()), const_cast<Vector3<Scalar>&>(rotation.xyz()));
}
template <class Scalar>
auto members_of(Pose<Scalar>& pose) {
  return std::tie(pose.position, pose.orientation);
}
template <class Scalar>
auto members_of(Wrench<Scalar>& wrench) {
  return std::tie(wrench.force, wrench.torque);
}
template <class Scalar>
auto members_of(MassProperties<Scalar>& properties) {
  return std::tie(properties.mass, properties.center, properties.inertia);
}

template <class Value>
concept IsNumber = std::is_same_v<Value, double> || requires {
  typename Value::batch_bool_type;
};
template <class Value>
concept IsSetting = std::is_integral_v<Value> || std::is_enum_v<Value>;

/// Calls `visit` on each number, each setting and each OfEachRun, always in the same order. The size of a list is a
/// setting, and so is whether a part is there. If it `Fills`, the value takes whatever shape `visit` gives those.
template <bool Fills, class Value, class Visit>
void each_member(const Value& given, Visit& visit) {
  auto& value = const_cast<Value&>(given);
  if constexpr (IsNumber<Value> || IsSetting<Value> || requires { value.in_lane; }) {
    visit(value);
  } else if constexpr (requires { value.data(); }) {
    auto size = static_cast<std::size_t>(value.size());
    if constexpr (requires { value.capacity(); }) {
      visit(size);
      if constexpr (Fills) value.resize(size);
    }
    for (std::size_t i = 0; i < size; ++i) each_member<Fills>(value.data()[i], visit);
  } else if constexpr (requires { *value; }) {
    bool is_there = static_cast<bool>(value);
    visit(is_there);
    if constexpr (Fills) {
      if (!is_there) value.reset();
      if (is_there && !value) value.emplace();
    }
    if (is_there) each_member<Fills>(*value, visit);
  } else {
    std::apply([&](const auto&... members) { (each_member<Fills>(members, visit), ...); }, members_of(value));
  }
}

/// Calls `visit(many, one)` on each number of a value in vectors, with that of a like value in doubles.
template <class Many, class One, class Visit>
inline void each_pair(const Many& given_many, const One& given_one, const Visit& visit) {
  auto& many = const_cast<Many&>(given_many);
  auto& one = const_cast<One&>(given_one);
  if constexpr (std::is_same_v<One, double>) {
    visit(many, one);
  } else if constexpr (requires { one.data(); }) {
    const auto size = static_cast<std::size_t>(one.size());
    for (std::size_t i = 0; i < size; ++i) each_pair(many.data()[i], one.data()[i], visit);
  } else {
    const auto of_many = members_of(many);
    const auto of_one = members_of(one);
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      (each_pair(std::get<I>(of_many), std::get<I>(of_one), visit), ...);
    }
    (std::make_index_sequence<std::tuple_size_v<decltype(of_one)>>());
  }
}

}  // namespace berth::detail
