// Checking varints (spec B3), and making room for one.
#pragma once

#include <canon/detail/varint.hpp>
#include "wire/status.hpp"

namespace canon::inline CANON_ABI::detail {

// Why the varint at `p` is refused, and where; or where it ends.
Stop check_varint(const std::uint8_t* p, const std::uint8_t* end);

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

// Content was written after one byte kept for its length or count, at `place`. Writes `number`
// there, moving the content up if it takes more. Returns the content's new end.
std::uint8_t* widen_varint(std::uint8_t* place, std::uint64_t number, std::uint8_t* end);

}  // namespace canon::inline CANON_ABI::detail
