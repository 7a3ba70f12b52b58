#include "value/shared_buffer.hpp"

namespace canon::inline CANON_ABI::detail {

void Lease::retain() const noexcept { buffer_->shares.fetch_add(1, std::memory_order_relaxed); }

void Lease::release() const noexcept {
  if (buffer_->shares.fetch_sub(1, std::memory_order_acq_rel) == 1) delete buffer_;
}

}  // namespace canon::inline CANON_ABI::detail
