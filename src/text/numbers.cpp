#include "text/numbers.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <charconv>

#include <canon/detail/grammar.hpp>
#include "text/number_writer.hpp"

namespace canon::inline CANON_ABI::detail {
namespace {

struct Extent {
  Stop stop;
  bool is_int;
};

// RFC 8259's grammar.
Extent measure(const std::uint8_t* p, const std::uint8_t* end) {
  const auto take = [&](std::string_view choices) {
    const bool found = p != end && choices.find(static_cast<char>(*p)) != std::string_view::npos;
    if (found) ++p;
    return found;
  };
  const auto digits = [&] {
    const std::uint8_t* const first = p;
    p = std::find_if_not(p, end, is_digit);
    return p != first;
  };

  take("-");
  bool good = take("0") ? p == end || !is_digit(*p) : digits();
  const std::uint8_t* const int_end = p;
  if (good && take(".")) good = digits();
  if (good && take("eE")) {
    take("+-");
    good = digits();
  }
  return {{good ? Status::ok : Status::text_number, p}, p == int_end};
}

std::uint64_t nearest_double(std::string_view literal) {
  // Its range error adds nothing to the infinity or zero that it also gives.
  double value = 0;
  fast_float::from_chars(literal.data(), literal.data() + literal.size(), value);
  return std::bit_cast<std::uint64_t>(value);
}

// Whether the shortest digits of the double, padded with zeros, are the integer's.
bool spells_same_int(std::string_view literal, std::uint64_t bits) {
  if (literal.starts_with('-')) literal.remove_prefix(1);
  const Decimal decimal = Decimal::of<Dialect::jcs>(bits);
  std::array<std::uint8_t, Decimal::kDigits> digits{};
  decimal.put(digits.data());
  const std::string_view significant = as_chars(digits).substr(0, decimal.count());
  return std::ssize(literal) == decimal.whole() && literal.starts_with(significant) &&
         literal.find_first_not_of('0', significant.size()) == std::string_view::npos;
}

}  // namespace

Number read_any_number(const std::uint8_t* p, const std::uint8_t* end, Reading reading) {
  const auto [stop, is_int] = measure(p, end);
  if (stop.failed()) return {stop, {}, 0};
  const std::string_view literal = as_chars({p, stop.at});
  const auto refuse = [p](Status status) { return Number{{status, p}, {}, 0}; };

  if (is_int) {
    std::int64_t value = 0;
    const bool fits =
        std::from_chars(literal.data(), literal.data() + literal.size(), value).ec == std::errc();
    if (fits && (reading == Reading::canon || magnitude(value) <= kLargestSafeInt)) {
      return {stop, Kind::integer, static_cast<std::uint64_t>(value)};
    }
    if (reading == Reading::canon) return refuse(Status::text_int_range);
  }

  std::uint64_t bits = nearest_double(literal);
  if (reading != Reading::canon && bits == kSignBit) bits = 0;
  if (float_status(bits) != Status::ok) {
    return refuse(bits == kSignBit ? Status::text_negative_zero : Status::text_infinity);
  }
  if (is_int && reading == Reading::jcs_exact && !spells_same_int(literal, bits)) {
    return refuse(Status::text_jcs_inexact_int);
  }
  return {stop, Kind::floating, bits};
}

}  // namespace canon::inline CANON_ABI::detail
