// For code that is written once: for a double, and for a vector that has a run of a sweep in each lane.
//
// Such code gives a run the same bits either way if it keeps to three rules. It sums term by term, as algebra.hpp
// does, and never by Eigen's products or reductions. It branches on a number only through choose(), or to skip work
// that would change no lane. And it calls the C library only through lane_by_lane().
#pragma once

#include <cstring>
#include <functional>

#include <berth/core/detail/symmetric.hpp>
#include <berth/support/detail/members.hpp>

namespace berth::detail {

/// What a comparison gives.
template <class Scalar>
using Mask = decltype(std::declval<Scalar>() < std::declval<Scalar>());

template <class Flags>
[[nodiscard]] inline bool in_any_lane(const Flags& flags) {
  if constexpr (std::is_same_v<Flags, bool>) {
    return flags;
  } else {
    return any(flags);
  }
}

template <class Flags>
[[nodiscard]] inline bool in_every_lane(const Flags& flags) {
  return !in_any_lane(!flags);
}

/// Of numbers, or of Eigen's vectors of them.
template <class Flags, class Value>
[[nodiscard]] inline Value choose(const Flags& flags, const Value& if_so, const std::type_identity_t<Value>& if_not) {
  if constexpr (std::is_same_v<Flags, bool>) {
    return flags ? if_so : if_not;
  } else if constexpr (IsNumber<Value>) {
    return select(flags, if_so, if_not);
  } else {
    Value chosen;
    BERTH_DETAIL_UNROLL
    for (Eigen::Index i = 0; i < Value::SizeAtCompileTime; ++i) chosen(i) = select(flags, if_so(i), if_not(i));
    return chosen;
  }
}

/// Sets a vector to an expression, in the lanes that are flagged. It makes no copy of either.
template <class Flags, class Vector, class Expression>
inline void assign_where(const Flags& flags, Vector& vector, const Expression& value) {
  if constexpr (std::is_same_v<Flags, bool>) {
    if (flags) vector = value;
  } else {
#pragma GCC unroll 16
    for (Eigen::Index i = 0; i < Vector::SizeAtCompileTime; ++i) vector(i) = select(flags, value(i), vector(i));
  }
}

/// These two treat NaN as std::max and std::min do.
template <class Scalar>
[[nodiscard]] inline Scalar larger_of(const Scalar& a, const std::type_identity_t<Scalar>& b) {
  return choose(a < b, b, a);
}
template <class Scalar>
[[nodiscard]] inline Scalar smaller_of(const Scalar& a, const std::type_identity_t<Scalar>& b) {
  return choose(b < a, b, a);
}

template <class Scalar>
[[nodiscard]] inline Scalar length_of(const Vector3<Scalar>& vector) {
  using std::sqrt;
  return sqrt(dot(vector, vector));
}

template <class Many, class One>
inline void read_lane(const Many& many, std::size_t lane, One& one) {
  each_pair(many, one, [lane](const auto& numbers, double& number) {
    std::memcpy(&number, reinterpret_cast<const char*>(&numbers) + lane * sizeof number, sizeof number);
  });
}

template <class Many, class One>
inline void write_lane(Many& many, std::size_t lane, const One& one) {
  each_pair(many, one, [lane](auto& numbers, const double& number) {
    std::memcpy(reinterpret_cast<char*>(&numbers) + lane * sizeof number, &number, sizeof number);
  });
}

/// A type with another scalar in place of its own.
template <class Value, class Scalar>
struct WithScalar {
  using Type = Scalar;
};
template <class Old, int Rows, int Columns, class Scalar>
struct WithScalar<Eigen::Matrix<Old, Rows, Columns>, Scalar> {
  using Type = Eigen::Matrix<Scalar, Rows, Columns>;
};
template <class Old, std::size_t Size, class Scalar>
struct WithScalar<std::array<Old, Size>, Scalar> {
  using Type = std::array<Scalar, Size>;
};
template <template <class> class Struct, IsNumber Old, class Scalar>
requires(!IsNumber<Struct<Old>>) struct WithScalar<Struct<Old>, Scalar> {
  using Type = Struct<Scalar>;
};

/// What one run sees of an argument.
template <class Scalar, class Argument>
[[nodiscard]] inline decltype(auto) as_in_lane(const Argument& argument, std::size_t lane) {
  if constexpr (requires { argument.in_lane; }) {
    return *argument.in_lane[lane];
  } else if constexpr (is_one_lane<Scalar>) {
    return argument;
  } else {
    typename WithScalar<Argument, double>::Type one;
    read_lane(argument, lane, one);
    return one;
  }
}

template <class Argument>
[[nodiscard]] inline bool is_idle_in_lane(const Argument& argument, std::size_t lane) {
  if constexpr (requires { argument.in_lane; }) return argument.in_lane[lane] == nullptr;
  return false;
}

/// Calls a function of doubles for each run in turn. An idle lane gets zeros. The function must be defined out of line,
/// so that a lone run and the lanes run the very same code.
template <class Scalar, class Function, class... Arguments>
inline decltype(auto) lane_by_lane(const Function& function, const Arguments&... arguments) {
  const auto call = [&](std::size_t lane) -> decltype(auto) {
    return std::invoke(function, as_in_lane<Scalar>(arguments, lane)...);
  };
  using One = std::remove_cvref_t<decltype(call(0))>;
  if constexpr (is_one_lane<Scalar>) {
    return call(0);
  } else if constexpr (std::is_void_v<One>) {
    for (std::size_t lane = 0; lane < lane_count<Scalar>; ++lane) {
      if (!(is_idle_in_lane(arguments, lane) || ...)) call(lane);
    }
  } else {
    typename WithScalar<One, Scalar>::Type many;
    const auto clear = [](Scalar& number) { number = 0.0; };
    each_member<false>(many, clear);
    for (std::size_t lane = 0; lane < lane_count<Scalar>; ++lane) {
      if (!(is_idle_in_lane(arguments, lane) || ...)) write_lane(many, lane, call(lane));
    }
    return many;
  }
}

/// The core's functions of these names, for lane_by_lane().
[[nodiscard]] std::array<double, 2> plain_half_angle(double angle_squared);
[[nodiscard]] Vector3d plain_log(const Rotationd& rotation);

}  // namespace berth::detail
