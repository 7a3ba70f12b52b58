// Checking and copying text from a caller's memory. Short ASCII is done in the caller's own code,
// in words, so a literal costs only its stores. Each function needs room for the text and 32 more
// bytes.
#pragma once

#include <canon/detail/emitter_core.hpp>

// GCC cannot always see that the size picks the branch, and warns of the loads in the others.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Warray-bounds"

namespace canon::inline CANON_ABI::detail {

// Writes the length and the content. Gives the end, or null if the text is not UTF-8.
CANON_API std::uint8_t* put_any_text(std::uint8_t* out, Bytes text) noexcept;

inline constexpr std::uint64_t kNonAsciiBits = each_byte(0x80);

// Copies two words from the start and two from the end, which between them cover `size` bytes.
// Gives all their bits together.
template <class Word>
CANON_INLINE Word copy_four_words(std::uint8_t* out, const std::uint8_t* from, std::size_t size) {
  assert(size >= sizeof(Word) && size <= 4 * sizeof(Word));
  const auto copy = [=](std::size_t offset) {
    Word word = 0;
    std::memcpy(&word, from + offset, sizeof word);
    std::memcpy(out + offset, &word, sizeof word);
    return word;
  };
  const std::size_t last = size - sizeof(Word);
  const std::size_t second = last < sizeof(Word) ? last : sizeof(Word);
  return copy(0) | copy(second) | copy(last - second) | copy(last);
}

// The same as put_any_text.
CANON_INLINE std::uint8_t* put_text_inline(std::uint8_t* out, Bytes text) {
  const std::size_t size = text.size();
  std::uint64_t bits = kNonAsciiBits;
  if (size - 4 <= 12) {
    bits = copy_four_words<std::uint32_t>(out + 1, text.data(), size);
  } else if (size < 4) {
    bits = load_few(text.data(), size);
    store_little(out + 1, bits);
  } else if (size <= 32) {
    bits = copy_four_words<std::uint64_t>(out + 1, text.data(), size);
  }
  if ((bits & kNonAsciiBits) != 0) return put_any_text(out, text);
  *out = static_cast<std::uint8_t>(size);
  return out + 1 + size;
}

// The same for a key, whose head it also gives.
CANON_INLINE std::uint8_t* put_key_inline(std::uint8_t* out, Bytes key, KeyHead& head) {
  const std::uint8_t* const from = key.data();
  const std::size_t size = key.size();
  if (size > 16) {
    head = {load_big(from), load_big(from + 8)};
    return put_text_inline(out, key);
  }
  std::uint64_t first = 0;
  std::uint64_t second = 0;
  if (size >= 8) {
    first = load_little(from);
    second = load_little(from + size - 8) >> (64 - 4 * size) >> (64 - 4 * size);
  } else {
    first = load_few(from, size);
  }
  head = {std::byteswap(first), std::byteswap(second)};
  if (((first | second) & kNonAsciiBits) != 0) [[unlikely]]
    return put_any_text(out, key);
  *out = static_cast<std::uint8_t>(size);
  store_little(out + 1, first);
  store_little(out + 9, second);
  return out + 1 + size;
}

}  // namespace canon::inline CANON_ABI::detail

#pragma GCC diagnostic pop
