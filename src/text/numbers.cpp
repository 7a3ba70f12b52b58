#include "text/numbers.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <canon/convert.hpp>
#include <charconv>
#include <cmath>

#include <canon/detail/grammar.hpp>
#include "text/number_writer.hpp"
#include "wire/walk.hpp"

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

// The exact magnitude of a literal: 0.DIGITS times ten to the `whole`, with no zero at either end.
class ExactDecimal {
 public:
  // No double has more digits than this, so the rest need not be kept.
  static constexpr std::size_t kMostKept = 768;

  explicit ExactDecimal(std::string_view literal) {
    const std::string_view mantissa = literal.substr(0, literal.find_first_of("eE"));
    const std::size_t first = mantissa.find_first_not_of("-0.");
    if (first == std::string_view::npos) return;
    const auto point = static_cast<std::int64_t>(std::min(mantissa.find('.'), mantissa.size()));
    whole_ = point - static_cast<std::int64_t>(first);
    whole_ += (whole_ < 0 ? 1 : 0) + exponent_of(literal.substr(mantissa.size()));
    for (const char c : mantissa.substr(first, mantissa.find_last_not_of("0.") + 1 - first)) {
      if (c != '.' && count_ <= kMostKept) digits_[count_++] = c;
    }
  }

  template <Form Of>
  static ExactDecimal shortest(std::uint64_t bits) {
    std::array<std::uint8_t, kSlack> text;
    return ExactDecimal(as_chars({text.data(), put_float_text<Of>(text.data(), bits & ~kSignBit)}));
  }
  static ExactDecimal rounded(std::uint64_t bits, std::size_t count) {
    std::array<char, kMostKept + 16> text;
    const auto printed =
        std::to_chars(text.data(), text.data() + text.size(), std::bit_cast<double>(bits),
                      std::chars_format::scientific, static_cast<int>(count) - 1);
    return ExactDecimal({text.data(), printed.ptr});
  }

  [[nodiscard]] std::string_view digits() const { return {digits_.data(), count_}; }
  [[nodiscard]] bool is_integer() const { return std::cmp_less_equal(count_, whole_); }
  bool operator==(const ExactDecimal& other) const {
    return whole_ == other.whole_ && digits() == other.digits();
  }

 private:
  static std::int64_t exponent_of(std::string_view suffix) {
    constexpr std::int64_t kBeyondAnyText = std::int64_t{1} << 56;
    std::int64_t size = 0;
    for (const char c : suffix) {
      if (is_digit(c)) size = std::min(10 * size + (c - '0'), kBeyondAnyText);
    }
    return suffix.contains('-') ? -size : size;
  }

  std::array<char, kMostKept + 1> digits_;
  std::size_t count_ = 0;
  std::int64_t whole_ = 0;
};

// Whether the literal is the double in its shortest form, or printed to some number of digits.
bool spells(std::string_view literal, std::uint64_t bits) {
  const ExactDecimal decimal(literal);
  const std::size_t count = decimal.digits().size();
  return count == 0 || decimal == ExactDecimal::shortest<Form::canon>(bits) ||
         (count <= ExactDecimal::kMostKept && decimal == ExactDecimal::rounded(bits, count));
}

Number integer(std::int64_t value, const std::uint8_t* end) {
  return {Status::ok, end, Kind::integer, static_cast<std::uint64_t>(value)};
}

constexpr std::uint64_t kDeferredMark = std::uint64_t{0x7ff8} << 48;
constexpr int kDeferredStatusBits = 6;  // enough for the statuses of text

}  // namespace

Number read_any_number(const std::uint8_t* p, const std::uint8_t* end, NumberRules rules) {
  const auto [stop, is_int] = measure(p, end);
  if (stop.failed()) return {stop.status, stop.at};
  const std::string_view literal = as_chars({p, stop.at});

  if (is_int) {
    std::int64_t value = 0;
    const bool fits =
        std::from_chars(literal.data(), literal.data() + literal.size(), value).ec == std::errc();
    if (rules.form == Form::canon || rules.form == Form::tuf) {
      return fits ? integer(value, stop.at) : Number{Status::text_int_range, stop.at};
    }
    if (fits && magnitude(value) <= rules.largest_plain_int()) return integer(value, stop.at);
  }

  std::uint64_t bits = nearest_double(literal);
  if (!rules.has_floats()) {
    const auto value = std::bit_cast<double>(bits);
    const bool allowed = rules.form == Form::matrix && ExactDecimal(literal).is_integer() &&
                         std::abs(value) <= static_cast<double>(rules.largest_plain_int());
    return allowed ? integer(static_cast<std::int64_t>(value), stop.at)
                   : Number{Status::text_form_number, stop.at};
  }
  if (rules.form == Form::jcs && bits == kSignBit) bits = 0;
  if (float_status(bits) != Status::ok) {
    return {bits == kSignBit ? Status::text_negative_zero : Status::text_infinity, stop.at};
  }
  if (is_int && rules.ints == Ints::exact &&
      ExactDecimal(literal) != ExactDecimal::shortest<Form::jcs>(bits)) {
    return {Status::text_jcs_inexact_int, stop.at};
  }
  if (!is_int && rules.floats == Floats::exact && !spells(literal, bits)) {
    return {Status::text_inexact_float, stop.at};
  }
  return {Status::ok, stop.at, Kind::floating, bits};
}

std::uint64_t deferred_refusal(Error refusal) {
  assert(is_text(refusal.status));
  return kDeferredMark | std::uint64_t{refusal.offset} << kDeferredStatusBits |
         static_cast<std::uint64_t>(refusal.status);
}

Error first_deferred_refusal(Bytes parsed) {
  struct Finder : Visitor {
    std::uint64_t least = ~std::uint64_t{0};
    bool floating(At /*at*/, std::uint64_t bits) {
      if (float_status(bits) == Status::nan) least = std::min(least, bits ^ kDeferredMark);
      return true;
    }
  } finder;
  portable::walk<Input::checked>(parsed, finder);
  if (finder.least == Finder().least) return {};
  return {static_cast<Status>(finder.least % (1 << kDeferredStatusBits)),
          static_cast<std::size_t>(finder.least >> kDeferredStatusBits)};
}

}  // namespace canon::inline CANON_ABI::detail

namespace canon::inline CANON_ABI {

Result<std::vector<std::string_view>> inexact_floats(std::string_view text) noexcept {
  return detail::guarded([&]() -> Result<std::vector<std::string_view>> {
    std::vector<std::string_view> literals;
    const std::uint8_t* const end = as_bytes(text).data() + text.size();
    bool in_string = false;
    for (const std::uint8_t* p = as_bytes(text).data(); p != end;) {
      if (in_string || (*p != '-' && !detail::is_digit(*p))) {
        in_string ^= *p == '"';
        p += *p == '\\' && p + 1 != end ? 2 : 1;
        continue;
      }
      // By RFC 8785's rules, which refuse no good text of any form.
      const detail::Number number =
          detail::read_any_number(p, end, {Form::jcs, Ints::rounded, Floats::exact});
      if (number.status == Status::text_inexact_float)
        literals.push_back(as_chars({p, number.end}));
      p = number.end;
    }
    return literals;
  });
}

}  // namespace canon::inline CANON_ABI
