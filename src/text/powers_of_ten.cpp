#include "text/powers_of_ten.hpp"

#include <bit>

namespace canon::inline CANON_ABI::detail {
namespace {

// Enough bits for five to the greatest power, and to leave over 64 after dividing by the least.
// The most significant limb is first. Powers of five have the same leading bits as those of ten.
using Limbs = std::array<std::uint32_t, 28>;

constexpr std::uint64_t leading_bits(const Limbs& limbs) {
  std::size_t top = 0;
  while (limbs[top] == 0) ++top;
  const int zeros = std::countl_zero(limbs[top]);
  return (std::uint64_t{limbs[top]} << 32 | limbs[top + 1]) << zeros |
         std::uint64_t{limbs[top + 2]} << zeros >> 32;
}

constexpr void multiply_by_five(Limbs& limbs) {
  std::uint64_t carry = 0;
  for (std::size_t i = limbs.size(); i-- > 0; carry >>= 32) {
    carry += std::uint64_t{5} * limbs[i];
    limbs[i] = static_cast<std::uint32_t>(carry);
  }
}

constexpr void divide_by_five(Limbs& limbs) {
  std::uint64_t rest = 0;
  for (std::uint32_t& limb : limbs) {
    rest = rest % 5 << 32 | limb;
    limb = static_cast<std::uint32_t>(rest / 5);
  }
}

}  // namespace

constinit const decltype(kLeadingBitsOfPower) kLeadingBitsOfPower = [] {
  std::array<std::uint64_t, kGreatestPower - kLeastPower + 1> table{};
  Limbs rising{};
  rising[rising.size() - 3] = 1;
  for (int power = 0; power <= kGreatestPower; ++power, multiply_by_five(rising)) {
    table[power - kLeastPower] = leading_bits(rising);
  }
  Limbs falling{1};
  for (int power = 0; power >= kLeastPower; --power, divide_by_five(falling)) {
    table[power - kLeastPower] = leading_bits(falling);
  }
  return table;
}();

}  // namespace canon::inline CANON_ABI::detail
