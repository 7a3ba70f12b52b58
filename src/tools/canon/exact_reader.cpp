#include "tools/canon/exact_reader.hpp"

#include <charconv>
#include <format>

#include "tools/common/system.hpp"

namespace canon::cli {
namespace {

// How each such bytes value starts, as text. No input can know it.
const std::string& number_mark() {
  static const std::string mark =
      std::format("h\"{:016x}{:016x}", os::random_bits(), os::random_bits());
  return mark;
}

// One spelling for each decimal that is not zero, and always that of a float.
std::string normal_decimal(std::string_view literal) {
  const std::size_t e = std::min(literal.find_first_of("eE"), literal.size());
  std::string_view power = literal.substr(std::min(e + 1, literal.size()));
  if (power.starts_with('+')) power.remove_prefix(1);
  std::int32_t exponent = 0;
  if (std::from_chars(power.begin(), power.end(), exponent).ec == std::errc::result_out_of_range) {
    return std::string(literal);
  }
  const std::string sign = literal.starts_with('-') ? "-" : "";
  std::string digits(literal.substr(sign.size(), e - sign.size()));
  const std::size_t dot = std::min(digits.find('.'), digits.size());
  digits.erase(dot, 1);
  const std::size_t zeros = digits.find_first_not_of('0');
  digits = digits.substr(zeros, digits.find_last_not_of('0') + 1 - zeros);

  // How many of the digits come before the point.
  const std::int64_t whole = std::int64_t{exponent} + static_cast<std::int64_t>(dot - zeros);
  if (whole > 0 && whole < std::ssize(digits)) return sign + digits.insert(whole, ".");
  if (whole <= 0 && whole > -6) return sign + "0." + std::string(-whole, '0') + digits;
  if (whole > 0 && whole <= 21) return sign + digits.append(whole - digits.size(), '0') + ".0";
  if (digits.size() > 1) digits.insert(1, ".");
  return std::format("{}{}e{}", sign, digits, whole - 1);
}

}  // namespace

ExactReader::ExactReader(const Options& options)
    : exact_(options), rounded_(options), marked_{.without = options.without} {
  exact_.floats = Floats::exact;
}

Result<View> ExactReader::read(std::string_view text) {
  if (Lookup value = context_.from_text(text, exact_);
      value.error().status != Status::text_inexact_float) {
    return value;
  }
  if (const Lookup good = context_.from_text(text, rounded_); !good) return good.error();
  rewritten_.clear();
  const char* copied = text.data();
  for (const std::string_view number : *inexact_floats(text)) {
    rewritten_.append(copied, number.data()).append(number_mark());
    rewritten_.append(hex(as_bytes(normal_decimal(number)))).push_back('"');
    copied = number.data() + number.size();
  }
  rewritten_.append(copied, text.data() + text.size());
  return context_.from_text(rewritten_, marked_);
}

std::string with_exact_numbers(std::string text) {
  const std::string& mark = number_mark();
  if (!text.contains(mark)) return text;
  std::string shown;
  std::string_view rest = text;
  for (std::size_t at = 0; (at = rest.find(mark)) != std::string_view::npos;) {
    shown += rest.substr(0, at);
    rest.remove_prefix(at + mark.size());
    Buffer digits(rest.find('"') / 2);
    read_hex(rest.substr(0, 2 * digits.size()), digits).value();
    shown += as_chars(digits);
    rest.remove_prefix(2 * digits.size() + 1);
  }
  return shown += rest;
}

}  // namespace canon::cli
