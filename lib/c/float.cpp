// The C API on float.
#include <berth/berth.h>

#define BERTH_REAL float
#define BERTH_(name) berthf_##name
#define BERTH_LENGTH BERTHF_TREE_LENGTH
#include "motion.inc"
#include "tree.inc"
