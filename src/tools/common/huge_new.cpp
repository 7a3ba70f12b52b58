// Puts huge pages under the large blocks that the library allocates, which it cannot do itself
// because it makes no system call. The linker's --wrap sends `operator new(size_t)` here; unlike a
// replacement of the operator, that leaves the sanitizers' own in place.
#include "tools/common/memory.hpp"

extern "C" void* __real__Znwm(std::size_t size);

extern "C" void* __wrap__Znwm(std::size_t size) {
  void* const block = __real__Znwm(size);
  canon::os::prefer_huge_pages(block, size);
  return block;
}
