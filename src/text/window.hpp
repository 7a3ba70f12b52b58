// The part of the text that the parser is reading.
#pragma once

#include <array>
#include <canon/types.hpp>

#include "wire/block.hpp"

CANON_KERNEL_BEGIN

// A copy of the next few kilobytes, followed by zeros where the text ends. No token goes on through
// a zero, so the parser reads ahead without asking where that is.
//
// While copying it marks the bytes that end a plain string and those that end a run of digits.
// Looking up a mark takes half as long as a vector compare, and each token waits for the one
// before.
class Window {
 public:
  // What may be read after ensure(): a guessed gap, a guessed key, another gap, the shortcut for a
  // value, and the single bytes between them.
  static constexpr std::size_t kAhead = 384;
  // How many marks a lookup gives at least. After its last, all bits are zero.
  static constexpr std::size_t kMarks = 56;

  // Unless `inside` is null, the text starts and ends with a comma or a bracket, which the copy has
  // as the brackets of that kind.
  CANON_INLINE Window(Bytes text, Kind inside) : text_(text), inside_(inside) {}

  // Places count from the start of the window, and offsets from the start of the text.
  [[nodiscard]] CANON_INLINE std::size_t offset(std::size_t place) const { return start_ + place; }
  [[nodiscard]] CANON_INLINE const std::uint8_t* at(std::size_t place) const {
    assert(place + 64 <= kRoom);
    return copy_.data() + kBehind + place;
  }

  // For readers of long tokens, which go to the text itself.
  [[nodiscard]] CANON_INLINE const std::uint8_t* in_text(std::size_t place) const {
    assert(offset(place) <= text_.size());
    return text_.data() + offset(place);
  }
  [[nodiscard]] CANON_INLINE const std::uint8_t* end() const { return text_.data() + text_.size(); }
  [[nodiscard]] CANON_INLINE std::size_t place_of(const std::uint8_t* in_text) const {
    return between(text_.data(), in_text) - start_;
  }

  // The same spot in the text, with kAhead bytes to read. Other places may become void.
  CANON_INLINE std::size_t ensure(std::size_t place) {
    if (place <= kSpan) [[likely]]
      return place;
    return move_to(offset(place));
  }

  // A quote, a backslash, a control character or a byte that is not ASCII.
  [[nodiscard]] CANON_INLINE std::uint64_t string_stops(std::size_t place) const {
    return load_little(&string_stops_[place / 8]) >> place % 8;
  }
  [[nodiscard]] CANON_INLINE std::uint64_t non_digits(std::size_t place) const {
    return load_little(&non_digits_[place / 8]) >> place % 8;
  }

  [[gnu::noinline]] std::size_t move_to(std::size_t text_offset) {
    start_ = text_offset;
    const std::uint8_t* const from = text_.data() + start_;
    const std::size_t size = std::min(text_.size() - start_, kSpan + kAhead);
    std::size_t place = 0;
    for (; place + Wide::kSize <= size; place += Wide::kSize) add(place, Wide::load(from + place));
    add(place, Wide::load_first(from + place, size - place, end()));
    for (std::size_t i = Wide::kSize; i <= kZeros; i += Wide::kSize) add(place + i, Wide{});
    if (inside_ != Kind::null && size > 0) [[unlikely]] {
      if (start_ == 0) copy_[kBehind] = inside_ == Kind::map ? '{' : '[';
      if (from + size == end()) copy_[kBehind + size - 1] = inside_ == Kind::map ? '}' : ']';
    }
    return 0;
  }

 private:
  static constexpr std::size_t kSpan = 8192;
  static constexpr std::size_t kBehind = 64;  // may be read, and means nothing
  static constexpr std::size_t kZeros = 128;
  static constexpr std::size_t kRoom = kSpan + kAhead + kZeros + 128;

  CANON_INLINE void add(std::size_t place, Wide bytes) {
    bytes.store(&copy_[kBehind + place]);
    // Adding moves the digits to the bottom of the signed range.
    const Wide shifted{bytes.lanes + Wide::of(0x80 - '0').lanes};
    store_little(&non_digits_[place / 8], Wide::of(0x80 + 9).signed_below(shifted));
    store_little(&string_stops_[place / 8], bytes.needing_escape<true>());
  }

  Bytes text_;
  Kind inside_;
  std::size_t start_ = 0;
  std::array<std::uint8_t, kRoom / 8> string_stops_;
  std::array<std::uint8_t, kRoom / 8> non_digits_;
  alignas(64) std::array<std::uint8_t, kBehind + kRoom> copy_;
};

CANON_KERNEL_END
