#include "text/path_reader.hpp"

#include <algorithm>
#include <canon/paths.hpp>
#include <charconv>

#include "text/escape.hpp"
#include "text/numbers.hpp"
#include "text/path.hpp"

namespace canon::inline CANON_ABI {
namespace detail {
namespace {

using CharacterBuffer = std::array<std::uint8_t, 4>;

// What the escape at `p` stands for, or nothing if it is none. JSON's escapes, and \'.
Bytes read_escape(const std::uint8_t*& p, const std::uint8_t* end, CharacterBuffer& buffer) {
  if (as_chars({p, end}).starts_with("\\'")) {
    p += 2;
    return {p - 1, p};
  }
  std::uint8_t* out = buffer.data();
  unescape(p, end, out);
  return {buffer.data(), out};
}

// Takes an escape, or all up to the next one, off a well-formed name.
Bytes take_run(Bytes& spelling, CharacterBuffer& buffer) {
  const std::uint8_t* p = spelling.data();
  const std::uint8_t* const end = p + spelling.size();
  Bytes run(p, std::find(p, end, '\\'));
  p += run.size();
  if (run.empty()) run = read_escape(p, end, buffer);
  spelling = {p, end};
  return run;
}

}  // namespace

bool Slice::takes(std::size_t index, std::size_t count) const {
  const auto size = static_cast<std::int64_t>(count);
  const auto place = static_cast<std::int64_t>(index);
  // Going down, the bounds are one lower.
  const std::int64_t lowest = step < 0 ? -1 : 0;
  const auto bound = [&](std::optional<std::int64_t> given, std::int64_t otherwise) {
    if (!given) return otherwise;
    return std::clamp(*given < 0 ? size + *given : *given, lowest, size + lowest);
  };
  const std::int64_t first = bound(start, step < 0 ? size - 1 : 0);
  const std::int64_t stop = bound(end, step < 0 ? -1 : size);
  const bool within = step < 0 ? stop < place && place <= first : first <= place && place < stop;
  return within && step != 0 && (place - first) % step == 0;
}

std::string Selector::name() const {
  std::string name;
  CharacterBuffer buffer;
  for (Bytes rest = spelling; !rest.empty();) name += as_chars(take_run(rest, buffer));
  return name;
}

int Selector::compare(Bytes key) const {
  std::string_view other = as_chars(key);
  CharacterBuffer buffer;
  for (Bytes rest = spelling; !rest.empty();) {
    const std::string_view run = as_chars(take_run(rest, buffer));
    if (const int order = run.compare(other.substr(0, run.size())); order != 0) return order;
    other.remove_prefix(run.size());
  }
  return other.empty() ? 0 : -1;
}

PathReader::PathReader(std::string_view path) : p_(as_bytes(path).data()), end_(p_ + path.size()) {
  if (!take('$')) status_ = Status::bad_path;
}

bool PathReader::take(char wanted) {
  const bool found = p_ != end_ && *p_ == static_cast<std::uint8_t>(wanted);
  if (found) ++p_;
  return found;
}

void PathReader::skip_space() { p_ = std::find_if_not(p_, end_, is_space); }

std::optional<Selector> PathReader::next() {
  if (status_ != Status::ok || (p_ == end_ && !in_brackets_)) return std::nullopt;
  std::optional<Selector> selector = in_brackets_ ? bracketed() : segment();
  if (selector) {
    selector->descends = descends_;
  } else {
    status_ = Status::bad_path;
  }
  return selector;
}

std::optional<Selector> PathReader::segment() {
  skip_space();
  const bool after_dot = take('.');
  descends_ = after_dot && take('.');
  if (after_dot == descends_ && take('[')) return bracketed();
  return after_dot ? shorthand() : std::nullopt;
}

std::optional<Selector> PathReader::shorthand() {
  if (take('*')) return Selector{};
  const std::uint8_t* const first = p_;
  while (p_ != end_) {
    const std::size_t size = first_character({p_, end_}).size;
    if (size < 2 && !(p_ == first ? starts_name(*p_) : continues_name(*p_))) break;
    p_ += size;
  }
  if (p_ == first) return std::nullopt;
  return Selector{Selector::Type::name, {first, p_}};
}

std::optional<Selector> PathReader::bracketed() {
  skip_space();
  std::optional<Selector> selector = take('*')    ? Selector{}
                                     : take('"')  ? quoted_name('"')
                                     : take('\'') ? quoted_name('\'')
                                                  : index_or_slice();
  if (!selector) return selector;
  skip_space();
  in_brackets_ = take(',');
  selector->ends_segment = !in_brackets_;
  return in_brackets_ || take(']') ? selector : std::nullopt;
}

std::optional<Selector> PathReader::quoted_name(char quote) {
  const std::string_view other_quote_escaped = quote == '"' ? "\\'" : "\\\"";
  const std::uint8_t* const first = p_;
  while (p_ != end_ && *p_ >= ' ' && !as_chars({p_, end_}).starts_with(other_quote_escaped)) {
    if (take(quote)) return Selector{Selector::Type::name, {first, p_ - 1}};
    if (*p_ == '\\') {
      if (CharacterBuffer buffer; read_escape(p_, end_, buffer).empty()) break;
    } else {
      const std::size_t size = first_character({p_, end_}).size;
      if (size == 0) break;
      p_ += size;
    }
  }
  return std::nullopt;
}

std::optional<Selector> PathReader::index_or_slice() {
  Slice slice;
  if (!optional_integer(slice.start)) return std::nullopt;
  if (!take(':')) {
    return slice.start.transform(
        [](auto index) { return Selector{Selector::Type::index, {}, index}; });
  }
  std::optional<std::int64_t> step;
  if (!optional_integer(slice.end) || (take(':') && !optional_integer(step))) return std::nullopt;
  slice.step = step.value_or(1);
  return Selector{Selector::Type::slice, {}, 0, slice};
}

// With the space around it. False if there is one that the RFC does not allow.
bool PathReader::optional_integer(std::optional<std::int64_t>& number) {
  skip_space();
  if (p_ == end_ || (*p_ != '-' && !is_digit(*p_))) return true;
  const std::string_view literal = as_chars({p_, std::find_if_not(p_ + 1, end_, is_digit)});
  std::int64_t value = 0;
  const bool good =
      std::from_chars(literal.data(), literal.data() + literal.size(), value).ec == std::errc() &&
      magnitude(value) < kLargestSafeInt &&
      (literal == "0" || !(literal.starts_with('0') || literal.starts_with("-0")));
  if (!good) return false;
  number = value;
  p_ += literal.size();
  skip_space();
  return true;
}

}  // namespace detail

Result<void> check_path(std::string_view path) noexcept {
  detail::PathReader reader(path);
  while (reader.next()) {
  }
  return reader.stop().error(as_bytes(path));
}

bool is_singular(std::string_view path) noexcept {
  detail::PathReader reader(path);
  while (const auto selector = reader.next()) {
    if (!selector->is_singular()) return false;
  }
  return !reader.stop().failed();
}

}  // namespace canon::inline CANON_ABI
