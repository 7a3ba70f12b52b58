// Sorting the entries of a map by key.
#pragma once

#include <vector>

#include "wire/item.hpp"
#include "wire/scratch.hpp"

namespace canon::detail {

// The first 16 bytes of a key, padded with zeros, as numbers that order like them.
struct KeyHead {
  std::uint64_t first;
  std::uint64_t second;

  // Reads 16 bytes, however short the key is.
  CANON_INLINE static KeyHead of(Bytes key) {
    static constexpr std::array<std::uint8_t, 32> kOnesThenZeros{
        255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255};
    const std::uint8_t* const kept = &kOnesThenZeros[16 - std::min<std::size_t>(key.size(), 16)];
    return {load_big(key.data()) & load_big(kept), load_big(key.data() + 8) & load_big(kept + 8)};
  }

  CANON_INLINE bool operator<(const KeyHead& other) const { return number() < other.number(); }
  bool operator==(const KeyHead&) const = default;

 private:
  __extension__ using Number = unsigned __int128;
  [[nodiscard]] CANON_INLINE Number number() const { return Number{first} << 64 | second; }
};

// An entry of an open map. Aligned, since a store that straddles two pages costs as much as twenty.
struct alignas(32) Member {
  KeyHead head;
  std::uint8_t* at;  // its key's length, in the emitter's bytes

  [[nodiscard]] CANON_INLINE Bytes key() const { return read_key(at).content(); }
};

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

}  // namespace canon::detail
