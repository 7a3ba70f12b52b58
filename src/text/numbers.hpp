// What the text of a number means (spec T3, T4), in Canon and in each other form.
#pragma once

#include <canon/detail/word.hpp>
#include <canon/options.hpp>
#include <limits>

#include "wire/status.hpp"

namespace canon::inline CANON_ABI::detail {

// Every integer up to this magnitude is a double, and RFC 8785 spells it as it is.
inline constexpr std::uint64_t kLargestSafeInt = std::uint64_t{1} << 53;

CANON_INLINE std::uint64_t magnitude(std::int64_t value) {
  const auto bits = static_cast<std::uint64_t>(value);
  return value < 0 ? 0 - bits : bits;
}

struct NumberRules {
  Form form = Form::canon;
  Ints ints = Ints::exact;
  Floats floats = Floats::rounded;

  // Up to this magnitude, an integer is read and written as it is.
  [[nodiscard]] constexpr std::uint64_t largest_plain_int() const {
    if (form == Form::jcs) return kLargestSafeInt;
    return form == Form::matrix ? kLargestSafeInt - 1 : std::numeric_limits<std::int64_t>::max();
  }
  [[nodiscard]] constexpr bool has_floats() const {
    return form == Form::canon || form == Form::jcs;
  }
};

struct Number {
  Status status;
  const std::uint8_t* end;  // or the place of the fault, if the status is text_number
  Kind kind = Kind::null;   // integer or floating
  std::uint64_t bits = 0;   // of either
};

// Reads the number at `p`. Right for every number, and the only source of their refusals.
Number read_any_number(const std::uint8_t* p, const std::uint8_t* end, NumberRules rules);

// A number that only the options forbid may lie in a part that is then left out. So the parser can
// put off the refusal, by writing a NaN that holds it. No Canon value has a NaN.
constexpr bool can_be_deferred(Status status, NumberRules rules) {
  return status == Status::text_inexact_float ||
         (status != Status::text_number && rules.form != Form::canon);
}
std::uint64_t deferred_refusal(Error refusal);

// Of those that are still in the parser's bytes, the first in the text; Status::ok if none is.
Error first_deferred_refusal(Bytes parsed);

}  // namespace canon::inline CANON_ABI::detail
