// Working memory that each thread keeps for the one-line functions.
#pragma once

#include <canon/export.h>

#include <cstddef>

namespace canon::inline CANON_ABI::detail {

// A new context or writer costs several times what a small document does, so a thread keeps one for
// those. Larger documents get their own, and no thread is left holding much memory.
inline constexpr std::size_t kLargestSmallDocument = std::size_t{16} << 10;

// This thread's T. Null for a destructor that runs after it has gone.
template <class T>
T* thread_spare() {
  thread_local bool gone = false;
  struct Kept : T {
    ~Kept() { gone = true; }
  };
  if (gone) return nullptr;
  thread_local Kept kept;
  return &kept;
}

}  // namespace canon::inline CANON_ABI::detail
