// The memory of a decoded tree: a copy of its bytes, which its strings point into, and its nodes.
#pragma once

#include <atomic>
#include <canon/value.hpp>
#include <memory>

namespace canon::inline CANON_ABI::detail {

// Nothing in it changes once the tree is built. Every Value outside that points into it holds a
// reference; the nodes inside hold none, and are never destroyed.
class Arena {
 public:
  struct Release {
    void operator()(Arena* arena) const noexcept { arena->release(); }
  };
  using Reference = std::unique_ptr<Arena, Release>;

  // Room for nodes, from `next` on.
  struct Room {
    Value* next;
    Value* end;
  };

  // The copy has kSlack readable bytes after it.
  static Reference copy_of(Bytes bytes);

  [[nodiscard]] Bytes bytes() const {
    return {reinterpret_cast<const std::uint8_t*>(this + 1), size_};
  }
  [[nodiscard]] Room first_room() const { return first_room_; }
  Room add_room(std::size_t least_nodes);

  void retain() noexcept { references_.fetch_add(1, std::memory_order_relaxed); }
  void release() noexcept;

 private:
  struct Chunk {
    Chunk* older;
  };

  Arena(std::size_t size, Room room);

  std::atomic<std::size_t> references_ = 1;
  std::size_t size_;
  Room first_room_;
  std::size_t nodes_;  // room for so many has been made
  Chunk* newest_ = nullptr;
};

}  // namespace canon::inline CANON_ABI::detail
