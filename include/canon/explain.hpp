// Errors in words. They are worked out on request, so failing itself costs nothing.
#pragma once

#include <canon/result.hpp>
#include <canon/types.hpp>

#include <string>
#include <string_view>

namespace canon::inline CANON_ABI {

// What a refused input seems to be, or to need, so that a program can advise its own options.
enum class Hint : std::uint8_t {
  none,
  json_lines,      // several values, where one was expected
  lone_cr,         // the same, with only a carriage return between them
  text_not_bytes,  // text, where bytes were expected
  bytes_not_text,  // the other way round
  compressed,      // gzip or zstd
  round_ints       // Ints::rounded would accept the number
};

// The strings are UTF-8 and free of control characters, and long keys in them are cut short.
struct Explanation {
  Error error;
  std::string cause;       // "trailing comma before ']'"
  std::string path;        // "$.items"; empty where the fault has no place in a value
  std::size_t line = 0;    // from 1; 0 unless the input is text
  std::size_t column = 0;  // from 1, in characters; 0 unless the input is text
  bool has_offset = true;  // false where there was no input, as for a Writer
  Hint hint = Hint::none;

  // "text at byte 5: trailing comma before ']' (at $.items)"
  [[nodiscard]] CANON_API std::string message() const;
};

// Why `input`, text or bytes, was refused with `error`. For Status::bad_path the input is the path.
CANON_API Explanation explain(Error error, Bytes input);
inline Explanation explain(Error error, std::string_view input) {
  return explain(error, as_bytes(input));
}

// Any bytes made safe to show on a terminal: control characters, direction overrides and
// ill-formed UTF-8 become escapes such as \n, \u001b and \xff.
CANON_API std::string printable(std::string_view text);

}  // namespace canon::inline CANON_ABI
