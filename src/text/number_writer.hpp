// Writing numbers: the normal form (spec N2, N4, N5) and RFC 8785's.
// Each function needs kSlack bytes of room, and returns the end of what it wrote.
#pragma once

#include <dragonbox/dragonbox.h>

#include <array>

#include <canon/detail/grammar.hpp>
#include "text/escape.hpp"
#include "text/numbers.hpp"

namespace canon::inline CANON_ABI::detail {

inline constexpr auto kPowersOfTen = [] {
  std::array<std::uint64_t, 20> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

// The eight digits of a number below 10^8, one a byte, the first lowest.
CANON_INLINE std::uint64_t eight_digits(std::uint64_t number) {
  // Each step splits every lane in two, by multiplying with a reciprocal.
  const std::uint64_t high = number * 109951163 >> 40;
  const std::uint64_t fours = high | (number - high * 10000) << 32;
  const std::uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007f0000007f;
  const std::uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
  const std::uint64_t tens = (twos * 103 >> 10) & 0x000f000f000f000f;
  return tens | (twos - tens * 10) << 8;
}

CANON_INLINE std::uint8_t* put_eight_digits(std::uint8_t* out, std::uint64_t number) {
  store_little(out, eight_digits(number) | each_byte('0'));
  return out + 8;
}

// Of a number other than zero.
CANON_INLINE int digit_count(std::uint64_t number) {
  // 1233 / 4096 is just under log10(2).
  const int estimate = static_cast<int>(std::bit_width(number | 1)) * 1233 >> 12;
  return estimate + (number >= kPowersOfTen[estimate] ? 1 : 0);
}

// A number below 10^8, with no leading zeros.
CANON_INLINE std::uint8_t* put_few_digits(std::uint8_t* out, std::uint64_t number) {
  // The digits of each number below 1000, and in the last byte their count.
  static constexpr auto kSmall = [] {
    std::array<std::array<std::uint8_t, 4>, 1000> rows{};
    for (std::size_t n = 0; n < rows.size(); ++n) {
      rows[n][3] = n < 10 ? 1 : n < 100 ? 2 : 3;
      for (std::size_t i = rows[n][3], rest = n; i > 0; rest /= 10)
        rows[n][--i] = static_cast<std::uint8_t>('0' + rest % 10);
    }
    return rows;
  }();
  if (number < kSmall.size()) {
    const auto& row = kSmall[static_cast<std::size_t>(number)];
    std::memcpy(out, &row, sizeof row);
    return out + row[3];
  }
  const int count = digit_count(number);
  store_little(out, (eight_digits(number) | each_byte('0')) >> 8 * (8 - count));
  return out + count;
}

CANON_INLINE std::uint8_t* put_digits(std::uint8_t* out, std::uint64_t number) {
  constexpr std::uint64_t kEight = kPowersOfTen[8];
  if (number < kEight) return put_few_digits(out, number);
  const std::uint64_t high = number / kEight;
  out = high < kEight ? put_few_digits(out, high)
                      : put_eight_digits(put_few_digits(out, high / kEight), high % kEight);
  return put_eight_digits(out, number % kEight);
}

CANON_INLINE std::uint8_t* put_sign(std::uint8_t* out, bool negative) {
  *out = '-';
  return out + (negative ? 1 : 0);
}

CANON_INLINE std::uint8_t* put_int_text(std::uint8_t* out, std::int64_t value) {
  return put_digits(put_sign(out, value < 0), magnitude(value));
}

// The shortest digits of a float's magnitude, padded with zeros to the 17 that any float needs.
class Decimal {
 public:
  static constexpr int kDigits = 17;

  // Of any float but zero.
  template <Form Of>
  CANON_INLINE static Decimal of(std::uint64_t bits) {
    namespace policy = jkj::dragonbox::policy;
    constexpr auto kTies = [] {
      if constexpr (Of == Form::canon) {
        return policy::binary_to_decimal_rounding::away_from_zero;
      } else {
        return policy::binary_to_decimal_rounding::to_even;
      }
    }();
    // Trailing zeros are cheaper to count among the digits than to divide away.
    const auto decimal = jkj::dragonbox::to_decimal(
        std::bit_cast<double>(bits), policy::sign::ignore, policy::trailing_zero::ignore, kTies);
    return {decimal.significand, decimal.exponent};
  }

  // How many digits come before the point; zero or less if zeros come between it and the first.
  [[nodiscard]] CANON_INLINE int whole() const { return whole_; }

  // How many digits there are before the padding.
  [[nodiscard]] CANON_INLINE int count() const {
    // The added bit spares the count of bits its branch for zero.
    const int in_middle = (static_cast<int>(std::bit_width(middle_ << 1 | 1)) + 6) / 8;
    const int in_last = (static_cast<int>(std::bit_width(last_ << 1 | 1)) + 6) / 8;
    return 1 + (in_last != 0 ? 8 + in_last : in_middle);
  }

  // Writes all kDigits.
  CANON_INLINE void put(std::uint8_t* out) const {
    *out = static_cast<std::uint8_t>('0' + first_);
    store_little(out + 1, middle_ | each_byte('0'));
    store_little(out + 9, last_ | each_byte('0'));
  }

  // Writes all kDigits, with a point after the first `point` of them.
  CANON_INLINE void put_with_point(std::uint8_t* out, int point) const {
    put(out + 1);
    if (point < 8) [[likely]] {
      const std::uint64_t start = first_ | middle_ << 8 | each_byte('0');
      const std::uint64_t after = ~std::uint64_t{0} << 8 * point;
      store_little(out, (start & ~after) | (start & after) << 8);
    } else {
      std::memmove(out, out + 1, point);
    }
    out[point] = '.';
  }

 private:
  CANON_INLINE Decimal(std::uint64_t digits, int exponent) {
    const int count = digit_count(digits);
    whole_ = count + exponent;
    digits *= kPowersOfTen[kDigits - count];
    const std::uint64_t high = digits / kPowersOfTen[8];
    first_ = static_cast<std::uint32_t>(high) / 100000000U;
    middle_ = eight_digits(high - first_ * kPowersOfTen[8]);
    last_ = eight_digits(digits - high * kPowersOfTen[8]);
  }

  std::uint64_t first_;
  std::uint64_t middle_;
  std::uint64_t last_;
  int whole_;
};

template <Form Of>
CANON_INLINE std::uint8_t* put_float_text(std::uint8_t* out, std::uint64_t bits) {
  constexpr bool kCanon = Of == Form::canon;
  // How far left and right of the first digit the point may be in a plain decimal.
  constexpr int kMostZeros = kCanon ? 3 : 5;
  constexpr int kMostWhole = kCanon ? 16 : 21;

  if (bits == 0) {
    std::memcpy(out, "0.0", 4);
    return out + (kCanon ? 3 : 1);
  }
  const Decimal decimal = Decimal::of<Of>(bits);
  const int count = decimal.count();
  const int whole = decimal.whole();
  out = put_sign(out, (bits & kSignBit) != 0);

  if (whole > kMostWhole || whole < -kMostZeros) [[unlikely]] {
    decimal.put_with_point(out, 1);
    out += count == 1 ? 1 : count + 1;
    *out++ = 'e';
    if (!kCanon && whole > 0) *out++ = '+';
    return put_int_text(out, whole - 1);
  }
  if (whole <= 0) {
    store_little(out, load_little("0.000000"));
    decimal.put(out + 2 - whole);
    return out + 2 - whole + count;
  }
  if (!kCanon && count <= whole) {
    store_little(out + Decimal::kDigits, each_byte('0'));
    decimal.put(out);
    return out + whole;
  }
  decimal.put_with_point(out, whole);
  return out + 1 + std::max(count, whole + 1);
}

}  // namespace canon::inline CANON_ABI::detail
