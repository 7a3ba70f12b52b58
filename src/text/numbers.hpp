// What the text of a number means (spec T3, T4), and what RFC 8785 makes of it.
#pragma once

#include <canon/convert.hpp>

#include "wire/status.hpp"

namespace canon::inline CANON_ABI::detail {

// The rules that text is read by. RFC 8785 has only doubles, no negative zero and no bytes.
enum class Reading : std::uint8_t { canon, jcs_exact, jcs_rounded };

constexpr Reading jcs_reading(Ints ints) {
  return ints == Ints::exact ? Reading::jcs_exact : Reading::jcs_rounded;
}

// Every integer up to this magnitude is a double, and RFC 8785 spells it as it is.
inline constexpr std::uint64_t kLargestSafeInt = std::uint64_t{1} << 53;

struct Number {
  Stop stop;
  Kind kind;           // integer or floating
  std::uint64_t bits;  // of either
};

// Reads the number at `p`. Right for every number, and the only source of their refusals.
Number read_any_number(const std::uint8_t* p, const std::uint8_t* end, Reading reading);

}  // namespace canon::inline CANON_ABI::detail
