#include "text/path.hpp"

#include <algorithm>
#include <canon/explain.hpp>
#include <charconv>
#include <limits>

#include "text/escape.hpp"

namespace canon::inline CANON_ABI::detail {
namespace {

bool starts_name(std::uint8_t c) { return c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z'); }
bool continues_name(std::uint8_t c) { return starts_name(c) || is_digit(c); }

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
    return;
  }
  path += "[\"";
  for (const std::uint8_t byte : key) {
    std::array<std::uint8_t, kUnitEscapeSize> text{byte};
    const bool plain = byte >= ' ' && byte != '"' && byte != '\\';
    path += as_chars(
        {text.data(), plain ? text.data() + 1 : put_escape(text.data(), byte, Dialect::canon)});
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

int PathStep::compare(Bytes key) const {
  std::string_view rest = as_chars(key);
  const std::uint8_t* const end = spelling.data() + spelling.size();
  for (const std::uint8_t* p = spelling.data(); p != end;) {
    std::array<std::uint8_t, 4> character{};
    Bytes piece(p, std::find(p, end, '\\'));
    p += piece.size();
    if (piece.empty()) {
      std::uint8_t* out = character.data();
      unescape(p, end, out);
      piece = {character.data(), out};
    }
    const int order = as_chars(piece).compare(rest.substr(0, piece.size()));
    if (order != 0) return order;
    rest.remove_prefix(piece.size());
  }
  return rest.empty() ? 0 : -1;
}

PathReader::PathReader(std::string_view path) : p_(as_bytes(path).data()), end_(p_ + path.size()) {
  if (!take('$')) status_ = Status::bad_path;
}

bool PathReader::take(char wanted) {
  const bool found = p_ != end_ && *p_ == static_cast<std::uint8_t>(wanted);
  if (found) ++p_;
  return found;
}

std::optional<PathStep> PathReader::next() {
  if (p_ == end_ || status_ != Status::ok) return std::nullopt;
  std::optional<PathStep> step;
  if (take('.')) {
    step = name();
  } else if (take('[')) {
    step = take('"') ? quoted_key() : index();
    if (step && !take(']')) step.reset();
  }
  if (!step) status_ = Status::bad_path;
  return step;
}

std::optional<PathStep> PathReader::name() {
  if (p_ == end_ || !starts_name(*p_)) return std::nullopt;
  const std::uint8_t* const first = p_;
  p_ = std::find_if_not(p_, end_, continues_name);
  return PathStep{true, 0, {first, p_}};
}

std::optional<PathStep> PathReader::quoted_key() {
  const std::uint8_t* const first = p_;
  while (p_ != end_ && *p_ >= ' ') {
    if (take('"')) return PathStep{true, 0, {first, p_ - 1}};
    if (*p_ == '\\') {
      std::array<std::uint8_t, 4> character{};
      std::uint8_t* out = character.data();
      if (unescape(p_, end_, out) != Status::ok) break;
    } else {
      const std::size_t size = first_character({p_, end_}).size;
      if (size == 0) break;
      p_ += size;
    }
  }
  return std::nullopt;
}

std::optional<PathStep> PathReader::index() {
  const std::string_view digits = as_chars({p_, std::find_if_not(p_, end_, is_digit)});
  if (digits.empty() || (digits.size() > 1 && digits[0] == '0')) return std::nullopt;
  // An index too large to count keeps this value, which no array reaches either.
  std::size_t value = std::numeric_limits<std::size_t>::max();
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  p_ += digits.size();
  return PathStep{false, value, {}};
}

}  // namespace canon::inline CANON_ABI::detail
