// Putting the entries of a finished map in order.
#pragma once

#include <array>

#include "wire/block.hpp"
#include "wire/key_sort.hpp"
#include "wire/rearrangements.hpp"

namespace canon::inline CANON_ABI::detail {

// Real data has many maps with the same keys in the same order, so the order that sorted one is
// remembered under a hash of its keys. It is only ever a guess, which the keys themselves confirm:
// a collision costs a sort and nothing else.
struct OrderCache {
  static constexpr std::size_t kSlots = 256;
  static constexpr std::size_t kMostMembers = 255;

  std::array<std::uint32_t, kSlots> shapes{};  // bits of the hash, then the count in the lowest 16
  std::array<std::array<std::uint8_t, kMostMembers>, kSlots> orders;
  std::size_t misses = 0;
};

struct OrderMemory {
  static constexpr std::size_t kPage = 4096;

  // Room for a map's content. It starts a page, so that no store for a small map straddles two.
  // With alignas in its place, malloc would ask the system for every new context.
  CANON_INLINE std::uint8_t* moved() {
    return room.data() + -reinterpret_cast<std::uintptr_t>(room.data()) % kPage;
  }

  Rearrangements rearrangements;
  SortMemory sorting;
  OrderCache known;
  std::array<std::uint8_t, kPage + kLargestMove + kSlack> room;
};

// A shortcut for order_map: true only of entries that are in order already.
CANON_INLINE bool heads_ascend(std::span<const Member> members) {
  const Member* member = members.data();
  while (member != &members.back() && member[0].head < member[1].head) ++member;
  return member == &members.back();
}

// Orders two or more entries, by moving them or by noting a rearrangement. The member after the
// last marks their end, and `written` is the start of all the bytes. False if a key repeats.
CANON_IN_EACH_KERNEL(bool order_map(std::span<const Member> members, const std::uint8_t* written,
                                    OrderMemory& memory))

}  // namespace canon::inline CANON_ABI::detail
