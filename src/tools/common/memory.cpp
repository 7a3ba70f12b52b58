#include "tools/common/memory.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <new>

namespace canon::os {

void prefer_huge_pages(void* block, std::size_t size) noexcept {
  constexpr std::size_t kLeastSize = std::size_t{4} << 20;  // sure to hold one aligned 2 MiB page
  if (size < kLeastSize || block == nullptr) return;
  // Advice on part of malloc's mapping would split it in two, and realloc could no longer move it
  // without copying. So the range is widened to whole pages. It is only advice: failure is fine.
  const auto start = reinterpret_cast<std::uintptr_t>(block);
  const std::uintptr_t lead = start % static_cast<std::uintptr_t>(::sysconf(_SC_PAGESIZE));
  ::madvise(reinterpret_cast<void*>(start - lead), lead + ::malloc_usable_size(block),
            MADV_HUGEPAGE);
}

void Block::grow(std::size_t count) {
  if (count > PTRDIFF_MAX - size_) throw std::bad_alloc();
  const std::size_t capacity = std::max(size_ + count, capacity_ + capacity_ / 2);
  void* const grown = std::realloc(data_, capacity);
  if (grown == nullptr) throw std::bad_alloc();
  prefer_huge_pages(grown, capacity);
  data_ = static_cast<char*>(grown);
  capacity_ = capacity;
}

}  // namespace canon::os
