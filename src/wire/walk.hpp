// The one pass over bytes. Checking, printing and decoding are its visitors, so they cannot
// disagree on what is canonical. It uses no heap and no recursion.
#pragma once

#include <array>
#include <cassert>

#include <canon/detail/grammar.hpp>
#include "wire/block.hpp"
#include "wire/check.hpp"
#include "wire/item.hpp"
#include "wire/utf8.hpp"
#include "wire/varint.hpp"

namespace canon::inline CANON_ABI::detail {

// Bytes that have been walked before, or that the emitter made, need no second check.
enum class Input : std::uint8_t { unchecked, checked };

// What a visitor is told; it derives from this and hides the calls that it wants. `at` is the
// item's first byte. Returning false ends the walk with Status::stopped.
struct Visitor {
  using At = const std::uint8_t*;
  static bool null(At /*at*/) { return true; }
  static bool boolean(At /*at*/, bool /*value*/) { return true; }
  static bool integer(At /*at*/, std::int64_t /*value*/) { return true; }
  static bool floating(At /*at*/, std::uint64_t /*bits*/) { return true; }
  static bool bytes(At /*at*/, Bytes /*content*/) { return true; }
  static bool string(At /*at*/, Bytes /*content*/) { return true; }
  static bool key(At /*at*/, Bytes /*content*/) { return true; }
  static bool open(At /*at*/, Kind /*kind*/, std::size_t /*count*/) { return true; }
  static bool close(At /*after*/, Kind /*kind*/) { return true; }
};

}  // namespace canon::inline CANON_ABI::detail

CANON_KERNEL_BEGIN

template <Input Given, class AnyVisitor>
class Walk {
 public:
  // An open container. The input itself is an array that is never announced.
  struct Level {
    std::size_t left;         // items or entries, counting the one being read
    const std::uint8_t* key;  // the last one read, or zeros before the first; null in an array
    std::size_t key_size;     // kNoKey before the first
  };

  // Reads `count` values, one after another.
  CANON_INLINE Walk(Bytes input, std::size_t count, AnyVisitor& visitor, Level* stack)
      : p_(input.data()),
        end_(p_ + input.size()),
        near_end_(end_ - std::min(input.size(), Wide::kSize)),
        visitor_(visitor),
        stack_(stack),
        top_(stack),
        level_{count, nullptr, kNoKey} {}

  CANON_INLINE Stop run() {
    for (;;) {
      const Step step = in_map() ? entries() : items();
      if (step == Step::failed) return {status_, p_};
      if (step == Step::entered) continue;
      do {
        if (top_ == stack_) return {Status::ok, p_};
        if (!visitor_.close(p_, in_map() ? Kind::map : Kind::array)) return {Status::stopped, p_};
        level_ = *--top_;
        if (kChecks && in_map()) head_ = Block::load(level_.key, end_);
      } while (--level_.left == 0);
    }
  }

 private:
  static constexpr bool kChecks = Given == Input::unchecked;
  static constexpr std::size_t kNoKey = ~std::size_t{0};
  enum class Step : std::uint8_t { failed, read, entered };

  [[nodiscard]] CANON_INLINE bool in_map() const { return level_.key != nullptr; }
  [[nodiscard]] CANON_INLINE Bytes last_key() const { return {level_.key, level_.key_size}; }

  CANON_INLINE bool fail(Status status, const std::uint8_t* at) {
    status_ = status;
    p_ = at;
    return false;
  }
  CANON_INLINE bool visited(bool go_on, const std::uint8_t* at) {
    return go_on || fail(Status::stopped, at);
  }
  CANON_INLINE static Step step(bool read) { return read ? Step::read : Step::failed; }

  // These two read on until the container is finished or another one is entered.
  CANON_INLINE Step entries() {
    for (;;) {
      const Step outcome = key() ? value<Kind::map>() : Step::failed;
      if (outcome != Step::read || --level_.left == 0) return outcome;
    }
  }
  CANON_INLINE Step items() {
    for (;;) {
      const Step outcome = value<Kind::array>();
      if (outcome != Step::read || --level_.left == 0) return outcome;
    }
  }

  template <Kind In>
  CANON_INLINE Step value() {
    if (kChecks && p_ == end_) [[unlikely]]
      return step(fail(Status::unexpected_end, end_));
    const std::uint8_t* const at = p_++;
    const std::uint8_t tag = *at;
    // A few tests, the likeliest first, are predicted better than a jump table.
    const bool is_float = tag == kTag<Kind::floating>;
    if (In == Kind::array && is_float) [[likely]]
      return numbers<Kind::floating, In>(at);
    if (tag == kTag<Kind::string>) return step(string(at));
    if (tag <= kTag<Kind::integer>) {
      if (tag == kTag<Kind::integer>) return numbers<Kind::integer, In>(at);
      const bool null = tag == kTag<Kind::null>;
      return step(
          visited(null ? visitor_.null(at) : visitor_.boolean(at, tag == tag_of(true)), at));
    }
    if (In == Kind::map && is_float) return step(floating(at));
    if (tag == kTag<Kind::array>) return container<Kind::array>(at);
    if (tag == kTag<Kind::map>) return container<Kind::map>(at);
    if (tag == kTag<Kind::bytes>) return step(bytes(at));
    return step(fail(Status::unknown_tag, at));
  }

  // A number and, in an array, those of its kind that follow it.
  template <Kind Of, Kind In>
  CANON_INLINE Step numbers(const std::uint8_t* at) {
    if (!(Of == Kind::integer ? integer<In>(at) : floating(at))) return Step::failed;
    if (In == Kind::map || !kShortcuts) return Step::read;
    for (; level_.left > 1 && between(p_, end_) > kMaxVarintSize && *p_ == kTag<Of>;
         --level_.left) {
      if (!(Of == Kind::integer ? integer<In>(p_++) : floating(p_++))) return Step::failed;
    }
    return Step::read;
  }

  CANON_INLINE bool varint(std::uint64_t& number, bool mixed = false) {
    const Varint read = !kShortcuts ? read_any_varint(p_, end_)
                        : mixed     ? read_mixed_varint(p_, end_)
                                    : read_varint(p_, end_);
    assert(kChecks || read.next != nullptr);
    if (kChecks && read.next == nullptr) [[unlikely]] {
      const Stop fault = check_varint(p_, end_);
      return fail(fault.status, fault.at);
    }
    number = read.value;
    p_ = read.next;
    return true;
  }

  // A length or count, which the rest of the input must have room for (R9).
  template <Kind Of>
  CANON_INLINE bool claim(std::size_t& size) {
    const std::uint8_t* const at = p_;
    std::uint64_t number = 0;
    if (!varint(number)) return false;
    if (kChecks && number > between(p_, end_) / kGrammar[kTag<Of>].least_unit) [[unlikely]] {
      return fail(Status::length_too_large, at);
    }
    size = static_cast<std::size_t>(number);
    return true;
  }

  template <Kind Of>
  CANON_INLINE bool sized(Bytes& content) {
    std::size_t size = 0;
    if (!claim<Of>(size)) return false;
    assert(size <= between(p_, end_));
    content = {p_, size};
    p_ += size;
    return true;
  }

  // The length and content of a key or string.
  CANON_INLINE bool text(Bytes& content) {
    if (!sized<Kind::string>(content)) return false;
    return !kChecks || is_long_ascii(content) || is_utf8(content, end_) ||
           fail(Status::invalid_utf8, find_invalid_utf8(content));
  }

  // The shortcut for text(), which takes only ASCII that ends within `head`, a vector
  // from its start.
  template <class Vector>
  CANON_INLINE bool is_short_text(Bytes& content, Vector& head) const {
    if (!kShortcuts) return false;
    if (p_ < near_end_) [[likely]] {
      assert(between(p_ + 1, end_) >= Vector::kSize);
      content = {p_ + 1, opaque<std::size_t>(*p_)};
      head = Vector::load(p_ + 1);
    } else {
      if (p_ == end_ || *p_ >= between(p_, end_) || *p_ > Vector::kSize) return false;
      content = {p_ + 1, *p_};
      head = Vector::load_first(p_ + 1, *p_, end_);
    }
    return content.size() <= Vector::first(head.non_ascii());
  }

  template <Kind In>
  CANON_INLINE bool integer(const std::uint8_t* at) {
    std::uint64_t number = 0;
    return varint(number, In == Kind::array) && visited(visitor_.integer(at, unzigzag(number)), at);
  }

  CANON_INLINE bool floating(const std::uint8_t* at) {
    if (kChecks && between(p_, end_) < kFloatSize) [[unlikely]] {
      return fail(Status::unexpected_end, end_);
    }
    const std::uint64_t bits = load_big(p_);
    p_ += kFloatSize;
    if (kChecks && float_status(bits) != Status::ok) return fail(float_status(bits), at);
    return visited(visitor_.floating(at, bits), at);
  }

  CANON_INLINE bool bytes(const std::uint8_t* at) {
    Bytes content;
    return sized<Kind::bytes>(content) && visited(visitor_.bytes(at, content), at);
  }

  CANON_INLINE bool string(const std::uint8_t* at) {
    Bytes content;
    Wide head;
    if (kChecks && is_short_text(content, head)) [[likely]] {
      p_ = content.data() + content.size();
    } else if (!text(content)) {
      return false;
    }
    return visited(visitor_.string(at, content), at);
  }

  // True only if a key is above the last. The heads run on into the values, which does no harm: a
  // first difference beyond the last key's end means that it is a prefix.
  [[nodiscard]] CANON_INLINE bool ascends(Block head, std::size_t size) const {
    const std::size_t common = head.common_start(head_);
    return common < size && level_.key[common] < p_[1 + common];
  }

  CANON_INLINE bool key() {
    const std::uint8_t* const at = p_;
    Bytes content;
    Block head{};
    if (kChecks && is_short_text(content, head) && ascends(head, content.size())) [[likely]] {
      p_ = content.data() + content.size();
    } else {
      if (!text(content)) return false;
      if (kChecks && level_.key_size != kNoKey) {
        const int order = compare_keys(last_key(), content);
        if (order >= 0)
          return fail(order == 0 ? Status::duplicate_key : Status::keys_out_of_order, at);
      }
      if (kChecks) head = Block::load(content.data(), end_);
    }
    head_ = head;
    level_.key = content.data();
    level_.key_size = content.size();
    return visited(visitor_.key(at, content), at);
  }

  template <Kind Of>
  CANON_INLINE Step container(const std::uint8_t* at) {
    if (kChecks && top_ == stack_ + kMaxDepth) [[unlikely]]
      return step(fail(Status::too_deep, at));
    assert(top_ < stack_ + kMaxDepth);
    std::size_t count = 0;
    if (!claim<Of>(count) || !visited(visitor_.open(at, Of, count), at)) return Step::failed;
    if (count == 0) return step(visited(visitor_.close(p_, Of), p_));
    *top_++ = level_;
    level_ = {count, Of == Kind::map ? kRepeated[0].bytes.data() : nullptr, kNoKey};
    head_ = Block{};
    return Step::entered;
  }

  const std::uint8_t* p_;
  const std::uint8_t* const end_;
  const std::uint8_t* const near_end_;  // before it, a vector can be read after any byte
  AnyVisitor& visitor_;
  Level* const stack_;
  Level* top_;
  Level level_;
  Block head_{};  // from the start of the last key
  Status status_ = Status::ok;
};

// Reads the one or more values that `input` starts with, and stops after them.
template <Input Given, class AnyVisitor>
CANON_INLINE Stop walk_front(Bytes input, AnyVisitor& visitor, std::size_t count = 1) {
  std::array<typename Walk<Given, AnyVisitor>::Level, kMaxDepth> stack;
  return Walk<Given, AnyVisitor>(input, count, visitor, stack.data()).run();
}

// Reads a whole document.
template <Input Given, class AnyVisitor>
CANON_INLINE Stop walk(Bytes input, AnyVisitor& visitor) {
  return at_end_of(input, walk_front<Given>(input, visitor));
}

CANON_KERNEL_END
