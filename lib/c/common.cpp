// The part of the C API that has no precision.
#include <berth/berth.h>
#include <berth/core/status.hpp>

uint32_t berth_abi_version() { return BERTH_ABI_VERSION; }

const char* berth_status_text(berth_status status) {
  switch (status) {
    case BERTH_NULL_POINTER:
      return "a pointer is null";
    case BERTH_STORAGE_TOO_SMALL:
      return "the storage is too small for that many bodies and points";
    case BERTH_NOT_INITIALIZED:
      return "the object was not made by its init function, or it is a tree that has been moved";
    case BERTH_UNKNOWN_RULES:
      return "the rules are neither BERTH_RULES_JEOD nor BERTH_RULES_CONSERVING";
    default:
      return berth::describe(static_cast<berth::Status>(status >= 0 && status <= UINT8_MAX ? status : UINT8_MAX));
  }
}
