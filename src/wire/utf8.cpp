#include "wire/utf8.hpp"

namespace canon::inline CANON_ABI::detail {

Character first_character(Bytes text) {
  const auto leading_ones = static_cast<std::size_t>(std::countl_one(text[0]));
  if (leading_ones == 0) return {text[0], 1};
  const std::size_t size = leading_ones;
  if (size == 1 || size > 4 || size > text.size()) return {};

  char32_t code = text[0] & 0x7fU >> size;
  for (const std::uint8_t byte : text.subspan(1, size - 1)) {
    if ((byte & 0xc0) != 0x80) return {};
    code = code << 6 | (byte & 0x3fU);
  }
  constexpr char32_t kLeastOfSize[] = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xd800 && code <= 0xdfff;
  if (code < kLeastOfSize[size] || code > 0x10ffff || surrogate) return {};
  return {code, size};
}

const std::uint8_t* find_invalid_utf8(Bytes text) {
  while (!text.empty()) {
    const std::size_t size = first_character(text).size;
    if (size == 0) break;
    text = text.subspan(size);
  }
  return text.data();
}

}  // namespace canon::inline CANON_ABI::detail
