#include <fmt/core.h>

#include <berth/core/mass_properties.hpp>
#include <berth/core/principal_axes.hpp>
#include <berth/sim/detail/inertia_checks.hpp>
#include <berth/support/error.hpp>

namespace berth::detail {

std::string moments_in_words(const Matrix3d& inertia) {
  const Vector3d moments = principal_axes(inertia).moments;
  return fmt::format("its principal moments are {:g}, {:g} and {:g} kg*m2", moments[0], moments[1], moments[2]);
}

void require_no_negative_moment(const Matrix3d& inertia, double size, const std::string& place) {
  if (!inertia.allFinite() || is_positive_definite(inertia)) return;
  if (principal_axes(inertia).moments[0] >= -1e-12 * size) return;
  throw Error::input("", place,
                     fmt::format("the inertia about the centre of mass is not positive definite: {}, and none may be "
                                 "negative",
                                 moments_in_words(inertia)));
}

std::optional<std::string> triangle_inequality_warning(const Matrix3d& inertia) {
  // A flat plate lies on the limit, and its moments may have been typed to six digits.
  constexpr double typing = 1e-5;
  const Matrix3d spread = inertia.trace() * (0.5 + typing) * Matrix3d::Identity() - inertia;
  if (inertia.isZero(0) || is_positive_definite(spread)) return std::nullopt;
  return fmt::format(
      "no real body has this inertia: {}, and the largest exceeds the sum of the other two (the triangle "
      "inequality); it is used as given",
      moments_in_words(inertia));
}

}  // namespace berth::detail
