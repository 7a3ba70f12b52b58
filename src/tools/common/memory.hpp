// Memory for large inputs, where page faults cost more than the work.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <span>
#include <string_view>
#include <utility>

namespace canon::os {

// Asks for huge pages under a newly allocated block, if it is large enough to gain from them.
void prefer_huge_pages(void* block, std::size_t size) noexcept;

// A run of bytes that grows at its end. Unlike a std::string it does not clear the room that it
// is about to fill, and a large one grows without being copied.
class Block {
 public:
  Block() = default;
  Block(Block&& other) noexcept { swap(other); }
  Block& operator=(Block other) noexcept {
    swap(other);
    return *this;
  }
  ~Block() { std::free(data_); }

  [[nodiscard]] std::string_view view() const noexcept { return {data_, size_}; }
  [[nodiscard]] char* data() const noexcept { return data_; }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }

  // Room for `count` more bytes, to be filled and then taken in with extend().
  std::span<char> room(std::size_t count) {
    if (count > capacity_ - size_) grow(count);
    return {data_ + size_, count};
  }
  void extend(std::size_t count) noexcept { size_ += count; }
  void append(std::string_view data) { extend(data.copy(room(data.size()).data(), data.size())); }
  void truncate(std::size_t size) noexcept { size_ = size; }

  void swap(Block& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

 private:
  void grow(std::size_t count);

  char* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace canon::os
