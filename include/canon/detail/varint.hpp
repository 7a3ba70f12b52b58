// Writing varints, and reading those that were checked (spec B3).
#pragma once

#include <canon/detail/word.hpp>

namespace canon::inline CANON_ABI::detail {

inline constexpr std::size_t kMaxVarintSize = 10;
inline constexpr std::uint8_t kVarintGoesOn = 0x80;

struct Varint {
  std::uint64_t value;
  const std::uint8_t* next;  // null if the varint is refused
};

// Reads a varint that is known to be good.
CANON_INLINE Varint read_checked_varint(const std::uint8_t* p) {
  std::uint64_t value = *p++;
  if (value < kVarintGoesOn) [[likely]]
    return {value, p};
  value -= kVarintGoesOn;
  for (unsigned shift = 7;; shift += 7) {
    const std::uint64_t byte = *p++;
    value |= (byte & 0x7f) << shift;
    if (byte < kVarintGoesOn) return {value, p};
  }
}

CANON_INLINE std::size_t varint_size(std::uint64_t value) {
  // The same as (bits + 6) / 7, for up to 64 bits.
  return (static_cast<std::size_t>(std::bit_width(value | 1)) * 9 + 64) / 64;
}

// Needs room for kMaxVarintSize bytes, and may change all of them. Returns the varint's end.
CANON_INLINE std::uint8_t* put_varint(std::uint8_t* out, std::uint64_t value) {
  if (value < kVarintGoesOn) [[likely]] {
    *out = static_cast<std::uint8_t>(value);
    return out + 1;
  }
  std::uint64_t word = (value & 0x000000000fffffff) | (value & 0x00fffffff0000000) << 4;
  word = (word & 0x00003fff00003fff) | (word & 0x0fffc0000fffc000) << 2;
  word = (word & 0x007f007f007f007f) | (word & 0x3f803f803f803f80) << 1;
  const std::size_t size = varint_size(value);
  if (size <= 8) [[likely]] {
    store_little(out, word | each_byte(kVarintGoesOn) >> (72 - 8 * size));
  } else {
    // A tenth byte is 1, which is also the bit that makes the ninth go on.
    store_little(out, word | each_byte(kVarintGoesOn));
    out[8] = static_cast<std::uint8_t>(value >> 56);
    out[9] = 1;
  }
  return out + size;
}

}  // namespace canon::inline CANON_ABI::detail
