#include <berth/shapes/solid.hpp>

#include "meshes.hpp"

namespace berth::test {
namespace {

using Shape = Solid::Shape;

void check_moments(const Solid& solid, const Vector3d& per_mass) {
  CHECK(relative_gap(solid.with_mass(7).inertia, Matrix3d((7 * per_mass).asDiagonal())) < 4 * eps);
}

void check_against_mesh(const Solid& solid, const MeshMeasure& mesh, double tolerance) {
  CHECK(mesh.warnings.empty());
  check_same(solid.with_mass(solid.measure()), mesh.unit_density, tolerance);
}

TEST_CASE("solids have the moments of the textbooks") {
  const double a = 2, b = 3, c = 5, r = 1.5, r2 = r * r, h = 4, h2 = h * h;
  const Vector3d round(2 * r, 2 * r, h), ball = Vector3d::Constant(2 * r);
  check_moments({Shape::box, {a, b, c}}, Vector3d(b * b + c * c, a * a + c * c, a * a + b * b) / 12);
  check_moments({Shape::sphere, ball}, Vector3d::Constant(2 * r2 / 5));
  check_moments({Shape::cylinder, round}, {(3 * r2 + h2) / 12, (3 * r2 + h2) / 12, r2 / 2});
  check_moments({Shape::cone, round}, {3 * r2 / 20 + 3 * h2 / 80, 3 * r2 / 20 + 3 * h2 / 80, 3 * r2 / 10});
  check_moments({Shape::rod, {0, 0, h}}, {h2 / 12, h2 / 12, 0});
  check_moments({Shape::plate, {a, b, 0}}, Vector3d(b * b, a * a, a * a + b * b) / 12);
  check_moments({Shape::spherical_shell, ball}, Vector3d::Constant(2 * r2 / 3));
  check_moments({Shape::tube, round}, {r2 / 2 + h2 / 12, r2 / 2 + h2 / 12, r2});
  CHECK(Solid{Shape::cone, round}.with_mass(1).center == Vector3d(0, 0, -1));
  CHECK(Solid{Shape::point}.with_mass(3).inertia.isZero(0));
}

TEST_CASE("a wedge and its other half make a box") {
  const Vector3d size(2, 3, 5);
  const MassPropertiesd wedge = Solid{Shape::wedge, size}.with_mass(4);
  CHECK(gap(wedge.center, Vector3d(0, -0.5, -5.0 / 6)) < 4 * eps);
  CHECK(wedge.inertia(1, 2) == doctest::Approx(4.0 * 3 * 5 / 36));
  check_same(wedge + wedge.rotated(Rotationd::exp({pi, 0, 0})), Solid{Shape::box, size}.with_mass(8), 8 * eps);
}

TEST_CASE("flat-sided solids equal their meshes to rounding") {
  const Vector3d size(2, 3, 5);
  check_against_mesh({Shape::box, size}, measure_solid(mesh_of(box(size))), 8 * eps);
  const Faces wedge = prism({{0, -1.5, -2.5}, {0, 1.5, -2.5}, {0, -1.5, 2.5}}, {2, 0, 0});
  check_against_mesh({Shape::wedge, size}, measure_solid(mesh_of(wedge)), 8 * eps);
  check_against_mesh({Shape::plate, {2, 3, 0}}, measure_shell(mesh_of({box({2, 3, 0}).front()})), 8 * eps);
}

TEST_CASE("a rod is the limit of a thin box") {
  const MassPropertiesd thin = measure_solid(mesh_of(box({1e-6, 1e-6, 2}))).with_mass(3);
  check_same(Solid{Shape::rod, {0, 0, 2}}.with_mass(3), thin, 1e-12);
}

TEST_CASE("round solids and thin walls agree with fine meshes") {
  // A polygon of n sides falls short of its circle's second moment by 2 (2 pi / n)^2 / 6.
  const Vector3d oval(2, 3, 5), round(3, 3, 5), ball(3, 3, 3);
  const std::vector<std::array<double, 2>> can = {{0, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {0, 0.5}};
  check_against_mesh({Shape::cylinder, oval}, measure_solid(mesh_of(lathe(can, 20000, oval))), 4e-8);
  check_against_mesh({Shape::cone, oval}, measure_solid(mesh_of(lathe({can[0], can[1], can[3]}, 20000, oval))), 4e-8);
  check_against_mesh({Shape::closed_tube, round}, measure_shell(mesh_of(lathe(can, 20000, round))), 4e-8);
  check_against_mesh({Shape::tube, round}, measure_shell(mesh_of(lathe({can[1], can[2]}, 20000, round))), 4e-8);

  std::vector<std::array<double, 2>> arc;
  for (int i = 0; i <= 200; ++i) {
    const double angle = pi * i / 200;
    arc.push_back({i == 200 ? 0 : std::sin(angle) / 2, -std::cos(angle) / 2});
  }
  check_against_mesh({Shape::sphere, oval}, measure_solid(mesh_of(lathe(arc, 400, oval))), 2e-4);
  check_against_mesh({Shape::spherical_shell, ball}, measure_shell(mesh_of(lathe(arc, 400, ball))), 2e-4);
}

}  // namespace
}  // namespace berth::test
