// Escapes in strings: reading them (spec T5, T6) and writing them (N3).
#pragma once

#include <array>
#include <canon/options.hpp>

#include "wire/status.hpp"
#include "wire/utf8.hpp"

namespace canon::inline CANON_ABI::detail {

inline constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
inline constexpr std::string_view kHexDigits = "0123456789abcdef";

constexpr bool is_digit(std::uint8_t c) { return c >= '0' && c <= '9'; }
constexpr bool is_space(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

// Negative for a byte that is no hex digit of either case.
inline constexpr auto kHexValue = [] {
  std::array<std::int8_t, 256> values{};
  values.fill(-1);
  for (std::int8_t value = 0; value < 16; ++value) {
    const char digit = kHexDigits[value];
    values[digit] = values[value < 10 ? digit : digit - 'a' + 'A'] = value;
  }
  return values;
}();

// What a backslash and this letter stand for; 0 if nothing.
inline constexpr auto kUnescaped = [] {
  std::array<std::uint8_t, 256> bytes{};
  constexpr std::string_view kLetters = "\"\\/bfnrt";
  constexpr std::string_view kBytes = "\"\\/\b\f\n\r\t";
  for (std::size_t i = 0; i < kLetters.size(); ++i) bytes[kLetters[i]] = kBytes[i];
  return bytes;
}();

CANON_INLINE std::uint8_t* put_hex(std::uint8_t* out, Bytes bytes) {
  // Arithmetic vectorizes, where a table does not.
  const auto digit = [](std::uint8_t n) {
    return static_cast<std::uint8_t>(n + (n < 10 ? '0' : 'a' - 10));
  };
  for (const std::uint8_t byte : bytes) {
    *out++ = digit(byte >> 4);
    *out++ = digit(byte & 15);
  }
  return out;
}

inline constexpr std::size_t kUnitEscapeSize = 6;  // \u0000

// The code unit that the escape at `p` spells, or a negative number if there is no such escape.
CANON_INLINE int code_unit(const std::uint8_t* p, const std::uint8_t* end) {
  if (between(p, end) < kUnitEscapeSize || p[0] != '\\' || p[1] != 'u') return -1;
  return kHexValue[p[2]] << 12 | kHexValue[p[3]] << 8 | kHexValue[p[4]] << 4 | kHexValue[p[5]];
}

// Reads the escape whose backslash is at `p`, and writes its up to four bytes. A failure leaves
// both pointers alone.
CANON_INLINE Status unescape(const std::uint8_t*& p, const std::uint8_t* end, std::uint8_t*& out) {
  if (between(p, end) >= 2 && kUnescaped[p[1]] != 0) {
    *out++ = kUnescaped[p[1]];
    p += 2;
    return Status::ok;
  }
  int code = code_unit(p, end);
  if (code < 0) [[unlikely]]
    return Status::text_escape;
  if ((code & 0xf800) == 0xd800) {
    const int low = code_unit(p + kUnitEscapeSize, end);
    if (code >= 0xdc00 || low < 0xdc00 || low > 0xdfff) return Status::text_surrogate;
    code = 0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00);
    p += kUnitEscapeSize;
  }
  p += kUnitEscapeSize;
  out = put_character(out, static_cast<char32_t>(code));
  return Status::ok;
}

// Writes a quote, a backslash or a control character as the form has it in a string.
CANON_INLINE std::uint8_t* put_escape(std::uint8_t* out, std::uint8_t byte, Form form) {
  static constexpr auto kLetter = [] {
    std::array<std::uint8_t, 128> letters{};
    for (std::uint8_t letter = 1; letter < 128; ++letter) {
      if (kUnescaped[letter] != 0) letters[kUnescaped[letter]] = letter;
    }
    return letters;
  }();
  if (form == Form::tuf && byte < ' ') {
    *out = byte;
    return out + 1;
  }
  const std::uint8_t letter = kLetter[byte];
  if (letter == 0 || (form == Form::canon && (letter == 'b' || letter == 'f'))) {
    return put_hex(std::copy_n("\\u00", 4, out), {&byte, 1});
  }
  out[0] = '\\';
  out[1] = letter;
  return out + 2;
}

}  // namespace canon::inline CANON_ABI::detail
