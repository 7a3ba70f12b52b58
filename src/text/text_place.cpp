#include "text/text_place.hpp"

#include "text/escape.hpp"

namespace canon::inline CANON_ABI::detail {

TextPlace::TextPlace(std::string_view text, std::size_t offset) {
  const std::size_t start = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  if (offset < start) return;
  count_lines(text.substr(start, offset - start));
  for (std::size_t i = start; i < offset; ++i) {
    const char c = text[i];
    if (!in_string) {
      if (!is_space(c)) take(c, text.substr(i));
    } else if (c == '\\') {
      ++i;
    } else if (c == '"') {
      in_string = false;
      expected = expected == Expected::key ? Expected::colon : Expected::separator;
    }
  }
}

// A line ends at LF, CRLF or CR, as editors show it.
void TextPlace::count_lines(std::string_view before) {
  char last = 0;
  for (const char c : before) {
    if (c == '\r' || c == '\n') {
      if (c == '\r' || last != '\r') ++line;
      column = 1;
    } else if ((c & 0xc0) != 0x80) {
      ++column;
    }
    last = c;
  }
}

void TextPlace::take(char c, std::string_view from_here) {
  after_comma = c == ',';
  if (c == '"') {
    in_string = true;
    if (expected == Expected::key) levels.back().key = from_here;
  } else if (c == '[' || c == '{') {
    // The bound matters only if the caller's error is not this text's.
    if (levels.size() < kMaxDepth) levels.push_back({c == '{', 0, {}});
    expected = c == '{' ? Expected::key : Expected::value;
  } else if (c == ':') {
    expected = Expected::value;
  } else if (c == ',' && !levels.empty()) {
    ++levels.back().index;
    expected = levels.back().is_map ? Expected::key : Expected::value;
  } else {
    if ((c == ']' || c == '}') && !levels.empty()) levels.pop_back();
    expected = Expected::separator;
  }
}

ShownPath TextPlace::path(bool to_child) const {
  ShownPath path;
  for (const Level& level : levels) {
    if (&level == &levels.back() && !to_child) break;
    level.is_map ? path.add_key(as_bytes(unquote(level.key))) : path.add_index(level.index);
  }
  return path;
}

std::string unquote(std::string_view quoted) {
  std::string content;
  if (quoted.empty()) return content;
  const std::uint8_t* const end = as_bytes(quoted).data() + quoted.size();
  for (const std::uint8_t* p = as_bytes(quoted).data() + 1; p != end && *p != '"';) {
    std::array<std::uint8_t, 4> character{};
    std::uint8_t* out = character.data();
    if (*p != '\\' || unescape(p, end, out) != Status::ok) *out++ = *p++;
    content += as_chars({character.data(), out});
  }
  return content;
}

}  // namespace canon::inline CANON_ABI::detail
