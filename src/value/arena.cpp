#include "value/arena.hpp"

#include "wire/put.hpp"

namespace canon::inline CANON_ABI::detail {

Arena::Arena(std::size_t size, Room room)
    : size_(size), first_room_(room), nodes_(static_cast<std::size_t>(room.end - room.next)) {}

Arena::Reference Arena::copy_of(Bytes bytes) {
  // Most documents take more than six bytes a node, and so need this one allocation only.
  // The nodes also serve as the slack.
  const std::size_t nodes = std::max(bytes.size() / 6 + 4, kSlack / sizeof(Value) + 1);
  const std::size_t head = ((sizeof(Arena) + bytes.size()) / alignof(Value) + 1) * alignof(Value);
  auto* const memory = static_cast<std::uint8_t*>(::operator new(head + nodes * sizeof(Value)));
  put_raw(memory + sizeof(Arena), bytes);
  auto* const first = reinterpret_cast<Value*>(memory + head);
  return Reference(new (memory) Arena(bytes.size(), {first, first + nodes}));
}

Arena::Room Arena::add_room(std::size_t least_nodes) {
  const std::size_t nodes = std::max(least_nodes, nodes_);
  newest_ = new (::operator new(sizeof(Chunk) + nodes * sizeof(Value))) Chunk{newest_};
  nodes_ += nodes;
  auto* const first = reinterpret_cast<Value*>(newest_ + 1);
  return {first, first + nodes};
}

void Arena::release() noexcept {
  if (references_.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  while (newest_ != nullptr) ::operator delete(std::exchange(newest_, newest_->older));
  ::operator delete(this);
}

}  // namespace canon::inline CANON_ABI::detail
