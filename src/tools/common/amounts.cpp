#include "tools/common/amounts.hpp"

#include <cctype>
#include <charconv>
#include <initializer_list>
#include <string>

namespace canon::cli {
namespace {

struct Unit {
  std::string_view name;
  double worth;
};

// Takes a number and its unit from the front of `text`. The first unit that fits is the one.
std::optional<double> take_amount(std::string_view& text, std::initializer_list<Unit> units) {
  if (text.empty() || text[0] < '0' || text[0] > '9') return std::nullopt;
  double number = 0;
  const auto parsed = std::from_chars(text.begin(), text.end(), number, std::chars_format::fixed);
  if (parsed.ec != std::errc()) return std::nullopt;
  text = {parsed.ptr, text.end()};
  for (const Unit& unit : units) {
    if (!text.starts_with(unit.name)) continue;
    text.remove_prefix(unit.name.size());
    return number * unit.worth;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::uint64_t> parse_size(std::string_view text) {
  std::string upper;
  for (const unsigned char letter : text) upper += static_cast<char>(std::toupper(letter));
  std::string_view rest = upper;
  const auto bytes =
      take_amount(rest, {{"K", 0x1p10}, {"M", 0x1p20}, {"G", 0x1p30}, {"T", 0x1p40}, {"", 1}});
  if (!bytes || *bytes >= 0x1p63 || !(rest.empty() || rest == "B" || rest == "IB")) return {};
  return static_cast<std::uint64_t>(*bytes);
}

std::optional<std::chrono::milliseconds> parse_age(std::string_view text) {
  constexpr double kDay = 86'400e3;
  if (text == "0") return std::chrono::milliseconds(0);
  double total = 0;
  do {
    const auto part =
        take_amount(text, {{"ms", 1}, {"s", 1e3}, {"m", 60e3}, {"h", 3600e3}, {"d", kDay}});
    if (!part) return std::nullopt;
    total += *part;
  } while (!text.empty());
  if (total > 100'000 * kDay) return std::nullopt;
  return std::chrono::milliseconds(static_cast<std::int64_t>(total));
}

}  // namespace canon::cli
