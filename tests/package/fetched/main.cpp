#include <cstdio>

#include <berth/core/mass_tree.hpp>
#include <berth/core/rigid_body.hpp>

int main() {
  using namespace berth;
  const Vector3<float> zero = Vector3<float>::Zero();
  FixedMassTree<float, 16> tree;
  const Result<BodyId> bus = tree.add_body({400, zero, 300 * Matrix3<float>::Identity()});
  const Result<BodyId> probe = tree.add_body({100, zero, 10 * Matrix3<float>::Identity()});
  const Result<BodyId> attached = tree.attach(*probe, *bus, {.position = {2, 0, 0}});
  if (!attached) return 1;  // describe(attached.status()) says why.

  const Result<RigidBody<float>> vehicle = RigidBody<float>::make(*tree.composite(*bus));
  if (!vehicle) return 1;
  const FrameState<float> next = vehicle->step_rk4({}, {.force = {1000, 0, 0}}, 0.5F);
  std::printf("%g m/s\n", next.velocity.x());
}
