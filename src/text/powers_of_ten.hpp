// The leading 64 bits of the powers of ten, for rounding decimals to doubles.
#pragma once

#include <canon/export.h>

#include <array>
#include <cstdint>

namespace canon::inline CANON_ABI::detail {

// With one to nineteen digits, these give neither a subnormal nor an infinity.
inline constexpr int kLeastPower = -307;
inline constexpr int kGreatestPower = 289;

// Rounded down, and with the top bit set.
[[gnu::visibility("hidden")]] extern const std::array<std::uint64_t, kGreatestPower - kLeastPower +
                                                                         1> kLeadingBitsOfPower;

// The place of that top bit in the power itself. 217706 / 2^16 is near enough to log2(10).
constexpr int binary_exponent_of_power(int power) { return power * 217706 >> 16; }

}  // namespace canon::inline CANON_ABI::detail
