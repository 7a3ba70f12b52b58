// UTF-8, a character at a time (spec B7).
#pragma once

#include <canon/types.hpp>

#include <canon/detail/word.hpp>
#include "wire/block.hpp"

namespace canon::inline CANON_ABI::detail {

struct Character {
  char32_t code;
  std::size_t size;  // 0 if the sequence is ill-formed or cut short
};

// The character that `text`, which is not empty, starts with.
Character first_character(Bytes text);

// The first byte of the first ill-formed sequence, or the end.
const std::uint8_t* find_invalid_utf8(Bytes text);

CANON_INLINE std::uint8_t* put_character(std::uint8_t* out, char32_t code) {
  const auto put = [&out](char32_t byte) { *out++ = static_cast<std::uint8_t>(byte); };
  if (code < 0x80) {
    put(code);
    return out;
  }
  if (code < 0x800) {
    put(0xc0 | code >> 6);
  } else {
    if (code < 0x10000) {
      put(0xe0 | code >> 12);
    } else {
      put(0xf0 | code >> 18);
      put(0x80 | (code >> 12 & 0x3f));
    }
    put(0x80 | (code >> 6 & 0x3f));
  }
  put(0x80 | (code & 0x3f));
  return out;
}

// The verdict of find_invalid_utf8, a vector at a time. It may read up to `readable_end`.
CANON_IN_EACH_KERNEL(bool is_utf8(Bytes text, const std::uint8_t* readable_end))

}  // namespace canon::inline CANON_ABI::detail

CANON_KERNEL_BEGIN

// A shortcut for is_utf8: true only of ASCII that fills more than one vector.
CANON_INLINE bool is_long_ascii(Bytes text) {
  constexpr std::size_t kSize = Wide::kSize;
  if (!kShortcuts || text.size() <= kSize) return false;
  // The vectors overlap where the size is not a multiple of theirs.
  const std::uint8_t* const last = text.data() + text.size() - kSize;
  Wide two{Wide::load(text.data()).lanes | Wide::load(last).lanes};
  for (std::size_t done = kSize; done + kSize < text.size() && two.non_ascii() == 0;
       done += 2 * kSize) {
    const std::uint8_t* const p = text.data() + done;
    // The walk hops over long strings faster than the CPU's own prefetcher follows.
    __builtin_prefetch(p + 2048);
    __builtin_prefetch(p + 2048 + kSize);
    two.lanes = Wide::load(p).lanes |
                Wide::load(text.data() + std::min(done + kSize, text.size() - kSize)).lanes;
  }
  return two.non_ascii() == 0;
}

CANON_KERNEL_END
