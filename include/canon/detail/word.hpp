// Unaligned words, in a stated byte order whatever the CPU's own.
#pragma once

#include <canon/export.h>

#include <bit>
#include <cassert>
#include <cstdint>
#include <cstring>

// For the steps of a hot loop, whose state stays in registers only if all of them are inlined.
// The sanitizers' presets make it plain `inline`, which compiles much sooner.
#ifndef CANON_INLINE
#define CANON_INLINE [[gnu::always_inline]] inline
#endif

namespace canon::inline CANON_ABI::detail {

// A word with `byte` in each of its eight bytes.
constexpr std::uint64_t each_byte(std::uint8_t byte) { return 0x0101010101010101U * byte; }

template <std::endian Order>
CANON_INLINE std::uint64_t load_word(const void* from) {
  std::uint64_t word = 0;
  std::memcpy(&word, from, sizeof word);
  return Order == std::endian::native ? word : std::byteswap(word);
}

template <std::endian Order>
CANON_INLINE void store_word(void* to, std::uint64_t word) {
  if constexpr (Order != std::endian::native) word = std::byteswap(word);
  std::memcpy(to, &word, sizeof word);
}

CANON_INLINE std::uint64_t load_little(const void* from) {
  return load_word<std::endian::little>(from);
}
CANON_INLINE std::uint64_t load_big(const void* from) { return load_word<std::endian::big>(from); }
CANON_INLINE void store_little(void* to, std::uint64_t word) {
  store_word<std::endian::little>(to, word);
}
CANON_INLINE void store_big(void* to, std::uint64_t word) {
  store_word<std::endian::big>(to, word);
}

// The first four bytes, and the first `size` of fewer than eight, as little-endian numbers.
CANON_INLINE std::uint64_t load_four(const std::uint8_t* p) {
  std::uint32_t word = 0;
  std::memcpy(&word, p, sizeof word);
  return std::endian::native == std::endian::little ? word : std::byteswap(word);
}
CANON_INLINE std::uint64_t load_few(const std::uint8_t* p, std::size_t size) {
  assert(size < 8);
  if (size >= 4) return load_four(p) | load_four(p + size - 4) << 8 * (size - 4);
  if (size == 0) return 0;
  const auto byte = [p](std::size_t i) { return std::uint64_t{p[i]} << 8 * i; };
  return byte(0) | byte(size / 2) | byte(size - 1);
}

// Fixes a number in a general register here and now, where the compiler would choose a slower way.
template <class Number>
CANON_INLINE Number opaque(Number number) {
  asm volatile("" : "+r"(number));
  return number;
}

// How many bytes lie in [from, to).
CANON_INLINE std::size_t between(const std::uint8_t* from, const std::uint8_t* to) {
  assert(from <= to);
  return static_cast<std::size_t>(to - from);
}

}  // namespace canon::inline CANON_ABI::detail
