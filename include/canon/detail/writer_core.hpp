// The state of a Writer that programs inline: the emitter's core, and which call may come next.
#pragma once

#include <canon/detail/put_text.hpp>

namespace canon::inline CANON_ABI::detail {

CANON_INLINE std::uint8_t* put_integer(std::uint8_t* out, std::int64_t value) {
  return put_varint(put_tag(out, kTag<Kind::integer>), zigzag(value));
}

// Null if the text is not UTF-8.
CANON_INLINE std::uint8_t* put_string(std::uint8_t* out, std::string_view text) {
  return put_text_inline(put_tag(out, kTag<Kind::string>), as_bytes(text));
}

// Numbered so that a value is allowed where bit 1 is clear, and doubling gives the state after it.
enum class WriterState : std::uint32_t {
  item_or_end = 0,
  entry_value = 1,
  key_or_end = 2,
  failed = 3,
  root = 5,
  complete = 10
};

constexpr WriterState after_value(WriterState state) {
  return WriterState{2 * std::to_underlying(state)};
}

struct WriterPlace {
  WriterState state;
  std::size_t depth;
  std::size_t count;
  std::size_t size;
};

class WriterCore : public EmitterCore {
 public:
  WriterState state = WriterState::failed;

  [[nodiscard]] CANON_INLINE bool takes_value() const {
    return (std::to_underlying(state) & 2) == 0;
  }

  CANON_INLINE void end_value(std::uint8_t* end) {
    assert(takes_value());
    out = end;
    count_ += state == WriterState::item_or_end ? 1 : 0;
    state = after_value(state);
  }

  // False if it would be too deep.
  template <Kind Of>
  [[nodiscard]] CANON_INLINE bool begin_container() {
    if (!open<Of>()) return false;
    state = Of == Kind::map ? WriterState::key_or_end : WriterState::item_or_end;
    return true;
  }

  // Comes after the emitter has closed it.
  CANON_INLINE void end_container() {
    const Kind outer = inside();
    count_ += outer == Kind::array ? 1 : 0;
    state = outer == Kind::array ? WriterState::item_or_end
            : outer == Kind::map ? WriterState::key_or_end
                                 : WriterState::complete;
  }

  [[nodiscard]] const std::uint8_t* limit() const { return limit_; }

  // These three are for a writer that has not failed.
  [[nodiscard]] WriterPlace place() const { return {state, depth(), count_, size()}; }
  [[nodiscard]] bool is_one_value_after(const WriterPlace& before) const {
    return depth() == before.depth && state == after_value(before.state) &&
           count_ == before.count + (state == WriterState::item_or_end ? 1 : 0);
  }
  // Only to name the place of a failure, and only from the same container.
  void return_to(const WriterPlace& before) {
    assert(depth() == before.depth);
    state = before.state;
    count_ = before.count;
  }

  // Shortcuts, which change nothing when they give false.
  [[nodiscard]] CANON_INLINE bool try_key(Bytes key) {
    std::uint8_t* const at = out;
    if (state != WriterState::key_or_end || !has_room(at, key.size()) || !has_room_for_key())
        [[unlikely]]
      return false;
    KeyHead head{};
    std::uint8_t* const end = put_key_inline(at, key, head);
    if (end == nullptr) [[unlikely]]
      return false;
    add_key_in_room(at, head);
    out = end;
    state = WriterState::entry_value;
    return true;
  }
  [[nodiscard]] CANON_INLINE bool try_end_array() {
    if (state != WriterState::item_or_end || !close_if_small()) [[unlikely]]
      return false;
    end_container();
    return true;
  }
};

}  // namespace canon::inline CANON_ABI::detail
