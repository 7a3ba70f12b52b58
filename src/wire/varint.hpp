// Varints (spec B3).
#pragma once

#include "wire/status.hpp"
#include "wire/word.hpp"

namespace canon::detail {

inline constexpr std::size_t kMaxVarintSize = 10;
inline constexpr std::uint8_t kVarintGoesOn = 0x80;

struct Varint {
  std::uint64_t value;
  const std::uint8_t* next;  // null if the varint is refused
};

// Why the varint at `p` is refused, and where; or where it ends.
Stop check_varint(const std::uint8_t* p, const std::uint8_t* end);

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

// Right for every input; the two after it only add shortcuts.
Varint read_any_varint(const std::uint8_t* p, const std::uint8_t* end);

// A branch for each byte: the quickest where the size can be predicted, as a field's can.
CANON_INLINE Varint read_varint(const std::uint8_t* p, const std::uint8_t* end) {
  // One byte cannot be overlong.
  if (p != end && *p < kVarintGoesOn) [[likely]]
    return {*p, p + 1};
  if (between(p, end) >= kMaxVarintSize) [[likely]] {
    std::uint64_t value = *p & 0x7f;
#pragma GCC unroll 8
    for (std::size_t i = 1; i < kMaxVarintSize - 1; ++i) {
      value |= std::uint64_t{p[i] & 0x7fU} << 7 * i;
      if (static_cast<std::int8_t>(p[i]) > 0) return {value, p + i + 1};
      if (p[i] == 0) break;
    }
  }
  return read_any_varint(p, end);
}

// No branch for the longer sizes, for numbers of mixed magnitudes.
CANON_INLINE Varint read_mixed_varint(const std::uint8_t* p, const std::uint8_t* end) {
  if (between(p, end) < 8) [[unlikely]]
    return read_any_varint(p, end);
  if (*p < kVarintGoesOn) return {*p, p + 1};
  if (static_cast<std::int8_t>(p[1]) > 0) return {(*p & 0x7fU) | std::uint64_t{p[1]} << 7, p + 2};
  std::uint64_t word = load_little(p);
  const std::uint64_t last_bytes = ~word & each_byte(kVarintGoesOn);
  if (last_bytes == 0) [[unlikely]]
    return read_any_varint(p, end);
  const std::size_t last = static_cast<unsigned>(std::countr_zero(last_bytes)) / 8;
  if (p[last] == 0) [[unlikely]]
    return read_any_varint(p, end);
  word &= last_bytes ^ (last_bytes - 1);
  word = (word & 0x007f007f007f007f) | (word & 0x7f007f007f007f00) >> 1;
  word = (word & 0x00003fff00003fff) | (word & 0x3fff00003fff0000) >> 2;
  word = (word & 0x000000000fffffff) | (word & 0x0fffffff00000000) >> 4;
  return {word, p + last + 1};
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

// Content was written after one byte kept for its length or count, at `place`. Writes `number`
// there, moving the content up if it takes more. Returns the content's new end.
std::uint8_t* widen_varint(std::uint8_t* place, std::uint64_t number, std::uint8_t* end);

}  // namespace canon::detail
