// The method of Keiser and Lemire ("Validating UTF-8 in less than one instruction per byte"): three
// nibbles of each pair of neighbouring bytes are enough to tell what is wrong with the pair.
#include "wire/utf8.hpp"

#include "wire/block.hpp"

namespace canon::inline CANON_ABI::detail {
namespace {

// A set of nibbles, as bits.
constexpr unsigned nibbles(unsigned from, unsigned to) { return (2U << to) - (1U << from); }

constexpr unsigned kAny = nibbles(0x0, 0xf);
constexpr unsigned kAscii = nibbles(0x0, 0x7);
constexpr unsigned kContinuation = nibbles(0x8, 0xb);
constexpr unsigned kLead = nibbles(0xc, 0xf);

struct Pairs {
  unsigned first_high;
  unsigned first_low;
  unsigned second_high;
};

// What B7 leaves out. Each row has a bit in the tables.
constexpr std::array<Pairs, 8> kSuspect{{
    {kAscii, kAny, kContinuation},
    {kLead, kAny, kAscii | kLead},
    {1 << 0xc, nibbles(0x0, 0x1), kAny},                 // overlong in two bytes
    {1 << 0xe, 1 << 0x0, nibbles(0x8, 0x9)},             // overlong in three
    {1 << 0xe, 1 << 0xd, nibbles(0xa, 0xb)},             // a surrogate
    {1 << 0xf, 1 << 0x0 | nibbles(0x5, 0xf), 1 << 0x8},  // overlong in four, or past U+10FFFF
    {1 << 0xf, nibbles(0x4, 0xf), nibbles(0x9, 0xb)},    // past U+10FFFF
    {kContinuation, kAny, kContinuation},                // right only in a long enough sequence
}};

// Sixteen entries, over and over.
using NibbleTable = std::array<std::uint8_t, 64>;

constexpr NibbleTable table_of(unsigned Pairs::* nibble) {
  NibbleTable table{};
  for (std::size_t i = 0; i < table.size(); ++i) {
    for (std::size_t row = 0; row < kSuspect.size(); ++row) {
      table[i] |= static_cast<std::uint8_t>((kSuspect[row].*nibble >> i % 16 & 1) << row);
    }
  }
  return table;
}

constexpr NibbleTable kFirstHigh = table_of(&Pairs::first_high);
constexpr NibbleTable kFirstLow = table_of(&Pairs::first_low);
constexpr NibbleTable kSecondHigh = table_of(&Pairs::second_high);

}  // namespace
}  // namespace canon::inline CANON_ABI::detail

CANON_KERNEL_BEGIN
namespace {

using Lanes = Wide::Lanes;

#if defined(CANON_KERNEL_AVX512)
#define CANON_WIDE(operation) _mm512_##operation
using Native = __m512i;
#elif defined(CANON_KERNEL_AVX2)
#define CANON_WIDE(operation) _mm256_##operation
using Native = __m256i;
#else
#define CANON_WIDE(operation) simde_mm_##operation
using Native = simde__m128i;
#endif

// The entry for each byte's low or, with `Shift` 4, high nibble.
template <int Shift>
CANON_INLINE Lanes look_up(const NibbleTable& table, Lanes bytes) {
  using Words [[gnu::vector_size(Wide::kSize)]] = std::uint16_t;
  const Lanes index = Lanes(Words(bytes) >> Shift) & Wide::of(0x0f).lanes;
#if defined(CANON_KERNEL_AVX512) || defined(CANON_KERNEL_AVX2) || defined(__aarch64__)
  return Lanes(CANON_WIDE(shuffle_epi8)(Native(Wide::load(table.data()).lanes), Native(index)));
#elifdef __wasm_simd128__
  return Lanes(wasm_i8x16_swizzle(v128_t(Wide::load(table.data()).lanes), v128_t(index)));
#else
  // With no shuffle, a comparison for each of the few places where the table changes.
  Lanes entry = Lanes{} + table[0];
#pragma GCC unroll 16
  for (std::int8_t below = 0; below < 15; ++below) {
    entry ^= Lanes(Wide::Signed(index) > below) &
             static_cast<std::uint8_t>(table[below] ^ table[below + 1]);
  }
  return entry;
#endif
}

// The top bit is set in each byte that is at least `bound`, which is above 0x80.
CANON_INLINE Lanes reaching(Lanes bytes, std::uint8_t bound) {
  return Lanes(CANON_WIDE(subs_epu8)(Native(bytes), Native(Wide::of(bound - 0x80).lanes)));
}

// For each of `bytes`, the one that comes `Distance` earlier in the text.
template <int Distance>
CANON_INLINE Lanes earlier(Wide before, Wide bytes) {
#if defined(CANON_KERNEL_AVX512) || defined(CANON_KERNEL_AVX2)
  // The shift works within each 16 bytes, so it is given the 16 before each.
#ifdef CANON_KERNEL_AVX512
  const Native lower =
      _mm512_maskz_alignr_epi64(0xff, Native(bytes.lanes), Native(before.lanes), 6);
#else
  const Native lower = _mm256_permute2x128_si256(Native(before.lanes), Native(bytes.lanes), 0x21);
#endif
  return Lanes(CANON_WIDE(alignr_epi8)(Native(bytes.lanes), lower, 16 - Distance));
#else
  return Lanes(simde_mm_slli_si128(Native(bytes.lanes), Distance)) |
         Lanes(simde_mm_srli_si128(Native(before.lanes), 16 - Distance));
#endif
}

// Not zero for each of `bytes` that cannot follow those before it.
CANON_INLINE Lanes faults(Wide before, Wide bytes) {
  const Lanes first = earlier<1>(before, bytes);
  const Lanes suspect = look_up<4>(kFirstHigh, first) & look_up<0>(kFirstLow, first) &
                        look_up<4>(kSecondHigh, bytes.lanes);
  const Lanes third_or_fourth =
      reaching(earlier<2>(before, bytes), 0xe0) | reaching(earlier<3>(before, bytes), 0xf0);
  return suspect ^ (third_or_fourth & Wide::of(0x80).lanes);
}

}  // namespace

bool is_utf8(Bytes text, const std::uint8_t* readable_end) {
  assert(text.data() + text.size() <= readable_end);
  if (!kShortcuts) return find_invalid_utf8(text) == text.data() + text.size();
  const std::uint8_t* p = text.data();
  std::size_t left = text.size();
  Wide before{};
  Wide found{};
  // Long text is often ASCII but for a few characters.
  for (; left >= 2 * Wide::kSize; left -= 2 * Wide::kSize, p += 2 * Wide::kSize) {
    const Wide first = Wide::load(p);
    const Wide second = Wide::load(p + Wide::kSize);
    if (Wide{before.lanes | first.lanes | second.lanes}.non_ascii() == 0) continue;
    found.lanes |= faults(before, first) | faults(first, second);
    before = second;
  }
  if (left >= Wide::kSize) {
    const Wide bytes = Wide::load(p);
    found.lanes |= faults(before, bytes);
    before = bytes;
    left -= Wide::kSize;
    p += Wide::kSize;
  }
  // The zeros after the text expose a sequence that it cuts short.
  found.lanes |= faults(before, Wide::load_first(p, left, readable_end));
  return found.common_start(Wide{}) == Wide::kSize;
}

CANON_KERNEL_END
