#include <berth/shapes/uncertainty.hpp>

#include "helpers/checks.hpp"
#include "helpers/random.hpp"

namespace berth::test {
namespace {

TEST_CASE("the roll-up of uncertainty agrees with Monte Carlo, about the centre and about a point") {
  Random random(3);
  std::vector<UncertainPart> parts;
  for (int i = 0; i < 4; ++i) {
    const MassPropertiesd body = random.body();
    parts.push_back({body, {body.mass * 2e-3, random.vector(3e-3).cwiseAbs(), body.inertia.cwiseAbs() * 0.01}});
  }
  const Rotationd R_SU = random.rotation();
  const Vector3d point = random.vector(3);
  MassPropertiesd nominal;
  for (const UncertainPart& part : parts) nominal += part.properties;

  std::mt19937_64 engine(4);
  std::normal_distribution normal;
  constexpr int draws = 20000;
  MassUncertainty squares;
  Matrix3d squares_about = Matrix3d::Zero();
  for (int draw = 0; draw < draws; ++draw) {
    MassPropertiesd sum;
    for (auto [part, sigma] : parts) {
      part.mass += sigma.mass * normal(engine);
      for (int i = 0; i < 3; ++i) {
        part.center[i] += sigma.center[i] * normal(engine);
        for (int j = i; j < 3; ++j) part.inertia(j, i) = part.inertia(i, j) += sigma.inertia(i, j) * normal(engine);
      }
      sum += part;
    }
    squares.mass += std::pow(sum.mass - nominal.mass, 2) / draws;
    squares.center += (R_SU.inverse() * Vector3d(sum.center - nominal.center)).cwiseAbs2() / draws;
    squares.inertia += rotated_tensor(R_SU.inverse(), Matrix3d(sum.inertia - nominal.inertia)).cwiseAbs2() / draws;
    const Matrix3d change = sum.inertia_about(point) - nominal.inertia_about(point);
    squares_about += rotated_tensor(R_SU.inverse(), change).cwiseAbs2() / draws;
  }
  // A sigma from n draws is good to 1 / sqrt(2 n), which is 0.5%.
  const auto worst = [](const auto& found, const auto& drawn) {
    return (found.array() / drawn.array().sqrt() - 1).abs().maxCoeff();
  };
  const MassUncertainty sigma = roll_up(parts, R_SU);
  CHECK(std::abs(sigma.mass / std::sqrt(squares.mass) - 1) < 0.02);
  CHECK(worst(sigma.center, squares.center) < 0.02);
  CHECK(worst(sigma.inertia, squares.inertia) < 0.02);
  CHECK(worst(roll_up(parts, R_SU, point).inertia, squares_about) < 0.02);
}

}  // namespace
}  // namespace berth::test
