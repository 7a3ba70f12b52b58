#include "tools/canon/bad_input.hpp"

#include <algorithm>
#include <format>

#include "tools/canon/options.hpp"

namespace canon::cli {

BadInput::BadInput(std::string_view name, const Position& position, const std::string& reason)
    : Failure(position.line == 0 ? std::format("{}: {}", printable(name), reason)
                                 : std::format("{}:{}:{}: {}", printable(name), position.line,
                                               position.column, reason)),
      without_name_(position.line == 0 ? reason
                                       : std::format("line {}, column {}: {}", position.line,
                                                     position.column, reason)) {}

std::string advice(const Arguments& arguments, const Explanation& explanation) {
  const auto could_add = [&](const Option& option) {
    return std::ranges::contains(arguments.command().options, &option) && !arguments.has(option);
  };
  if (explanation.error.status == Status::text_inexact_float) {
    return "; rounding it in place would lose them, so write to another file";
  }
  switch (explanation.hint) {
    case Hint::json_lines:
      if (arguments.has(kEach)) return "; in place of --each, read them as lines";
      return could_add(kLines) ? "; --lines reads them" : "";
    case Hint::text_not_bytes:
      return could_add(kText) ? "; --text reads it, and encode makes bytes of it"
                              : "; fmt reads it, and encode makes bytes of it";
    case Hint::bytes_not_text:
      return arguments.has(kText) ? "; leave out --text" : "; decode makes text of them";
    case Hint::compressed:
      return could_add(kText) && could_add(kLines) && could_add(kEach)
                 ? "; --text reads compressed text"
                 : "; decompress it first";
    case Hint::round_ints: return could_add(kRoundInts) ? "; --round-ints allows that" : "";
    case Hint::lone_cr:
    case Hint::none: break;
  }
  return {};
}

}  // namespace canon::cli
