#include <cstdlib>

#include "helpers/allocations.hpp"

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define BERTH_SANITIZER_OWNS_THE_HEAP
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define BERTH_SANITIZER_OWNS_THE_HEAP
#endif
#endif

namespace {
constinit thread_local std::size_t allocations_so_far = 0;
}

extern "C" {
#ifdef BERTH_SANITIZER_OWNS_THE_HEAP

// The sanitizers call this after each allocation.
void __sanitizer_malloc_hook(const volatile void* /*block*/, std::size_t /*size*/) { ++allocations_so_far; }

#else

// A program's own definitions take the place of glibc's, which stay within reach under these names.
void* __libc_malloc(std::size_t size);
void* __libc_calloc(std::size_t nmemb, std::size_t size);
void* __libc_realloc(void* ptr, std::size_t size);
void* __libc_memalign(std::size_t alignment, std::size_t size);

void* malloc(std::size_t size) noexcept {
  ++allocations_so_far;
  return __libc_malloc(size);
}

void* calloc(std::size_t nmemb, std::size_t size) noexcept {
  ++allocations_so_far;
  return __libc_calloc(nmemb, size);
}

void* realloc(void* ptr, std::size_t size) noexcept {
  ++allocations_so_far;
  return __libc_realloc(ptr, size);
}

void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  ++allocations_so_far;
  return __libc_memalign(alignment, size);
}

#endif
}

namespace berth::test {

AllocationCounter::AllocationCounter() : start_(allocations_so_far) {}

std::size_t AllocationCounter::count() const { return allocations_so_far - start_; }

}  // namespace berth::test
