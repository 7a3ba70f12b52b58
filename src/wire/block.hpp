// A vector of bytes: all that differs between the kernels' ways of scanning.
#pragma once

#include <algorithm>
#include <array>
#include <type_traits>

#include <canon/detail/word.hpp>
#include "wire/kernel.hpp"

#if defined(CANON_KERNEL_AVX2) || defined(CANON_KERNEL_AVX512)
#include <immintrin.h>
#else
#include <simde/x86/ssse3.h>
#endif

namespace canon::inline CANON_ABI::detail {

// Buffers that the library owns have this much room after their content, so that whole vectors
// can be read and written there.
inline constexpr std::size_t kSlack = 256;

struct alignas(64) RepeatedByte {
  std::array<std::uint8_t, 64> bytes;
};

// Out of the compiler's sight, so that it compares with a row in memory and does not build the row
// anew each time.
[[gnu::visibility("hidden")]] extern const std::array<RepeatedByte, 256> kRepeated;

template <std::size_t Size>
struct VectorTypes {
  using Unsigned [[gnu::vector_size(Size)]] = std::uint8_t;
  using Signed [[gnu::vector_size(Size)]] = std::int8_t;
};

}  // namespace canon::inline CANON_ABI::detail

CANON_KERNEL_BEGIN

// std::countr_zero, without the branch for zero that GCC may leave in it.
template <class Bits>
CANON_INLINE std::size_t first_bit(Bits bits) {
#if defined(CANON_KERNEL_AVX2) || defined(CANON_KERNEL_AVX512)
  if constexpr (sizeof bits == 4) {
    return _tzcnt_u32(bits);
  } else {
    return _tzcnt_u64(bits);
  }
#else
  return static_cast<unsigned>(std::countr_zero(bits));
#endif
}

// A comparison gives a Mask with a bit for each byte, the first byte lowest.
template <std::size_t Size>
struct Vector {
  using Lanes = typename VectorTypes<Size>::Unsigned;
  using Signed = typename VectorTypes<Size>::Signed;
  using Mask = std::conditional_t<Size == 64, std::uint64_t, std::uint32_t>;
  static constexpr std::size_t kSize = Size;

  Lanes lanes;

  CANON_INLINE static Vector load(const std::uint8_t* p) {
    Vector vector;
    std::memcpy(&vector.lanes, p, Size);
    return vector;
  }

  // Reads nothing from `end` on, and has zeros there.
  CANON_INLINE static Vector load(const std::uint8_t* p, const std::uint8_t* end) {
    if (between(p, end) >= Size) [[likely]]
      return load(p);
    return load_first(p, between(p, end), end);
  }

  // The first `size` bytes, at most kSize, then zeros. Reads nothing from `end` on.
  CANON_INLINE static Vector load_first(const std::uint8_t* p, std::size_t size,
                                        [[maybe_unused]] const std::uint8_t* end) {
    assert(size <= Size && size <= between(p, end));
#ifdef CANON_KERNEL_AVX512
    if constexpr (Size == 64) {
      return {Lanes(_mm512_maskz_loadu_epi8(first_bits(size), p))};
    } else {
      return {Lanes(_mm256_maskz_loadu_epi8(first_bits(size), p))};
    }
#else
    static constexpr auto kOnesThenZeros = [] {
      std::array<std::uint8_t, 2 * Size> bytes{};
      std::fill_n(bytes.begin(), Size, 0xff);
      return bytes;
    }();
    if (between(p, end) >= Size) [[likely]] {
      return {load(p).lanes & load(&kOnesThenZeros[Size - size]).lanes};
    }
    return load_exactly(p, size);
#endif
  }

  CANON_INLINE void store(std::uint8_t* out) const { std::memcpy(out, &lanes, Size); }

  CANON_INLINE static Vector of(std::uint8_t byte) { return load(kRepeated[byte].bytes.data()); }

#ifdef CANON_KERNEL_AVX512
  [[nodiscard]] CANON_INLINE Mask equal(Vector other) const {
    return compare<_MM_CMPINT_EQ>(other);
  }
  [[nodiscard]] CANON_INLINE Mask at_most(Vector other) const {
    return compare<_MM_CMPINT_LE>(other);
  }

  // As signed bytes, so all that is not ASCII is below all that is.
  [[nodiscard]] CANON_INLINE Mask signed_below(Vector other) const {
    if constexpr (Size == 64) {
      return _mm512_cmplt_epi8_mask(__m512i(lanes), __m512i(other.lanes));
    } else {
      return _mm256_cmplt_epi8_mask(__m256i(lanes), __m256i(other.lanes));
    }
  }
#else
  [[nodiscard]] CANON_INLINE Mask equal(Vector other) const {
    return top_bits(lanes == other.lanes);
  }
  [[nodiscard]] CANON_INLINE Mask at_most(Vector other) const {
    return top_bits(lanes <= other.lanes);
  }

  [[nodiscard]] CANON_INLINE Mask signed_below(Vector other) const {
    return top_bits(Signed(lanes) < Signed(other.lanes));
  }
#endif
  [[nodiscard]] CANON_INLINE Mask equal(std::uint8_t byte) const { return equal(of(byte)); }
  // Controls, quotes and backslashes; with `NonAscii`, those bytes too. Flipping one bit puts the
  // quote next to the controls, which saves a comparison.
  template <bool NonAscii = false>
  [[nodiscard]] CANON_INLINE Mask needing_escape() const {
    const Vector flipped{lanes ^ of('"' ^ ' ').lanes};
#ifdef CANON_KERNEL_AVX512
    return (NonAscii ? flipped.signed_below(of(' ' + 1)) : flipped.at_most(of(' '))) | equal('\\');
#else
    const auto low = NonAscii ? Signed(flipped.lanes) < Signed(of(' ' + 1).lanes)
                              : flipped.lanes <= of(' ').lanes;
    return top_bits(low | (lanes == of('\\').lanes));
#endif
  }
  [[nodiscard]] CANON_INLINE Mask at_least(std::uint8_t byte) const {
    return of(byte).at_most(*this);
  }
  [[nodiscard]] CANON_INLINE Mask non_ascii() const { return top_bits(lanes); }

  // How many bytes the two start with in common.
  [[nodiscard]] CANON_INLINE std::size_t common_start(Vector other) const {
    return first(~equal(other));
  }

  // The index of the first byte in the mask, or kSize.
  CANON_INLINE static std::size_t first(Mask bytes) {
    if constexpr (Size == 16) bytes |= 1U << Size;
    return first_bit(bytes);
  }

  // The mask of the first `size` bytes, at most kSize.
  CANON_INLINE static Mask first_bits(std::size_t size) {
#if defined(CANON_KERNEL_AVX2) || defined(CANON_KERNEL_AVX512)
    return static_cast<Mask>(_bzhi_u64(~std::uint64_t{0}, static_cast<unsigned>(size)));
#else
    return (1U << size) - 1;
#endif
  }

 private:
  // Put together in registers: a vector that is loaded from several stores must wait for them all.
  CANON_INLINE static Vector load_exactly(const std::uint8_t* p, std::size_t size) {
#ifdef CANON_KERNEL_AVX2
    if (size < 4)
      return {Lanes(_mm256_set_epi64x(0, 0, 0, static_cast<long long>(load_few(p, size))))};
    // Whole groups of four bytes, then those that are left over.
    const __m256i places = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
    const __m256i groups = _mm256_set1_epi32(static_cast<int>(size / 4));
    const __m256i whole =
        _mm256_maskload_epi32(reinterpret_cast<const int*>(p), _mm256_cmpgt_epi32(groups, places));
    const __m256i rest =
        _mm256_set1_epi32(static_cast<int>(load_four(p + size - 4) >> (32 - 8 * (size % 4))));
    return {Lanes(whole | (rest & _mm256_cmpeq_epi32(groups, places)))};
#else
    using Words [[gnu::vector_size(16)]] = std::uint64_t;
    const std::uint64_t low = size < 8 ? load_few(p, size) : load_little(p);
    const std::uint64_t high = size <= 8 ? 0 : load_little(p + size - 8) >> (128 - 8 * size);
    return {Lanes(Words{load_little(&low), load_little(&high)})};
#endif
  }

  template <class Bytewise>
  CANON_INLINE static Mask top_bits(Bytewise bytes) {
#if defined(CANON_KERNEL_AVX2) || defined(CANON_KERNEL_AVX512)
    if constexpr (Size == 64) {
      return _mm512_movepi8_mask(__m512i(bytes));
    } else {
      return static_cast<Mask>(_mm256_movemask_epi8(__m256i(bytes)));
    }
#elifdef __wasm_simd128__
    return wasm_i8x16_bitmask(v128_t(bytes));  // which SIMDe would do a byte at a time
#else
    return static_cast<Mask>(simde_mm_movemask_epi8(simde_mm_loadu_si128(&bytes)));
#endif
  }

#ifdef CANON_KERNEL_AVX512
  template <int Relation>
  [[nodiscard]] CANON_INLINE Mask compare(Vector other) const {
    if constexpr (Size == 64) {
      return _mm512_cmp_epu8_mask(__m512i(lanes), __m512i(other.lanes), Relation);
    } else {
      return _mm256_cmp_epu8_mask(__m256i(lanes), __m256i(other.lanes), Relation);
    }
  }
#endif
};

// A Block suits keys and numbers; a Wide suits what may be long.
#if defined(CANON_KERNEL_AVX512)
using Block = Vector<32>;
using Wide = Vector<64>;
#elif defined(CANON_KERNEL_AVX2)
using Block = Vector<32>;
using Wide = Block;
#else
using Block = Vector<16>;
using Wide = Block;
#endif

// Copies between two of our own buffers, running into their slack.
CANON_INLINE std::uint8_t* copy_with_slack(std::uint8_t* out, const std::uint8_t* from,
                                           std::size_t size) {
  Wide::load(from).store(out);
  if (size <= Wide::kSize) return out + size;
  // A store that straddles a boundary costs two.
  std::size_t done = Wide::kSize - reinterpret_cast<std::uintptr_t>(out) % Wide::kSize;
  do {
    const Wide first = Wide::load(from + done);
    const Wide second = Wide::load(from + done + Wide::kSize);
    first.store(out + done);
    second.store(out + done + Wide::kSize);
    done += 2 * Wide::kSize;
  } while (done < size);
  return out + size;
}

CANON_KERNEL_END
