// Sorting the entries of a map by key.
#pragma once

#include <canon/detail/emitter_core.hpp>
#include <vector>

#include "wire/item.hpp"
#include "wire/scratch.hpp"

namespace canon::inline CANON_ABI::detail {

struct SortedKey {
  std::uint64_t word;  // some bytes of the key, as a number that orders like them
  std::size_t index;   // of the member
};

struct SortMemory {
  // Keys from `begin` to `end` that agree in their first `depth` bytes.
  struct Group {
    std::size_t begin;
    std::size_t end;
    std::size_t depth;
  };

  Scratch<SortedKey> keys;
  std::vector<Group> groups;
};

struct Sorted {
  std::span<const SortedKey> order;
  const Member* repeat;  // the first member whose key an earlier one has, if any
};

// The result lies in `memory`. The time is linear in the bytes that tell the keys apart.
CANON_IN_EACH_KERNEL(Sorted sort_keys(std::span<const Member> members, SortMemory& memory))

}  // namespace canon::inline CANON_ABI::detail
