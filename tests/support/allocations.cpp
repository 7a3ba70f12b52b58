#include "support/allocations.hpp"

#include <new>
#include <utility>

namespace canon::test {
namespace {
thread_local AllocationWatch* innermost = nullptr;
}

AllocationWatch::AllocationWatch(std::size_t first_failure, std::size_t failures) noexcept
    : outer_(std::exchange(innermost, this)), first_failure_(first_failure), failures_(failures) {}

AllocationWatch::~AllocationWatch() { innermost = outer_; }

bool AllocationWatch::grants(std::size_t size) noexcept {
  if (innermost == nullptr) return true;
  innermost->bytes_ += size;
  const std::size_t index = innermost->count_++;
  return index < innermost->first_failure_ ||
         index - innermost->first_failure_ >= innermost->failures_;
}

}  // namespace canon::test

// The linker's --wrap sends the program's calls here (see CMakeLists.txt). Unlike a replacement
// operator new, that leaves the sanitizers' allocators and their checks in place.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define CANON_WRAP(symbol, parameters, arguments, size, refusal) \
  extern "C" void* __real_##symbol parameters;                   \
  extern "C" void* __wrap_##symbol parameters {                  \
    if (!canon::test::AllocationWatch::grants(size)) refusal;    \
    return __real_##symbol arguments;                            \
  }
// NOLINTEND(bugprone-macro-parentheses)

using std::size_t;
CANON_WRAP(malloc, (size_t n), (n), n, return nullptr)
CANON_WRAP(calloc, (size_t count, size_t n), (count, n), (count * n), return nullptr)
CANON_WRAP(realloc, (void* old, size_t n), (old, n), n, return nullptr)
// operator new and new[]: plain, nothrow and aligned.
CANON_WRAP(_Znwm, (size_t n), (n), n, throw std::bad_alloc())
CANON_WRAP(_Znam, (size_t n), (n), n, throw std::bad_alloc())
CANON_WRAP(_ZnwmRKSt9nothrow_t, (size_t n, const void* tag), (n, tag), n, return nullptr)
CANON_WRAP(_ZnamRKSt9nothrow_t, (size_t n, const void* tag), (n, tag), n, return nullptr)
CANON_WRAP(_ZnwmSt11align_val_t, (size_t n, size_t align), (n, align), n, throw std::bad_alloc())
CANON_WRAP(_ZnamSt11align_val_t, (size_t n, size_t align), (n, align), n, throw std::bad_alloc())
