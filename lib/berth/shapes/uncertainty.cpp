#include <cmath>

#include <berth/shapes/detail/moments.hpp>
#include <berth/shapes/uncertainty.hpp>

namespace berth {

MassUncertainty roll_up(std::span<const UncertainPart> parts, const Rotationd& R_SU,
                        const std::optional<Vector3d>& point) {
  MassPropertiesd total;
  for (const UncertainPart& part : parts) total += part.properties;
  const double per_mass = total.mass > 0 ? 1 / total.mass : 0;
  const Rotationd R_US = R_SU.inverse();

  MassUncertainty variance;
  const auto add_effect = [&](const Vector3d& on_center, const Matrix3d& on_inertia) {
    variance.center += (R_US * on_center).cwiseAbs2();
    variance.inertia += rotated_tensor(R_US, on_inertia).cwiseAbs2();
  };
  const auto both_ways = [](const Vector3d& a, const Vector3d& b) -> Matrix3d {
    return a * b.transpose() + b * a.transpose();
  };
  for (const auto& [part, sigma] : parts) {
    // The inertia is least about the centre of mass, so that the centre moves too has no effect of first order.
    const Vector3d arm = part.center - point.value_or(total.center);
    variance.mass += sigma.mass * sigma.mass;
    add_effect(sigma.mass * per_mass * (part.center - total.center), point_inertia(sigma.mass, arm));
    for (int i = 0; i < 3; ++i) {
      const Vector3d moment = part.mass * sigma.center[i] * Vector3d::Unit(i);
      add_effect(per_mass * moment, detail::inertia_of_spread(both_ways(arm, moment)));
      for (int j = i; j < 3; ++j) {
        Matrix3d term = Matrix3d::Zero();
        term(i, j) = term(j, i) = sigma.inertia(i, j);
        add_effect(Vector3d::Zero(), term);
      }
    }
  }
  return {std::sqrt(variance.mass), variance.center.cwiseSqrt(), variance.inertia.cwiseSqrt()};
}

}  // namespace berth
