#include "text/path.hpp"

#include <algorithm>
#include <canon/explain.hpp>
#include <canon/paths.hpp>

#include "text/escape.hpp"

namespace canon::inline CANON_ABI::detail {
namespace {

constexpr std::size_t kLongestShown = 60;

// Up to kLongestShown bytes, and the rest of the character that they end in.
std::string shortened(std::string_view text) {
  std::size_t size = kLongestShown;
  while (size < text.size() && size < kLongestShown + 3 && (text[size] & 0xc0) == 0x80) ++size;
  return std::string(text.substr(0, size)) + (size < text.size() ? "..." : "");
}

}  // namespace

void append_key_step(std::string& path, Bytes key) {
  if (!key.empty() && starts_name(key[0]) && std::all_of(key.begin(), key.end(), continues_name)) {
    path.append(".").append(as_chars(key));
  } else {
    append_quoted_step(path, key);
  }
}

void append_quoted_step(std::string& path, Bytes key) {
  path += "[\"";
  for (const std::uint8_t byte : key) {
    std::array<std::uint8_t, kUnitEscapeSize> text{byte};
    const bool plain = byte >= ' ' && byte != '"' && byte != '\\';
    path += as_chars(
        {text.data(), plain ? text.data() + 1 : put_escape(text.data(), byte, Form::canon)});
  }
  path += "\"]";
}

void append_index_step(std::string& path, std::size_t index) {
  path.append("[").append(std::to_string(index)).append("]");
}

std::string excerpt(std::string_view text) { return printable(shortened(text)); }

void ShownPath::add_key(Bytes key) {
  std::string step;
  append_key_step(step, as_bytes(shortened(as_chars(key))));
  steps_.push_back(printable(step));
}

void ShownPath::add_index(std::size_t index) { append_index_step(steps_.emplace_back(), index); }

void ShownPath::add_reversed(const ShownPath& inner) {
  steps_.insert(steps_.end(), inner.steps_.rbegin(), inner.steps_.rend());
}

std::string ShownPath::text() const {
  constexpr std::size_t kStepsAtEachEnd = 12;
  std::string path = "$";
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    if (i < kStepsAtEachEnd || steps_.size() - i <= kStepsAtEachEnd) {
      path += steps_[i];
    } else if (i == kStepsAtEachEnd) {
      path += " ... ";
    }
  }
  return path;
}

}  // namespace canon::inline CANON_ABI::detail

void canon::append_step(std::string& path, std::string_view key) {
  detail::append_key_step(path, as_bytes(key));
}
