#include "text/explain_text.hpp"

#include <algorithm>
#include <cstdio>

#include <canon/detail/grammar.hpp>
#include "text/escape.hpp"
#include "text/text_place.hpp"

namespace canon::inline CANON_ABI::detail {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kSpace = " \t\r\n";

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::any_of(starts.begin(), starts.end(),
                     [text](std::string_view start) { return text.starts_with(start); });
}

bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

std::string_view leading_word(std::string_view text) {
  const auto ends_word = [](char c) { return !is_letter(c) && !is_digit(c) && c != '_'; };
  return {text.begin(), std::find_if(text.begin(), text.end(), ends_word)};
}

std::string quoted(std::string_view text) { return std::string("'").append(excerpt(text)) + "'"; }

// The first character of `text`, which is not empty.
std::string character_name(std::string_view text) {
  if (text[0] > ' ' && text[0] < 0x7f) return quoted(text.substr(0, 1));
  std::array<char, 16> name{};
  std::snprintf(name.data(), name.size(), "U+%04X", unsigned{first_character(as_bytes(text)).code});
  return name.data();
}

std::string not_a_value(std::string_view word) {
  const std::string cause = quoted(word) + " is not a JSON value";
  std::string lower(word.substr(starts_with_any(word, {"-", "+"}) ? 1 : 0));
  for (char& c : lower) c |= 0x20;
  if (lower == "true" || lower == "false" || lower == "null") return cause + "; write " + lower;
  if (lower == "none" || lower == "nil" || lower == "undefined") return cause + "; write null";
  if (lower == "nan" || lower == "inf" || lower == "infinity")
    return cause + "; numbers are finite";
  return cause + "; a string needs double quotes";
}

bool is_cut_word(std::string_view rest) {
  return "null"sv.starts_with(rest) || "true"sv.starts_with(rest) || "false"sv.starts_with(rest);
}

class Diagnosis {
 public:
  Diagnosis(Error error, std::string_view text)
      : status_(error.status),
        text_(text),
        before_(text.substr(0, error.offset)),
        rest_(text.substr(error.offset)),
        place_(text, error.offset) {}

  [[nodiscard]] const TextPlace& place() const { return place_; }

  [[nodiscard]] std::string path() const {
    const bool at_closer = !place_.in_string && starts_with_any(rest_, {"]", "}"});
    const bool in_value = place_.in_string
                              ? place_.expected != TextPlace::Expected::key
                              : status_ == Status::text_number ||
                                    (place_.expected == TextPlace::Expected::value && !at_closer);
    ShownPath path = place_.path(in_value);
    if (status_ == Status::text_duplicate_key) path.add_key(as_bytes(unquote(rest_)));
    return path.text();
  }

  [[nodiscard]] Hint hint() const {
    if (status_ == Status::text_jcs_inexact_int) return Hint::round_ints;
    if (!compression(text_).empty()) return Hint::compressed;
    if (!foreign_encoding(text_).empty()) return Hint::none;
    if (!text_.empty() && as_bytes(text_)[0] < kGrammar.size()) return Hint::bytes_not_text;
    if (gap_before_another_value().contains('\n')) return Hint::json_lines;
    return gap_before_another_value().contains('\r') ? Hint::lone_cr : Hint::none;
  }

  [[nodiscard]] std::string cause() const {
    if (status_ == Status::text_not_in_form) return meaning(status_);
    if (std::string whole = wrong_sort_of_file(); !whole.empty()) return whole;
    if (rest_.empty()) return ended_early();
    switch (status_) {
      case Status::text_syntax:
      case Status::text_trailing: return unexpected();
      case Status::text_invalid_utf8: return not_utf8();
      case Status::text_control: return control();
      case Status::text_escape: return bad_escape();
      case Status::text_surrogate:
        return std::string(meaning(status_)) + " " + excerpt(rest_.substr(0, 6));
      case Status::text_number: return bad_number();
      case Status::text_duplicate_key:
        return "duplicate key \"" + excerpt(unquote(rest_)) + "\": it is repeated in this map";
      default: return meaning(status_);
    }
  }

 private:
  [[nodiscard]] std::string wrong_sort_of_file() const {
    if (const std::string_view encoding = foreign_encoding(text_); !encoding.empty()) {
      return "the text is " + std::string(encoding) + "; save it as UTF-8";
    }
    if (hint() == Hint::compressed)
      return "the input is compressed with " + std::string(compression(text_));
    if (hint() == Hint::bytes_not_text) return "the input looks like Canon bytes, not text";
    return {};
  }

  [[nodiscard]] std::string ended_early() const {
    if (place_.in_string) return "the text ends inside a string, which has no closing quote";
    if (status_ == Status::text_number) return "the text ends inside a number";
    if (place_.levels.empty()) return "the input is empty";
    return std::string("the text ends before the closing ") + closer();
  }

  [[nodiscard]] std::string not_utf8() const {
    return "byte " + excerpt(rest_.substr(0, 1)) +
           " is not UTF-8 here; if the file is Windows-1252 or Latin-1, save it as UTF-8";
  }

  [[nodiscard]] std::string control() const {
    if (starts_with_any(rest_, {"\n", "\r"})) {
      return "line break inside a string; close the quote, or write \\n";
    }
    return "control character " + character_name(rest_) + " inside a string must be escaped";
  }

  [[nodiscard]] std::string bad_escape() const {
    if (rest_.starts_with("\\u")) return "invalid escape: \\u takes four hex digits";
    if (rest_.size() == 1) return "the text ends inside an escape";
    return "invalid escape: a backslash before " + character_name(rest_.substr(1)) +
           "; a backslash itself is written \\\\";
  }

  [[nodiscard]] std::string bad_number() const {
    if (before_.ends_with('-') && is_letter(rest_[0])) {
      return not_a_value(std::string("-").append(leading_word(rest_)));
    }
    if (is_digit(rest_[0])) return "a number cannot have a leading zero";
    return "a number needs a digit here, not " + character_name(rest_);
  }

  [[nodiscard]] const char* closer() const { return place_.levels.back().is_map ? "'}'" : "']'"; }

  // Something that is out of place anywhere in JSON; otherwise empty.
  [[nodiscard]] std::string never_json() const {
    if (first_character(as_bytes(rest_)).size == 0) return not_utf8();
    if (starts_with_any(rest_, {"//", "/*", "#"})) return "JSON has no comments";
    const bool prose_then_fence = place_.levels.empty() && rest_.contains("\n```");
    if (starts_with_any(rest_, {"```", "~~~"}) || prose_then_fence) {
      return "the text is inside a Markdown code fence; keep only the JSON";
    }
    if (rest_.starts_with('\'')) return "single quote; JSON strings and keys take double quotes";
    if (starts_with_any(rest_, {"\u2018", "\u2019", "\u201c", "\u201d", "\u201e", "\u201a",
                                "\u00ab", "\u00bb"})) {
      return "curly quote; JSON takes the straight double quote \"";
    }
    if (rest_.starts_with(kByteOrderMark))
      return "byte-order mark (U+FEFF) after the start of the text";
    if (rest_.starts_with("\u00a0")) return "no-break space (U+00A0); use a plain space";
    return {};
  }

  // The white space between the whole value and what looks like a second one.
  [[nodiscard]] std::string_view gap_before_another_value() const {
    const bool value_follows =
        status_ == Status::text_trailing && !rest_.empty() &&
        (starts_with_any(rest_, {"{", "[", "\"", "-", "true", "false", "null", "h\""}) ||
         is_digit(rest_[0]));
    return value_follows ? before_.substr(before_.find_last_not_of(kSpace) + 1) : "";
  }

  [[nodiscard]] std::string after_the_value() const {
    if (hint() == Hint::json_lines) return "several values, one a line, as in JSON Lines";
    if (hint() == Hint::lone_cr) {
      return "several values with a lone carriage return (CR) between them; in JSON Lines, end "
             "each "
             "record with LF or CRLF";
    }
    if (rest_.starts_with(',')) return "trailing comma after the value";
    return "unexpected " + character_name(rest_) + " after the value";
  }

  [[nodiscard]] std::string unexpected() const {
    if (std::string cause = never_json(); !cause.empty()) return cause;
    if (place_.expected == TextPlace::Expected::separator && place_.levels.empty())
      return after_the_value();
    const std::string found = character_name(rest_);
    if (place_.after_comma && starts_with_any(rest_, {"]", "}"}))
      return "trailing comma before " + found;

    const std::string_view word = leading_word(rest_);
    switch (place_.expected) {
      case TextPlace::Expected::value:
        if (is_cut_word(rest_)) return "the text ends inside a word, after " + quoted(word);
        if (!word.empty()) return not_a_value(word);
        if (rest_.starts_with("+Infinity")) return not_a_value("+Infinity");
        return "expected a value, found " + found;
      case TextPlace::Expected::key:
        if (rest_.starts_with("h\"")) return "bytes cannot be a key";
        if (!word.empty()) return "the key " + quoted(word) + " needs double quotes";
        return "expected a key in double quotes, found " + found;
      case TextPlace::Expected::colon:
        return "expected ':' after the key, found " + found + curly_hint();
      case TextPlace::Expected::separator: break;
    }
    return std::string("expected ',' or ") + closer() + ", found " + found + curly_hint();
  }

  // A string that was closed with a curly quote runs on to the next straight one.
  [[nodiscard]] std::string curly_hint() const {
    if (!before_.ends_with('"')) return {};
    const std::string_view content = before_.substr(0, before_.size() - 1);
    const bool curly = content.find("\u201d", content.rfind('"')) != std::string_view::npos;
    return curly ? "; a curly quote does not close a string" : "";
  }

  Status status_;
  std::string_view text_;
  std::string_view before_;
  std::string_view rest_;
  TextPlace place_;
};

}  // namespace

std::string_view foreign_encoding(std::string_view file) {
  if (starts_with_any(file, {"\xff\xfe\0\0"sv, "\0\0\xfe\xff"sv})) return "UTF-32";
  if (starts_with_any(file, {"\xff\xfe", "\xfe\xff"})) return "UTF-16";
  if (file.size() < 2) return {};
  // With no mark, it shows as a NUL beside the first character, which is ASCII and is no tag.
  const auto [low, high] = std::minmax(as_bytes(file)[0], as_bytes(file)[1]);
  return low == 0 && high >= '\t' && high < 0x80 ? "UTF-16" : "";
}

std::string_view compression(std::string_view file) {
  return file.starts_with("\x1f\x8b") ? "gzip" : file.starts_with("\x28\xb5\x2f\xfd") ? "zstd" : "";
}

Explanation explain_text(Error error, std::string_view text) {
  const Diagnosis diagnosis(error, text);
  return {
      error, diagnosis.cause(), diagnosis.path(), diagnosis.place().line, diagnosis.place().column,
      true,  diagnosis.hint()};
}

}  // namespace canon::inline CANON_ABI::detail
