#include "text/parser.hpp"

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

// How many bytes of white space a vector starts with.
CANON_INLINE std::size_t leading_space(const std::uint8_t* p) {
  const Wide text = Wide::load(p);
  return Wide::first(~(text.equal(' ') | text.equal('\n') | text.equal('\r') | text.equal('\t')));
}

// Whether there are just `size` bytes of white space, at least as many as a vector has, and end in
// a run of spaces.
CANON_INLINE bool is_deep_indentation(const std::uint8_t* p, std::size_t size) {
  Wide::Mask spaces = Wide::load(p + size - Wide::kSize).equal(' ');
  for (std::size_t i = Wide::kSize; i + Wide::kSize < size; i += Wide::kSize)
    spaces &= Wide::load(p + i).equal(' ');
  return spaces == Wide::first_bits(Wide::kSize) && leading_space(p) == Wide::kSize &&
         p[size] > ' ';
}

// Skips any white space, and makes it the next guess for that `level`.
[[gnu::noinline]] std::size_t skip_space(Window& window, std::size_t place, KeyPredictor& predictor,
                                         std::size_t level) {
  place = window.ensure(place);
  std::uint8_t& deep = predictor.deep_gaps[level];
  if (kShortcuts && deep != 0 && is_deep_indentation(window.at(place), deep))
    return window.ensure(place + deep);

  const std::size_t start = window.offset(place);
  for (std::size_t size = Wide::kSize; size == Wide::kSize;) {
    size = leading_space(window.at(place));
    place = window.ensure(place + size);
  }
  const std::size_t size = window.offset(place) - start;
  if (size > PredictedText::kLongest) {
    deep = size <= UINT8_MAX ? static_cast<std::uint8_t>(size) : 0;
  } else if (size > 0 && size <= place) {
    remember(predictor.gaps[level], {window.at(place - size), size});
  }
  return place;
}

// A bit for each byte.
constexpr std::uint64_t kStartsNumber = std::uint64_t{0x3ff} << '0' | std::uint64_t{1} << '-';

CANON_INLINE void copy_64(std::uint8_t* out, const std::uint8_t* from) {
  for (std::size_t i = 0; i < 64; i += Wide::kSize) Wide::load(from + i).store(out + i);
}

// What the parser keeps in memory, so that the rest fits in registers.
struct ParseState {
  CANON_INLINE ParseState(Bytes text, const ParseRules& given)
      : window(text, given.surroundings.inside),
        rules(given),
        limits(given.numbers),
        dropping_depth(given.dropped_keys.empty() ? 0 : 1) {}

  Window window;
  const ParseRules& rules;
  NumberLimits limits;
  std::size_t dropping_depth;            // of the map that loses keys; 0 if none does
  const std::uint8_t* repeat = nullptr;  // the parser fails at the key that it would write here
  Status fault = Status::ok;
  bool has_deferred_refusals = false;
};

[[gnu::noinline]] Progress read_other_number(ParseState& state, std::size_t place,
                                             std::uint8_t* out) {
  const std::uint8_t* const p = state.window.in_text(place);
  const Number number = read_any_number(p, state.window.end(), state.rules.numbers);
  if (number.kind == Kind::integer)
    return {number.end, put_int(out, static_cast<std::int64_t>(number.bits))};
  if (number.kind == Kind::floating) return {number.end, put_float(out, number.bits)};
  if (state.rules.defers_refusals && can_be_deferred(number.status, state.rules.numbers)) {
    state.has_deferred_refusals = true;
    return {number.end,
            put_float(out, deferred_refusal({number.status, state.window.offset(place)}))};
  }
  state.fault = number.status;
  return {number.status == Status::text_number ? number.end : p, nullptr};
}

// A key that is repeated stays, to be refused when the map is closed.
[[gnu::noinline]] Emitter drop_keys(Emitter emitter, std::span<const std::string> keys) {
  for (const std::string& key : keys) {
    const auto has_key = [&key](const Member& member) { return as_chars(member.key()) == key; };
    const std::span<const Member> members = emitter.members();
    const auto found = std::ranges::find_if(members, has_key);
    if (found != members.end() && std::none_of(found + 1, members.end(), has_key)) {
      emitter.remove_member(static_cast<std::size_t>(found - members.begin()));
    }
  }
  return emitter;
}

enum class Stage : std::uint8_t {
  value_expected,
  value_read,
  switch_mode,  // a value is due, and the other parser is to go on
  finished,
  failed
};

struct Position {
  std::size_t place;
  Emitter emitter;
};

// Guessing keys pays only while most guesses are right, so there is a parser for each way.
enum class KeyMode : std::uint8_t { predicted, scanned };

template <KeyMode Mode>
class Parser {
 public:
  CANON_INLINE Parser(ParseState& state, KeyPredictor& predictor, Position start)
      : place_(start.place),
        state_(state),
        window_(state.window),
        predictor_(predictor),
        key_(predictor.none()),
        emitter_(start.emitter) {}

  // Starts where a value is due.
  CANON_INLINE Stage run() {
    Stage stage = Stage::value_expected;
    while (stage == Stage::value_expected) {
      stage = value();
      while (stage == Stage::value_read) stage = after_value();
    }
    return stage;
  }

  [[nodiscard]] CANON_INLINE Position position() const { return {place_, emitter_}; }

 private:
  static constexpr bool kPredicts = Mode == KeyMode::predicted;

  [[nodiscard]] CANON_INLINE const std::uint8_t* here() const { return window_.at(place_); }
  [[nodiscard]] CANON_INLINE const std::uint8_t* in_text() const { return window_.in_text(place_); }

  // Comes after anything of unbounded length, and at least once for each value.
  CANON_INLINE void look_ahead() { place_ = window_.ensure(place_); }

  CANON_INLINE Stage fail(Status status) {
    state_.fault = status;
    return Stage::failed;
  }
  CANON_INLINE Stage unexpected() {
    return fail(in_text() == window_.end() ? Status::text_unexpected_end : Status::text_syntax);
  }
  CANON_INLINE Stage advance(std::size_t size, std::uint8_t* out) {
    place_ += size;
    emitter_.out = out;
    return Stage::value_read;
  }
  CANON_INLINE Stage advance(Progress progress) {
    place_ = window_.place_of(progress.p);
    emitter_.out = progress.out;
    return progress.out != nullptr ? Stage::value_read : Stage::failed;
  }

  // Skips white space and gives the byte after it. The space may be the indentation of the open
  // container's children or, with `Outer` 1, of its end.
  template <std::size_t Outer = 0>
  CANON_INLINE std::uint8_t peek() {
    const std::uint8_t* const p = here();
    if (*p > ' ') [[likely]]
      return *p;
    const std::size_t level = (emitter_.depth() - Outer) % KeyPredictor::kGaps;
    const PredictedText& gap = predictor_.gaps[level];
    if (*p == ' ' && p[1] > ' ') {
      ++place_;
    } else if (kShortcuts && matches(gap, p) && p[gap.size] > ' ') [[likely]] {
      place_ += gap.size;
    } else if (*p != 0) {
      place_ = skip_space(window_, place_, predictor_, level);
    }
    return *here();
  }

  CANON_INLINE Stage value() {
    assert(emitter_.has_room(emitter_.out, 0));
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

  CANON_INLINE Stage after_value() {
    look_ahead();
    if (*here() != ',') [[unlikely]] {
      const std::uint8_t c = peek<1>();
      if (emitter_.inside() == Kind::null)
        return in_text() == window_.end() ? Stage::finished : fail(Status::text_trailing);
      if (c == '}' && emitter_.inside() == Kind::map) return close_map();
      if (c == ']' && emitter_.inside() == Kind::array) return close_array();
      if (c != ',') return unexpected();
    }
    if (emitter_.inside() == Kind::map) {
      ++place_;
      return kPredicts && predicted_key(key_->next) ? Stage::value_expected : key(key_->next);
    }
    if (emitter_.inside() != Kind::array) [[unlikely]]
      return fail(Status::text_trailing);
    ++place_;
    return item();
  }

  [[nodiscard]] CANON_INLINE bool comes(std::string_view spelling) const {
    return std::memcmp(here(), spelling.data(), spelling.size()) == 0;
  }

  CANON_INLINE Stage word(std::string_view spelling, std::uint8_t tag) {
    if (!comes(spelling)) [[unlikely]]
      return unexpected();
    return advance(spelling.size(), put_tag(emitter_.out, tag));
  }

  // Writes the length and the content. The shortcut is for plain ASCII whose length takes one byte.
  CANON_INLINE Stage string(std::uint8_t* out) {
    const std::size_t content = place_ + 1;
    std::size_t size = first_bit(window_.string_stops(content));
    copy_64(out + 1, window_.at(content));
    if (size == 64) {
      size = Window::kMarks + first_bit(window_.string_stops(content + Window::kMarks) |
                                        std::uint64_t{1} << Window::kMarks);
      copy_64(out + 1 + 64, window_.at(content + 64));
    }
    if (!kShortcuts || *window_.at(content + size) != '"') [[unlikely]] {
      const auto read =
          !kPredicts && state_.rules.raw_controls ? read_any_string<true> : read_any_string<false>;
      return advance(read(in_text() + 1, window_.end(), out, state_.fault));
    }
    *out = static_cast<std::uint8_t>(size);
    return advance(size + 2, out + size + 1);
  }

  CANON_INLINE Stage number() {
    const auto marks = static_cast<std::uint32_t>(window_.non_digits(place_));
    const PlainNumber plain =
        kShortcuts ? read_plain_number(here(), marks, emitter_.out, state_.limits) : PlainNumber{};
    if (plain.out != nullptr) [[likely]]
      return advance(plain.size, plain.out);
    return advance(read_other_number(state_, place_, emitter_.out));
  }

  CANON_INLINE Stage bytes() {
    if (!comes("h\"")) return unexpected();
    const Form form = state_.rules.numbers.form;
    if (form == Form::jcs) return fail(Status::text_jcs_bytes);
    if (form != Form::canon || state_.rules.strict_json) return fail(Status::text_json_bytes);
    return advance(read_hex(in_text() + 2, window_.end(), put_tag(emitter_.out, kTag<Kind::bytes>),
                            state_.fault));
  }

  CANON_INLINE Stage open_array() {
    if (!emitter_.open<Kind::array>()) [[unlikely]]
      return fail(Status::text_too_deep);
    ++place_;
    look_ahead();
    return peek() == ']' ? close_array() : item();
  }

  CANON_INLINE Stage item() {
    emitter_.count_item();
    return Stage::value_expected;
  }

  CANON_INLINE Stage close_array() {
    emitter_.close_array();
    return advance(1, emitter_.out);
  }

  CANON_INLINE Stage open_map() {
    if (!emitter_.open<Kind::map>()) [[unlikely]]
      return fail(Status::text_too_deep);
    ++place_;
    look_ahead();
    if constexpr (kPredicts) {
      predictor_.outer_keys[emitter_.depth()] = key_;
      if (predicted_key(key_->inner)) return Stage::value_expected;
    }
    return *here() == '}' ? close_map() : key(key_->inner);
  }

  CANON_INLINE Stage close_map() {
    if constexpr (kPredicts) {
      key_ = predictor_.outer_keys[emitter_.depth()];
      predictor_.hit_rate.add_keys(emitter_.count());
    }
    if (emitter_.depth() == state_.dropping_depth) [[unlikely]]
      emitter_ = drop_keys(emitter_, state_.rules.dropped_keys);
    if (!emitter_.close_map()) [[unlikely]]
      return fail(Status::text_duplicate_key);
    return advance(1, emitter_.out);
  }

  CANON_INLINE bool predicted_key(const PredictedKey::Candidates& candidates) {
    PredictedKey* guess = candidates[0];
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
  CANON_INLINE Stage key(PredictedKey::Candidates& candidates) {
    const std::size_t start = window_.offset(place_);
    const std::uint8_t first = peek();
    if (first != '"') return first == '}' && emitter_.count() == 0 ? close_map() : unexpected();
    std::uint8_t* const at = emitter_.out;
    if (!kPredicts && at == state_.repeat) [[unlikely]]
      return fail(Status::text_duplicate_key);

    const std::size_t quote = window_.offset(place_);
    if (string(at) == Stage::failed) return Stage::failed;
    const Bytes name = read_key(at).content();
    const bool has_escapes = window_.offset(place_) - quote != name.size() + 2;
    const KeyHead head = KeyHead::of(name);
    emitter_.add_key(at, head);
    look_ahead();
    if (peek() != ':') return unexpected();
    // A branch, so that the value need not wait for this byte.
    if (*window_.at(++place_) == ' ') place_ = opaque(place_ + 1);
    if constexpr (!kPredicts)
      return predictor_.hit_rate.ends_pause() ? Stage::switch_mode : Stage::value_expected;

    const std::size_t size = window_.offset(place_) - start;
    const PredictedKey* const previous = std::exchange(key_, predictor_.none());
    const bool learns = size <= std::min(place_, PredictedText::kLongest) && !has_escapes &&
                        emitter_.count() <= KeyPredictor::kMostKeysInMap;
    if (learns) {
      key_ = learn_key(predictor_, candidates, {here() - size, size}, quote - start, name.size(),
                       head, emitter_.depth(), previous->inner);
    }
    return predictor_.hit_rate.miss_starts_pause(learns) ? Stage::switch_mode
                                                         : Stage::value_expected;
  }

  std::size_t place_;
  ParseState& state_;
  Window& window_;
  KeyPredictor& predictor_;
  PredictedKey* key_;  // the one whose value is being read
  Emitter emitter_;
};

template <KeyMode Mode>
CANON_INLINE Stage run(ParseState& state, KeyPredictor& predictor, Position& position) {
  Parser<Mode> parser(state, predictor, position);
  const Stage stage = parser.run();
  position = parser.position();
  return stage;
}

[[gnu::noinline]] Stage run_scanning(ParseState& state, KeyPredictor& predictor,
                                     Position& position) {
  const Stage stage = run<KeyMode::scanned>(state, predictor, position);
  // The maps that it leaves open have no guess to go back to.
  std::fill_n(predictor.outer_keys.begin(), position.emitter.depth() + 1, predictor.none());
  return stage;
}

CANON_INLINE Stage run_to_the_end(ParseState& state, KeyPredictor& predictor, Position& position) {
  Stage stage = Stage::switch_mode;
  while (stage == Stage::switch_mode) {
    // A key with a raw control must not be learnt, or it would later pass as a known good one.
    if (!kShortcuts || predictor.hit_rate.is_paused() || state.repeat != nullptr ||
        state.rules.raw_controls) [[unlikely]] {
      Position copy = position;  // so that the original can stay in registers
      stage = run_scanning(state, predictor, copy);
      position = copy;
    } else {
      stage = run<KeyMode::predicted>(state, predictor, position);
    }
  }
  return stage;
}

}  // namespace

Parsed parse(Bytes text, const ParseRules& rules, KeyPredictor& predictor, PendingOutput& pending,
             ByteScratch& buffer) {
  // With room for the worst case, the loop never asks. That is a float: `1e1,` takes 9 bytes.
  const std::size_t room = text.size() / 4 * 9 + 32;
  ParseState state(text, rules);
  for (;;) {
    state.window.move_to(as_chars(text).starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
    Position position{0, Emitter(pending, buffer, room, rules.surroundings.depth)};
    if (run_to_the_end(state, predictor, position) == Stage::finished) {
      position.emitter.finish();
      return {{}, state.has_deferred_refusals};
    }
    // Dropping an entry moves the others, so a fault is looked for again with all of them in place.
    if (std::exchange(state.dropping_depth, 0) != 0) continue;
    // A repeated key shows only when its map is sorted, so it may have come before the fault. Its
    // place in the text is found by reading again until that key is written.
    const Member* const repeat = Emitter::first_repeat(position.emitter);
    if (repeat == nullptr) return {{state.fault, state.window.offset(position.place)}};
    state.repeat = repeat->at;
  }
}

CANON_KERNEL_END
