// How a result keeps a context's buffer from being used again. Nothing here is for callers.
#pragma once

#include <canon/export.h>

#include <utility>

namespace canon::inline CANON_ABI::detail {

struct SharedBuffer;

// One share in a buffer, or none. The last share frees it.
class CANON_API Lease {
 public:
  Lease() noexcept = default;
  // Takes over a share that is already counted.
  explicit Lease(SharedBuffer* buffer) noexcept : buffer_(buffer) {}
  Lease(const Lease& other) noexcept : buffer_(other.buffer_) {
    if (buffer_ != nullptr) retain();
  }
  Lease(Lease&& other) noexcept : buffer_(std::exchange(other.buffer_, nullptr)) {}
  Lease& operator=(Lease other) noexcept {
    std::swap(buffer_, other.buffer_);
    return *this;
  }
  ~Lease() {
    if (buffer_ != nullptr) release();
  }

  [[nodiscard]] SharedBuffer* get() const noexcept { return buffer_; }

 private:
  void retain() const noexcept;
  void release() const noexcept;

  SharedBuffer* buffer_ = nullptr;
};

}  // namespace canon::inline CANON_ABI::detail
