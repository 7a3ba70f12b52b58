// Memory that is kept between calls.
#pragma once

#include <canon/export.h>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>

namespace canon::inline CANON_ABI::detail {

// Unlike a vector it has no size and initializes nothing: its user keeps a pointer to the end of
// what it has written, and pages that it never reaches cost no memory.
template <class T>
class Scratch {
 public:
  [[nodiscard]] T* begin() const { return memory_.get(); }
  [[nodiscard]] T* end() const { return end_; }
  [[nodiscard]] std::size_t capacity() const { return static_cast<std::size_t>(end_ - begin()); }

  [[nodiscard]] bool holds(const T* p) const {
    return std::less_equal<const T*>()(begin(), p) && std::less<const T*>()(p, end_);
  }

  // Makes room for `size` elements, and forgets the content.
  T* reserve(std::size_t size) {
    if (size > capacity()) [[unlikely]]
      grow(begin(), size);
    return begin();
  }

  // Makes room for `more` elements after `used`, keeps those before it, and returns where it is
  // now.
  [[gnu::noinline]] T* grow(T* used, std::size_t more) {
    const auto size = static_cast<std::size_t>(used - begin());
    const std::size_t wanted = std::max(size + more, 2 * capacity());
    auto larger = std::make_unique_for_overwrite<T[]>(wanted);
    std::copy_n(begin(), size, larger.get());
    memory_ = std::move(larger);
    end_ = begin() + wanted;
    return begin() + size;
  }

 private:
  std::unique_ptr<T[]> memory_;
  T* end_ = nullptr;
};

using ByteScratch = Scratch<std::uint8_t>;

}  // namespace canon::inline CANON_ABI::detail
