#include "text/parser.hpp"

#include <limits>
#include <utility>

#include "text/number_reader.hpp"
#include "text/string_reader.hpp"
#include "text/window.hpp"

CANON_KERNEL_BEGIN
namespace {

// T7. `p` is just after the opening quote.
[[gnu::noinline]] Progress read_hex(const std::uint8_t* p, const std::uint8_t* end,
                                    std::uint8_t* out, Status& fault) {
  std::uint8_t* const length_place = out++;
  for (bool high = true; p != end; ++p, high = !high) {
    if (high && *p == '"') return {p + 1, put_length_before(length_place, out)};
    const std::int8_t digit = kHexValue[*p];
    if (digit < 0 || as_bytes(kHexDigits)[digit] != *p) break;
    if (high) {
      *out = static_cast<std::uint8_t>(digit << 4);
    } else {
      *out++ |= static_cast<std::uint8_t>(digit);
    }
  }
  fault = p == end ? Status::text_unexpected_end : Status::text_hex;
  return {p, nullptr};
}

[[gnu::noinline]] Progress read_other_number(const std::uint8_t* p, const std::uint8_t* end,
                                             std::uint8_t* out, Reading reading, Status& fault) {
  const Number number = read_any_number(p, end, reading);
  fault = number.stop.status;
  if (number.stop.failed()) return {number.stop.at, nullptr};
  return {number.stop.at, number.kind == Kind::integer
                              ? put_int(out, static_cast<std::int64_t>(number.bits))
                              : put_float(out, number.bits)};
}

// Skips any white space, and makes it the next `guess`.
[[gnu::noinline]] std::size_t skip_space(Window& window, std::size_t place, GuessedText& guess) {
  place = window.ensure(place);
  const std::size_t start = window.offset(place);
  for (std::size_t size = Wide::kSize; size == Wide::kSize;) {
    const Wide text = Wide::load(window.at(place));
    size = Wide::first(~(text.equal(' ') | text.equal('\n') | text.equal('\r') | text.equal('\t')));
    place = window.ensure(place + size);
  }
  const std::size_t size = window.offset(place) - start;
  if (size > 0 && size <= std::min(place, GuessedText::kLongest))
    remember(guess, {window.at(place - size), size});
  return place;
}

// A bit for each byte.
constexpr std::uint64_t kStartsNumber = std::uint64_t{0x3ff} << '0' | std::uint64_t{1} << '-';

CANON_INLINE void copy_64(std::uint8_t* out, const std::uint8_t* from) {
  for (std::size_t i = 0; i < 64; i += Wide::kSize) Wide::load(from + i).store(out + i);
}

// What the parser keeps in memory, so that the rest fits in registers.
struct Setting {
  CANON_INLINE Setting(Bytes text, Reading rules)
      : window(text),
        reading(rules),
        limits{rules == Reading::canon ? std::numeric_limits<std::int64_t>::max() : kLargestSafeInt,
               rounds_to_nearest() ? kMostExactDigits : 0} {}

  Window window;
  Reading reading;
  NumberLimits limits;
  const std::uint8_t* repeat = nullptr;  // the parser fails at the key that it would write here
  Status fault = Status::ok;
};

class Parser {
 public:
  CANON_INLINE Parser(Setting& setting, Guesses& guesses, Emitter emitter)
      : setting_(setting),
        window_(setting.window),
        guesses_(guesses),
        key_(guesses.none()),
        emitter_(emitter) {}

  CANON_INLINE Error run() {
    Step step = Step::value_due;
    while (step == Step::value_due) {
      step = value();
      while (step == Step::value_read) step = after_value();
    }
    if (step == Step::finished) {
      emitter_.finish();
      return {};
    }
    const Member* const repeat = Emitter::first_repeat(emitter_);
    setting_.repeat = repeat != nullptr ? repeat->at : nullptr;
    return {setting_.fault, window_.offset(place_)};
  }

 private:
  enum class Step : std::uint8_t { value_due, value_read, finished, failed };

  [[nodiscard]] CANON_INLINE const std::uint8_t* here() const { return window_.at(place_); }
  [[nodiscard]] CANON_INLINE const std::uint8_t* in_text() const { return window_.in_text(place_); }

  // Comes after anything of unbounded length, and at least once for each value.
  CANON_INLINE void look_ahead() { place_ = window_.ensure(place_); }

  CANON_INLINE Step fail(Status status) {
    setting_.fault = status;
    return Step::failed;
  }
  CANON_INLINE Step unexpected() {
    return fail(in_text() == window_.end() ? Status::text_unexpected_end : Status::text_syntax);
  }
  CANON_INLINE Step advance(std::size_t size, std::uint8_t* out) {
    place_ += size;
    emitter_.out = out;
    return Step::value_read;
  }
  CANON_INLINE Step advance(Progress progress) {
    place_ = window_.place_of(progress.p);
    emitter_.out = progress.out;
    return progress.out != nullptr ? Step::value_read : Step::failed;
  }

  // Skips white space and gives the byte after it. The space may be the indentation of the open
  // container's children or, with `Outer` 1, of its end.
  template <std::size_t Outer = 0>
  CANON_INLINE std::uint8_t peek() {
    const std::uint8_t* const p = here();
    if (*p > ' ') [[likely]]
      return *p;
    GuessedText& gap = guesses_.gaps[(emitter_.depth() - Outer) % Guesses::kGaps];
    if (*p == ' ' && p[1] > ' ') {
      ++place_;
    } else if (matches(gap, p) && p[gap.size] > ' ') [[likely]] {
      place_ += gap.size;
    } else if (*p != 0) {
      place_ = skip_space(window_, place_, gap);
    }
    return *here();
  }

  CANON_INLINE Step value() {
    const std::uint8_t c = peek();
    if (c == '"') return string(put_tag(emitter_.out, kTag<Kind::string>));
    if (c <= '9') return (kStartsNumber >> c & 1) != 0 ? number() : unexpected();
    if (c == '{') return open_map();
    if (c == '[') return open_array();
    if (c == 'n') return word("null", kTag<Kind::null>);
    if (c == 'f') return word("false", tag_of(false));
    if (c == 't') return word("true", tag_of(true));
    return bytes();
  }

  CANON_INLINE Step after_value() {
    look_ahead();
    if (*here() != ',') [[unlikely]] {
      const std::uint8_t c = peek<1>();
      if (emitter_.inside() == Kind::null)
        return in_text() == window_.end() ? Step::finished : fail(Status::text_trailing);
      if (c == '}' && emitter_.inside() == Kind::map) return close_map();
      if (c == ']' && emitter_.inside() == Kind::array) return close_array();
      if (c != ',') return unexpected();
    }
    if (emitter_.inside() == Kind::map) {
      ++place_;
      return guessed_key(key_->next) ? Step::value_due : key(key_->next);
    }
    if (emitter_.inside() != Kind::array) [[unlikely]]
      return fail(Status::text_trailing);
    ++place_;
    return item();
  }

  [[nodiscard]] CANON_INLINE bool comes(std::string_view spelling) const {
    return std::memcmp(here(), spelling.data(), spelling.size()) == 0;
  }

  CANON_INLINE Step word(std::string_view spelling, std::uint8_t tag) {
    if (!comes(spelling)) [[unlikely]]
      return unexpected();
    return advance(spelling.size(), put_tag(emitter_.out, tag));
  }

  // Writes the length and the content. The shortcut is for plain ASCII whose length takes one byte.
  CANON_INLINE Step string(std::uint8_t* out) {
    const std::size_t content = place_ + 1;
    std::size_t size = first_bit(window_.string_stops(content));
    copy_64(out + 1, window_.at(content));
    if (size == 64) {
      size = Window::kMarks + first_bit(window_.string_stops(content + Window::kMarks) |
                                        std::uint64_t{1} << Window::kMarks);
      copy_64(out + 1 + 64, window_.at(content + 64));
    }
    if (*window_.at(content + size) != '"') [[unlikely]] {
      return advance(read_any_string(in_text() + 1, window_.end(), out, setting_.fault));
    }
    *out = static_cast<std::uint8_t>(size);
    return advance(size + 2, out + size + 1);
  }

  CANON_INLINE Step number() {
    const auto marks = static_cast<std::uint32_t>(window_.non_digits(place_));
    const PlainNumber plain = read_plain_number(here(), marks, emitter_.out, setting_.limits);
    if (plain.out != nullptr) [[likely]]
      return advance(plain.size, plain.out);
    return advance(read_other_number(in_text(), window_.end(), emitter_.out, setting_.reading,
                                     setting_.fault));
  }

  CANON_INLINE Step bytes() {
    if (!comes("h\"")) return unexpected();
    if (setting_.reading != Reading::canon) return fail(Status::text_jcs_bytes);
    return advance(read_hex(in_text() + 2, window_.end(), put_tag(emitter_.out, kTag<Kind::bytes>),
                            setting_.fault));
  }

  CANON_INLINE Step open_array() {
    if (!emitter_.open<Kind::array>()) [[unlikely]]
      return fail(Status::text_too_deep);
    ++place_;
    look_ahead();
    return peek() == ']' ? close_array() : item();
  }

  CANON_INLINE Step item() {
    emitter_.count_item();
    return Step::value_due;
  }

  CANON_INLINE Step close_array() {
    emitter_.close_array();
    return advance(1, emitter_.out);
  }

  CANON_INLINE Step open_map() {
    if (!emitter_.open<Kind::map>()) [[unlikely]]
      return fail(Status::text_too_deep);
    ++place_;
    look_ahead();
    guesses_.outer_keys[emitter_.depth()] = key_;
    if (guessed_key(key_->inner)) return Step::value_due;
    return *here() == '}' ? close_map() : key(key_->inner);
  }

  CANON_INLINE Step close_map() {
    key_ = guesses_.outer_keys[emitter_.depth()];
    if (!emitter_.close_map()) [[unlikely]]
      return fail(Status::text_duplicate_key);
    return advance(1, emitter_.out);
  }

  CANON_INLINE bool guessed_key(const KeyGuess::Candidates& candidates) {
    KeyGuess* guess = candidates[0];
    if (!matches(guess->text, here())) [[unlikely]] {
      guess = candidates[1];
      if (!matches(guess->text, here())) return false;
    }
    key_ = guess;
    std::uint8_t* const at = emitter_.out;
    const std::uint8_t size = guess->size;
    const std::size_t text_size = guess->text.size;
    const std::uint8_t* const name = here() + guess->quote + 1;
    Block::load(name).store(at + 1);
    if (size > Block::kSize) [[unlikely]]
      copy_64(at + 1, name);
    *at = size;
    advance(text_size, at + 1 + size);
    emitter_.add_key(at, guess->head);
    return true;
  }

  // Reads a key, its colon and a space, and makes them one of the `candidates`.
  CANON_INLINE Step key(KeyGuess::Candidates& candidates) {
    const std::size_t start = window_.offset(place_);
    const std::uint8_t first = peek();
    if (first != '"') return first == '}' && emitter_.count() == 0 ? close_map() : unexpected();
    std::uint8_t* const at = emitter_.out;
    if (at == setting_.repeat) [[unlikely]]
      return fail(Status::text_duplicate_key);

    const std::size_t quote = window_.offset(place_);
    if (string(at) == Step::failed) return Step::failed;
    const Bytes name = read_key(at).content();
    const bool has_escapes = window_.offset(place_) - quote != name.size() + 2;
    const KeyHead head = KeyHead::of(name);
    emitter_.add_key(at, head);
    look_ahead();
    if (peek() != ':') return unexpected();
    place_ += here()[1] == ' ' ? 2 : 1;

    const std::size_t size = window_.offset(place_) - start;
    const KeyGuess* const previous = std::exchange(key_, guesses_.none());
    if (size <= std::min(place_, GuessedText::kLongest) && !has_escapes &&
        emitter_.count() <= Guesses::kMostKeysInMap && setting_.repeat == nullptr) {
      key_ = learn_key(guesses_, candidates, {here() - size, size}, quote - start, name.size(),
                       head, emitter_.depth(), previous->inner);
    }
    return Step::value_due;
  }

  std::size_t place_ = 0;
  Setting& setting_;
  Window& window_;
  Guesses& guesses_;
  KeyGuess* key_;  // the one whose value is being read
  Emitter emitter_;
};

}  // namespace

Error parse(Bytes text, Reading reading, Guesses& guesses, Draft& draft, ByteScratch& buffer) {
  // With room for the worst case, the loop never asks. That is a float: `1e1,` takes 9 bytes.
  const std::size_t room = text.size() / 4 * 9 + 32;
  Setting setting(text, reading);
  for (;;) {
    setting.window.move_to(as_chars(text).starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
    const Error error = Parser(setting, guesses, Emitter(draft, buffer, room)).run();
    if (error.status == Status::ok || setting.repeat == nullptr) return error;
    // A repeated key shows only when its map is sorted, so it may have come before the fault. Its
    // place in the text is found by reading again, with no guesses, until that key is written.
    guesses.forget_keys();
  }
}

CANON_KERNEL_END
