/* The part of the C API that exists in both precisions. Include <berth/berth.h>, which includes this twice.
 * BERTH_(merge) stands for berth_merge, where BERTH_REAL is double, and for berthf_merge, where it is float.
 *
 * Units are SI. A quaternion is Hamilton's w x y z and takes a frame's coordinates to its parent's. X_AB is the pose
 * of frame B in frame A. */

/* Values */

/* The quaternion must have unit length to four digits. The identity is {{0, 0, 0}, {1, 0, 0, 0}}. */
typedef struct BERTH_(pose) {
  BERTH_REAL position[3];
  BERTH_REAL quaternion[4];
} BERTH_(pose);

/* The inertia is about the centre, in the frame's axes. Off its diagonal stands minus the integral of xy dm. */
typedef struct BERTH_(mass_properties) {
  BERTH_REAL mass;
  BERTH_REAL center[3];
  BERTH_REAL inertia[3][3];
} BERTH_(mass_properties);

/* A frame in the world, as 13 numbers. The quaternion may have any length but zero. */
typedef struct BERTH_(state) {
  BERTH_REAL position[3];
  BERTH_REAL quaternion[4];
  BERTH_REAL velocity[3]; /* In world axes. */
  BERTH_REAL rate[3];     /* In the frame's axes. */
} BERTH_(state);

/* In a body's axes, with the torque about its origin. */
typedef struct BERTH_(wrench) {
  BERTH_REAL force[3];
  BERTH_REAL torque[3];
} BERTH_(wrench);

/* Mass properties in a frame fixed to a body, and the state of that same frame. */
typedef struct BERTH_(moving_body) {
  BERTH_(mass_properties) properties;
  BERTH_(state) state;
} BERTH_(moving_body);

/* The moments ascend, and the axes are the columns of a proper rotation: axes[row][column]. */
typedef struct BERTH_(principal_axes) {
  BERTH_REAL moments[3];
  BERTH_REAL axes[3][3];
} BERTH_(principal_axes);

/* Properties given in frame B, in frame A. */
berth_status BERTH_(mass_transform)(const BERTH_(mass_properties)* in_B, const BERTH_(pose)* X_AB,
                                    BERTH_(mass_properties)* in_A);

/* Two bodies given in one frame, as one. */
berth_status BERTH_(mass_add)(const BERTH_(mass_properties)* a, const BERTH_(mass_properties)* b,
                              BERTH_(mass_properties)* sum);

berth_status BERTH_(mass_principal_axes)(const BERTH_(mass_properties)* properties, BERTH_(principal_axes)* principal);

/* Mass trees. An output that is a handle may be NULL. */

/* One element of the array that holds a tree. The array must stay where it is: take a snapshot with tree_copy. */
typedef union BERTH_(tree) {
  uint64_t alignment;
  unsigned char opaque[8];
} BERTH_(tree);

/* Makes an empty tree in an array of `bytes` bytes. */
berth_status BERTH_(tree_init)(BERTH_(tree)* tree, size_t bytes, uint32_t max_bodies, uint32_t max_points);

/* Makes one tree equal to another whose capacities are no greater. The source's handles are then good for both. */
berth_status BERTH_(tree_copy)(BERTH_(tree)* tree, const BERTH_(tree)* source);

/* Adds a body that is attached to nothing, with properties in its own structure frame. */
berth_status BERTH_(tree_add_body)(BERTH_(tree)* tree, const BERTH_(mass_properties)* properties, berth_body_id* body);

/* Removes a body that is attached to nothing, and its points. */
berth_status BERTH_(tree_remove_body)(BERTH_(tree)* tree, berth_body_id body);

/* Adds a frame to a body's structure. The name, of at most 31 bytes, is copied. */
berth_status BERTH_(tree_add_point)(BERTH_(tree)* tree, berth_body_id body, const char* name, const BERTH_(pose)* X_SP,
                                    berth_point_id* point);

berth_status BERTH_(tree_find_point)(const BERTH_(tree)* tree, berth_body_id body, const char* name,
                                     berth_point_id* point);

/* Puts a body's structure at X_PB in its parent's. If the body is not a root, its root becomes the new `child`. */
berth_status BERTH_(tree_attach)(BERTH_(tree)* tree, berth_body_id body, berth_body_id parent, const BERTH_(pose)* X_PB,
                                 berth_body_id* child);

/* The same, with two points mated: their origins meet, their x axes oppose and their z axes agree. */
berth_status BERTH_(tree_attach_points)(BERTH_(tree)* tree, berth_point_id point, berth_point_id parent_point,
                                        berth_body_id* child);

/* Cuts a body, with all below it, from its parent. */
berth_status BERTH_(tree_detach)(BERTH_(tree)* tree, berth_body_id body);

/* Cuts the link just below whichever of the two is the ancestor of the other. */
berth_status BERTH_(tree_detach_from)(BERTH_(tree)* tree, berth_body_id body, berth_body_id from,
                                      berth_body_id* new_root);

berth_status BERTH_(tree_move)(BERTH_(tree)* tree, berth_body_id body, const BERTH_(pose)* X_PB);

berth_status BERTH_(tree_set_mass)(BERTH_(tree)* tree, berth_body_id body, const BERTH_(mass_properties)* properties);

/* The body alone, in its structure frame. */
berth_status BERTH_(tree_properties)(const BERTH_(tree)* tree, berth_body_id body, BERTH_(mass_properties)* properties);

/* The body and all below it, in its structure frame. */
berth_status BERTH_(tree_composite)(const BERTH_(tree)* tree, berth_body_id body, BERTH_(mass_properties)* composite);

berth_status BERTH_(tree_pose_in_parent)(const BERTH_(tree)* tree, berth_body_id body, BERTH_(pose)* X_PB);

berth_status BERTH_(tree_pose_in_root)(const BERTH_(tree)* tree, berth_body_id body, BERTH_(pose)* X_RB);

berth_status BERTH_(tree_point_pose)(const BERTH_(tree)* tree, berth_point_id point, BERTH_(pose)* X_SP);

berth_status BERTH_(tree_parent)(const BERTH_(tree)* tree, berth_body_id body, berth_body_id* parent);

berth_status BERTH_(tree_root)(const BERTH_(tree)* tree, berth_body_id body, berth_body_id* root);

/* Motion across a change */

/* Joins a child to a parent at X_PC, keeping momentum. The whole is in the parent's frame. Under BERTH_RULES_JEOD the
 * parent stays put and the child jumps to it; under BERTH_RULES_CONSERVING the barycentre stays put. */
berth_status BERTH_(merge)(const BERTH_(moving_body)* parent, const BERTH_(moving_body)* child,
                           const BERTH_(pose)* X_PC, berth_rules rules, BERTH_(moving_body)* whole);

/* The state of a child that is cut loose at X_PC. The parent's frame carries on with the state that it has. */
berth_status BERTH_(split)(const BERTH_(state)* parent, const BERTH_(pose)* X_PC, BERTH_(state)* child);

/* Pushes apart two pieces just split at X_PC. The child takes the impulse through the point, both in its own frame,
 * and the parent takes the opposite. */
berth_status BERTH_(separate)(BERTH_(moving_body)* parent, BERTH_(moving_body)* child, const BERTH_(pose)* X_PC,
                              const BERTH_REAL impulse[3], const BERTH_REAL point[3]);

/* Gives a body the properties that moving a part has left it with. Its centre of mass and attitude carry on. So does
 * its rate under BERTH_RULES_JEOD, and its angular momentum under BERTH_RULES_CONSERVING. */
berth_status BERTH_(after_move)(BERTH_(moving_body)* body, const BERTH_(mass_properties)* properties,
                                berth_rules rules);

/* Gives a body a new mass. Under BERTH_RULES_JEOD its centre of mass carries on, and otherwise its hardware does. */
berth_status BERTH_(after_set_mass)(BERTH_(moving_body)* body, const BERTH_(mass_properties)* properties,
                                    berth_rules rules);

/* One rigid body in uniform gravity. Its frame's origin need not be its centre of mass. */

/* It may be copied by assignment. */
typedef struct BERTH_(rigid_body) {
  uint32_t opaque_mark;
  BERTH_REAL opaque[25];
} BERTH_(rigid_body);

/* Gravity is an acceleration in world axes. Refuses no mass, and an inertia that is not positive definite. */
berth_status BERTH_(rigid_body_init)(BERTH_(rigid_body)* body, const BERTH_(mass_properties)* properties,
                                     const BERTH_REAL gravity[3]);

/* The rate of change of each number of a state. So `slope->velocity` is the origin's acceleration in world axes, and
 * `slope->rate` the angular acceleration in body axes. */
berth_status BERTH_(rigid_body_derivative)(const BERTH_(rigid_body)* body, const BERTH_(state)* state,
                                           const BERTH_(wrench)* wrench, BERTH_(state)* slope);

/* Advance a state by `h` seconds with the wrench held, to second or to fourth order. */
berth_status BERTH_(rigid_body_step_midpoint)(const BERTH_(rigid_body)* body, BERTH_(state)* state,
                                              const BERTH_(wrench)* wrench, BERTH_REAL h);

berth_status BERTH_(rigid_body_step_rk4)(const BERTH_(rigid_body)* body, BERTH_(state)* state,
                                         const BERTH_(wrench)* wrench, BERTH_REAL h);
