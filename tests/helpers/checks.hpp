// Measures that tests compare with a tolerance, and a check on refusals.
#pragma once

#include <algorithm>
#include <exception>
#include <initializer_list>
#include <limits>
#include <numbers>
#include <string>
#include <string_view>

#include <doctest/doctest.h>

#include <berth/core/frame_state.hpp>

namespace berth::test {

inline constexpr double eps = std::numeric_limits<double>::epsilon();
inline constexpr double pi = std::numbers::pi, earth_mu = 3.986004415e14;

/// The norm of the difference of two vectors or two matrices. It is NaN, and so under no tolerance, if either has one.
template <class A, class B>
[[nodiscard]] double gap(const Eigen::MatrixBase<A>& a, const Eigen::MatrixBase<B>& b) {
  return static_cast<double>((a - b).norm());
}

[[nodiscard]] inline double gap(const Rotationd& a, const Rotationd& b) { return angle_between(a, b); }

/// The sum of the gaps in position, velocity, attitude and rate.
[[nodiscard]] inline double gap(const FrameStated& a, const FrameStated& b) {
  return gap(a.position, b.position) + gap(a.velocity, b.velocity) + gap(a.attitude, b.attitude) + gap(a.rate, b.rate);
}

template <class A, class B>
[[nodiscard]] double relative_gap(const Eigen::MatrixBase<A>& value, const Eigen::MatrixBase<B>& expected) {
  return gap(value, expected) / static_cast<double>(expected.norm());
}

/// Checks that `action` throws, and that the message holds each of the phrases.
template <class Action>
void check_refusal(Action&& action, std::initializer_list<std::string_view> phrases) {
  std::string message = "(nothing was thrown)";
  try {
    static_cast<void>(action());
  } catch (const std::exception& error) {
    message = error.what();
  }
  for (const std::string_view phrase : phrases) {
    INFO("message: ", message, "\n  phrase: ", std::string(phrase));
    CHECK(message.find(phrase) != std::string::npos);
  }
}

}  // namespace berth::test
