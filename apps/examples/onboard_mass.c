/* An on-board model of mass properties, in C and in float. It follows propellant use, and then a separation. */
#include <stdio.h>
#include <stdlib.h>

#include <berth/berth.h>

static berthf_tree tree[BERTHF_TREE_LENGTH(3, 0)];

/* Flight code would raise an event and carry on: a refused call has changed nothing. */
static void check(berth_status status) {
  if (status == BERTH_OK) return;
  fprintf(stderr, "refused: %s\n", berth_status_text(status));
  exit(EXIT_FAILURE);
}

static berthf_mass_properties sphere(float mass, float radius) {
  const float moment = 0.4F * mass * radius * radius;
  const berthf_mass_properties properties = {mass, {0, 0, 0}, {{moment, 0, 0}, {0, moment, 0}, {0, 0, moment}}};
  return properties;
}

static berth_body_id mount(berthf_mass_properties properties, berth_body_id parent, float x) {
  const berthf_pose pose = {{x, 0, 0}, {1, 0, 0, 0}};
  berth_body_id body;
  check(berthf_tree_add_body(tree, &properties, &body));
  check(berthf_tree_attach(tree, body, parent, &pose, NULL));
  return body;
}

static void publish(const char* phase, berth_body_id bus) {
  berthf_mass_properties whole;
  check(berthf_tree_composite(tree, bus, &whole));
  printf("%-9s mass %4.0f kg, centre %6.3f m, Iyy %6.1f kg m2\n", phase, whole.mass, whole.center[0],
         whole.inertia[1][1]);
}

int main(void) {
  const berthf_mass_properties dry = {500, {0, 0, 0}, {{200, 0, 0}, {0, 300, 0}, {0, 0, 350}}};
  berth_body_id bus;
  if (berth_abi_version() != BERTH_ABI_VERSION) return EXIT_FAILURE;
  check(berthf_tree_init(tree, sizeof tree, 3, 0));
  check(berthf_tree_add_body(tree, &dry, &bus));
  const berth_body_id tank = mount(sphere(400, 0.5F), bus, -1);
  const berth_body_id probe = mount(sphere(100, 0.5F), bus, 2);
  publish("launch", bus);

  for (int second = 1; second <= 600; ++second) {
    const berthf_mass_properties propellant = sphere(400 - 0.5F * (float)second, 0.5F);
    check(berthf_tree_set_mass(tree, tank, &propellant));
  }
  publish("burnt", bus);

  check(berthf_tree_detach(tree, probe));
  publish("separated", bus);
  return EXIT_SUCCESS;
}
