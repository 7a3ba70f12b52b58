// Reading a string's text into its length and UTF-8, a vector at a time.
#pragma once

#include "text/escape.hpp"
#include "wire/put.hpp"

namespace canon::inline CANON_ABI::detail {

// How far a reader got in the text and in the bytes. After a fault, `out` is null.
struct Progress {
  const std::uint8_t* p;
  std::uint8_t* out;
};

}  // namespace canon::inline CANON_ABI::detail

CANON_KERNEL_BEGIN

// Right for every string; the parser only adds a shortcut. `p` is just after the opening quote.
template <bool RawControls = false>
[[gnu::noinline]] Progress read_any_string(const std::uint8_t* p, const std::uint8_t* end,
                                           std::uint8_t* out, Status& fault) {
  const std::uint8_t* const start = p;
  std::uint8_t* const length_place = out++;
  Wide::Mask non_ascii = 0;
  Status status = Status::ok;
  while (status == Status::ok) {
    const Wide text = Wide::load(p, end);
    text.store(out);
    const Wide::Mask stops = text.needing_escape();
    non_ascii |= text.non_ascii() & (stops ^ (stops - 1));
    if (stops == 0) {
      p += Wide::kSize;
      out += Wide::kSize;
      continue;
    }
    p += Wide::first(stops);
    out += Wide::first(stops);
    if (p == end) {
      status = Status::text_unexpected_end;
    } else if (*p == '"') {
      break;
    } else if (RawControls && *p != '\\') {
      *out++ = *p++;
    } else if (*p != '\\') {
      status = Status::text_control;
    } else {
      do {
        status = unescape(p, end, out);
      } while (status == Status::ok && p != end && *p == '\\');
    }
  }
  // Escapes are ASCII and give whole characters, so the text's UTF-8 decides that of the bytes.
  if (non_ascii != 0 && !is_utf8({start, p}, end)) {
    status = Status::text_invalid_utf8;
    p = find_invalid_utf8({start, p});
  }
  if (status == Status::ok) return {p + 1, put_length_before(length_place, out)};
  fault = status;
  return {p, nullptr};
}

CANON_KERNEL_END
