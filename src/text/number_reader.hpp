// A shortcut for ordinary numbers. It accepts or declines; read_any_number does all the rest.
#pragma once

#include "text/number_writer.hpp"
#include "text/powers_of_ten.hpp"
#include "text/string_reader.hpp"

CANON_KERNEL_BEGIN

inline constexpr std::size_t kMostDigits = 19;  // that always fit in a word

// Up to this many digits are a double exactly, as is a power of ten with as many zeros.
inline constexpr std::size_t kMostExactDigits = 15;

// Whether the caller's program has left the rounding mode as it starts. Quicker than fegetround.
CANON_INLINE bool rounds_to_nearest() {
  static const volatile float kTiny = std::numeric_limits<float>::min();
  const float tiny = kTiny;
  return 1 + tiny == 1 - tiny;
}

// What the shortcut may take in one text.
struct NumberLimits {
  CANON_INLINE explicit NumberLimits(NumberRules rules)
      : largest_int(rules.largest_plain_int()),
        most_digits_to_divide(rules.has_floats() && rounds_to_nearest() ? kMostExactDigits : 0),
        takes_floats(rules.has_floats()),
        floats(rules.floats) {}

  std::uint64_t largest_int;
  std::size_t most_digits_to_divide;
  bool takes_floats;
  Floats floats;
};

// The value of one to four digits.
CANON_INLINE std::uint32_t four_digits(const std::uint8_t* p, std::size_t count) {
  std::uint32_t word = static_cast<std::uint32_t>(load_little(p)) << (32 - 8 * count);
  word = (word & 0x0f0f0f0f) * (10 << 8 | 1) >> 8;
  return (word & 0x00ff00ff) * (100 << 16 | 1) >> 16;
}

// The value of one to eight digits.
CANON_INLINE std::uint64_t few_digits(const std::uint8_t* p, std::size_t count) {
  std::uint64_t word = load_little(p) << (64 - 8 * count);
  word = (word & each_byte(0x0f)) * (10 << 8 | 1) >> 8;
  word = (word & 0x00ff00ff00ff00ff) * (100 << 16 | 1) >> 16;
  return (word & 0x0000ffff0000ffff) * (std::uint64_t{10000} << 32 | 1) >> 32;
}

// The value of one to kMostDigits digits.
CANON_INLINE std::uint64_t digits_value(const std::uint8_t* p, std::size_t count) {
  if (count <= 8) return few_digits(p, count);
  const std::uint64_t low = few_digits(p + count - 8, 8);
  if (count <= 16) return few_digits(p, count - 8) * kPowersOfTen[8] + low;
  return few_digits(p, count - 16) * kPowersOfTen[16] +
         few_digits(p + count - 16, 8) * kPowersOfTen[8] + low;
}

// The digits of a float: `whole` of them at `p`, then a point and `places` more.
struct Mantissa {
  const std::uint8_t* p;
  std::size_t whole;
  std::size_t places;  // if 0, there is no point either

  // Of up to kMostDigits digits, with the point left out.
  [[nodiscard]] CANON_INLINE std::uint64_t value() const {
#ifdef CANON_KERNEL_AVX512
    // With no branch: line the digits up against byte 24, and add them up by halves.
    const __m256i order = __m256i(lining_up<32, 24>());
    const __m256i digits =
        _mm256_maskz_permutexvar_epi8(_mm256_testn_epi8_mask(order, __m256i(Block::of(0x80).lanes)),
                                      order, __m256i(Block::load(p).lanes & Block::of(0x0f).lanes));
    const __m256i twos = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(1 << 8 | 10));
    const __m256i fours = _mm256_madd_epi16(twos, _mm256_set1_epi32(1 << 16 | 100));
    const __m128i eights =
        _mm_madd_epi16(_mm256_maskz_cvtepi32_epi16(0xff, fours), _mm_set1_epi32(1 << 16 | 10000));
    const auto high = static_cast<std::uint64_t>(_mm_cvtsi128_si64(eights));
    return (high & 0xffffffff) * kPowersOfTen[16] + (high >> 32) * kPowersOfTen[8] +
           static_cast<std::uint32_t>(_mm_extract_epi32(eights, 2));
#elif defined(CANON_KERNEL_AVX2)
    // The same with no shuffle across halves: two loads end where the last digit would be, one as
    // seen from before the point and one from after it.
    static constexpr auto kLast = [] {
      std::array<std::uint8_t, 64> zeros_then_nibbles{};
      std::fill_n(&zeros_then_nibbles[32], 32, 0x0f);
      return zeros_then_nibbles;
    }();
    const std::uint8_t* const from = p + whole + places - 32;
    const Block::Lanes after = Block::load(&kLast[places]).lanes;
    const Block::Lanes before = Block::load(&kLast[whole + places]).lanes ^ after;
    const auto digits =
        __m256i((Block::load(from).lanes & before) | (Block::load(from + 1).lanes & after));
    const __m256i twos = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(1 << 8 | 10));
    const __m256i fours = _mm256_madd_epi16(twos, _mm256_set1_epi32(1 << 16 | 100));
    const __m128i eights = _mm_madd_epi16(
        _mm_packus_epi32(_mm256_castsi256_si128(fours), _mm256_extracti128_si256(fours, 1)),
        _mm_set1_epi32(1 << 16 | 10000));
    const auto low = static_cast<std::uint64_t>(_mm_extract_epi64(eights, 1));
    return static_cast<std::uint32_t>(_mm_extract_epi32(eights, 1)) * kPowersOfTen[16] +
           (low & 0xffffffff) * kPowersOfTen[8] + (low >> 32);
#else
    return digits_value(p, whole) * kPowersOfTen[places] +
           (places == 0 ? 0 : digits_value(p + whole + 1, places));
#endif
  }

  // The same of up to kMostExactDigits digits.
  [[nodiscard]] CANON_INLINE double exact_value() const {
#if defined(CANON_KERNEL_AVX2) || defined(CANON_KERNEL_AVX512)
    // All in vector registers, so that the parser's own work need not queue behind it.
    using Half = Vector<16>;
    const __m128i digits = _mm_shuffle_epi8(__m128i(Half::load(p).lanes & Half::of(0x0f).lanes),
                                            __m128i(lining_up<16, 16>()));
    const __m128i twos = _mm_maddubs_epi16(digits, _mm_set1_epi16(1 << 8 | 10));
    const __m128i fours = _mm_madd_epi16(twos, _mm_set1_epi32(1 << 16 | 100));
    const __m128d eights = _mm_cvtepi32_pd(
        _mm_madd_epi16(_mm_packus_epi32(fours, fours), _mm_set1_epi32(1 << 16 | 10000)));
    return eights[0] * 1e8 + eights[1];
#else
    return static_cast<double>(static_cast<std::int64_t>(value()));
#endif
  }

 private:
  // For each lane, which byte it takes so that the last digit lands just before `End`. Negative
  // for the lanes before the first digit.
  template <std::size_t Size, std::size_t End>
  [[nodiscard]] CANON_INLINE typename Vector<Size>::Lanes lining_up() const {
    static constexpr auto kRows = [] {
      std::array<std::array<std::uint8_t, 64>, 2> rows{};
      for (std::size_t i = 0; i < 64; ++i) {
        rows[0][i] = static_cast<std::uint8_t>(i - End);
        rows[1][i] = i < End ? 0 : 1;  // steps over the point
      }
      return rows;
    }();
    return Vector<Size>::load(&kRows[0][whole + places]).lanes +
           Vector<Size>::load(&kRows[1][places]).lanes;
  }
};

inline constexpr auto kExactPowersOfTen = [] {
  std::array<double, kMostExactDigits> powers{};
  for (std::size_t i = 0; i < powers.size(); ++i) powers[i] = static_cast<double>(kPowersOfTen[i]);
  return powers;
}();

CANON_INLINE std::uint64_t high_product(std::uint64_t a, std::uint64_t b) {
  __extension__ using Product = unsigned __int128;
  return static_cast<std::uint64_t>(Product{a} * b >> 64);
}

// The double nearest to `digits` times ten to the `exponent`, by the first step of Eisel and
// Lemire's method. It declines zero, the ends of the range, near ties, and what `floats` may
// refuse.
CANON_INLINE bool round_product(std::uint64_t digits, int exponent, Floats floats,
                                std::uint64_t& bits) {
  if (digits == 0 || exponent < kLeastPower || exponent > kGreatestPower) return false;
  const int zeros = std::countl_zero(digits);
  std::uint64_t product =
      high_product(digits << zeros, kLeadingBitsOfPower[exponent - kLeastPower]);
  const std::uint64_t top = product >> 63;
  product <<= 1 - top;
  // The true product is less than 4 above this one, which matters only beside half of the 11 bits
  // that are rounded away.
  const std::uint64_t rest = product & 0x7ff;
  if (rest - 0x3fc <= 4) return false;
  if (floats == Floats::exact) [[unlikely]] {
    // The double prints as these digits if it is within half of the last one's unit.
    const std::uint64_t twice_distance = 2 * std::min(rest + 4, 0x800 - rest) + 8;
    if (high_product(twice_distance, digits) != 0 || twice_distance * digits > product)
      return false;
  }
  const int twos = binary_exponent_of_power(exponent) + 63 - zeros;
  // The leading bit, and any carry from rounding, add to the exponent.
  bits = ((1022 + top + twos) << 52) + (((product >> 10) + 1) >> 1);
  return true;
}

CANON_INLINE bool is_exponent_mark(std::uint8_t c) { return (c | 0x20) == 'e'; }

// What the shortcut made of a number. A null `out` declines it.
struct PlainNumber {
  std::size_t size;  // of its text
  std::uint8_t* out;
};

// `p` is at its first digit, after `sign` bytes of minus sign.
CANON_INLINE PlainNumber read_plain_int(const std::uint8_t* p, std::size_t sign, std::size_t digits,
                                        std::uint8_t* out, const NumberLimits& limits) {
  if (sign == 0 && digits <= 4) {
    if (digits == 1) return {1, put_small_int(out, *p - '0')};
    if (*p == '0') [[unlikely]]
      return {};
    return {digits, put_small_int(out, four_digits(p, digits))};
  }
  if (digits - 1 >= kMostDigits || *p == '0') [[unlikely]]
    return {};
  const std::uint64_t value = digits_value(p, digits);
  if (value > limits.largest_int) [[unlikely]]
    return {};
  return {sign + digits,
          put_int(out, static_cast<std::int64_t>((value ^ (std::uint64_t{0} - sign)) + sign))};
}

// `size` is that of the text up to any exponent, and `marks` are as for read_plain_number.
CANON_INLINE PlainNumber read_plain_float(Mantissa mantissa, std::size_t sign, std::size_t size,
                                          std::uint32_t marks, std::uint8_t* out,
                                          const NumberLimits& limits) {
  const std::uint8_t* const p = mantissa.p - sign;
  // Zero may come first only on its own. As one test, this has no branch on the digit.
  if (mantissa.whole - 1 > (*mantissa.p - std::size_t{'0'}) << 5) [[unlikely]]
    return {};

  const std::size_t digits = mantissa.whole + mantissa.places;
  std::uint64_t bits = 0;
  if (digits <= limits.most_digits_to_divide && !is_exponent_mark(p[size])) {
    // One rounding, of a quotient of exact numbers.
    bits =
        std::bit_cast<std::uint64_t>(mantissa.exact_value() / kExactPowersOfTen[mantissa.places]);
  } else {
    if (!limits.takes_floats) [[unlikely]]
      return {};
    if (digits > kMostDigits) [[unlikely]] {
      if (*mantissa.p != '0') return {};
    }
    int exponent = -static_cast<int>(mantissa.places);
    if (is_exponent_mark(p[size])) [[unlikely]] {
      const bool down = p[size + 1] == '-';
      const std::size_t first = size + (down || p[size + 1] == '+' ? 2 : 1);
      const std::size_t count = first_bit(marks >> first);
      if (count - 1 >= 4) return {};
      const auto power = static_cast<int>(four_digits(p + first, count));
      exponent += down ? -power : power;
      size = first + count;
    }
    if (!round_product(mantissa.value(), exponent, limits.floats, bits)) [[unlikely]]
      return {};
  }
  if (bits < sign) [[unlikely]]
    return {};  // negative zero
  return {size, put_float(out, bits | std::uint64_t{sign} << 63)};
}

// Writes the number that starts with a digit or a minus sign at `p`. `marks` has a bit for each of
// the first 32 bytes that is no digit. Reads up to 40, and 32 before `p`.
CANON_INLINE PlainNumber read_plain_number(const std::uint8_t* p, std::uint32_t marks,
                                           std::uint8_t* out, const NumberLimits& limits) {
  const std::size_t sign = marks & 1;
  marks &= ~1U;
  const std::size_t point = first_bit(marks);
  std::size_t size = point;
  std::size_t places = 0;
  if (p[point] == '.') {
    size = first_bit(marks & (marks - 1));
    places = size - point - 1;
    if (places - 1 >= kMostDigits) [[unlikely]]
      return {};
  } else if (!is_exponent_mark(p[point])) [[likely]] {
    return read_plain_int(p + sign, sign, point - sign, out, limits);
  }
  return read_plain_float({p + sign, point - sign, places}, sign, size, marks, out, limits);
}

CANON_KERNEL_END
