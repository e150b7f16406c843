// The C API on double.
#include <berth/berth.h>

#define BERTH_REAL double
#define BERTH_(name) berth_##name
#define BERTH_LENGTH BERTH_TREE_LENGTH
#include "motion.inc"
#include "tree.inc"
