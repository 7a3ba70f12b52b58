// Explanations of everything but text, and their messages.
#include <algorithm>
#include <canon/explain.hpp>
#include <canon/hash.hpp>

#include "text/escape.hpp"
#include "text/explain_path.hpp"
#include "text/explain_text.hpp"
#include "text/path.hpp"
#include "wire/item.hpp"
#include "wire/walk.hpp"

namespace canon::inline CANON_ABI {
namespace detail {
namespace {

// Follows a walk until it fails, or reaches the value at `target`.
class Tracker : public Visitor {
 public:
  explicit Tracker(At target) : target_(target) {}

  bool null(At at) { return scalar(at); }
  bool boolean(At at, bool /*value*/) { return scalar(at); }
  bool integer(At at, std::int64_t /*value*/) { return scalar(at); }
  bool floating(At at, std::uint64_t /*bits*/) { return scalar(at); }
  bool bytes(At at, Bytes /*content*/) { return scalar(at); }
  bool string(At at, Bytes /*content*/) { return scalar(at); }
  bool key(At /*at*/, Bytes content) {
    levels_.back().key = content;
    return true;
  }
  bool open(At at, Kind kind, std::size_t /*count*/) {
    if (at < target_) levels_.push_back({kind, 0, std::nullopt});
    return at < target_;
  }
  bool close(At /*after*/, Kind /*kind*/) {
    levels_.pop_back();
    return passed_value();
  }

  [[nodiscard]] ShownPath path() const {
    ShownPath path;
    for (const Level& level : levels_) {
      if (level.kind == Kind::array) path.add_index(level.index);
      if (level.key) path.add_key(*level.key);
    }
    return path;
  }

 private:
  struct Level {
    Kind kind;
    std::size_t index;
    std::optional<Bytes> key;  // while its value is being read
  };

  bool scalar(At at) { return at < target_ && passed_value(); }
  bool passed_value() {
    if (!levels_.empty())
      levels_.back() = {levels_.back().kind, levels_.back().index + 1, std::nullopt};
    return true;
  }

  At target_;
  std::vector<Level> levels_;
};

// No character that JSON starts with is a tag.
bool looks_like_text(std::string_view input) {
  return !input.empty() && (is_space(input[0]) || (input[0] >= ' ' && input[0] < 0x7f) ||
                            input.starts_with(kByteOrderMark));
}

Explanation explain_bytes(Error error, Bytes bytes) {
  Tracker tracker(bytes.data() + error.offset);
  const Stop stop = portable::walk<Input::unchecked>(bytes, tracker);
  ShownPath path = tracker.path();
  if (stop.status == Status::duplicate_key || stop.status == Status::keys_out_of_order) {
    path.add_key(read_key(stop.at).content());
  }

  Explanation explanation{error, meaning(error.status), path.text()};
  const bool at_start = error.offset <= 1 && stop.status == error.status;
  if (error.status == Status::jcs_inexact_int) {
    explanation.hint = Hint::round_ints;
  } else if (at_start && bytes.empty()) {
    explanation.cause = "the input is empty";
  } else if (at_start && !compression(as_chars(bytes)).empty()) {
    explanation.cause = "the input is compressed with " + std::string(compression(as_chars(bytes)));
    explanation.hint = Hint::compressed;
  } else if (at_start &&
             (looks_like_text(as_chars(bytes)) || !foreign_encoding(as_chars(bytes)).empty())) {
    explanation.cause = "the input looks like text, not Canon bytes";
    explanation.hint = Hint::text_not_bytes;
  }
  return explanation;
}

// Controls, line separators, and the marks that change the direction of what follows.
bool disturbs_display(char32_t code) {
  return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069) || code == 0x200e || code == 0x200f || code == 0x61c;
}

}  // namespace
}  // namespace detail

Explanation explain(Error error, Bytes input) {
  error.offset = std::min(error.offset, input.size());
  if (is_text(error.status)) return detail::explain_text(error, as_chars(input));
  const bool in_bytes = (error.status > Status::ok && error.status <= Status::unknown_field) ||
                        error.status == Status::unknown_name;
  // read<T>() gives these for text too, which no tag can start.
  const bool is_of_a_type = in_bytes && error.status >= Status::wrong_type;
  if (is_of_a_type && !input.empty() && input[0] >= detail::kGrammar.size())
    return detail::explain_text(error, as_chars(input));
  if (in_bytes) return detail::explain_bytes(error, input);
  if (error.status == Status::bad_path) return {error, detail::bad_path_cause(as_chars(input)), {}};
  return {error, detail::meaning(error.status), {}, 0, 0, false};
}

std::string Explanation::message() const {
  std::string text = is_text(error.status) ? "text" : name(error.status);
  if (has_offset) text += " at byte " + std::to_string(error.offset);
  text += ": " + cause;
  if (!path.empty()) text += " (at " + path + ")";
  return text;
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const auto [code, size] = detail::first_character(as_bytes(text));
    const std::array<std::uint8_t, 2> unit{static_cast<std::uint8_t>(code >> 8),
                                           static_cast<std::uint8_t>(code)};
    if (size == 0) {
      shown += "\\x" + hex(as_bytes(text).first(1));
    } else if (code < ' ') {
      std::array<std::uint8_t, detail::kUnitEscapeSize> escape{};
      shown += as_chars({escape.data(), detail::put_escape(escape.data(), unit[1], Form::canon)});
    } else if (detail::disturbs_display(code)) {
      shown += "\\u" + hex(unit);
    } else {
      shown += text.substr(0, size);
    }
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return shown;
}

}  // namespace canon::inline CANON_ABI
