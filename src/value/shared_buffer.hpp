// The memory behind a Lease.
#pragma once

#include <atomic>
#include <canon/view.hpp>

#include "wire/scratch.hpp"

namespace canon::inline CANON_ABI::detail {

struct SharedBuffer {
  std::atomic<std::size_t> shares = 1;
  ByteScratch bytes;
  std::vector<View> views;
  Lease viewed;  // what those point into, if it is a context's
};

// Whether the lease has a buffer that nobody else can see.
inline bool is_sole(const Lease& lease) {
  return lease.get() != nullptr && lease.get()->shares.load(std::memory_order_acquire) == 1;
}

inline Lease share(SharedBuffer& buffer) {
  buffer.shares.fetch_add(1, std::memory_order_relaxed);
  return Lease(&buffer);
}

}  // namespace canon::inline CANON_ABI::detail
