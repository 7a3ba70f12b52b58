// The part of the emitter that needs no more memory and moves no bytes, for programs to inline.
// The rest is inside the library.
#pragma once

#include <algorithm>
#include <array>
#include <canon/detail/put.hpp>

namespace canon::inline CANON_ABI::detail {

// The first 16 bytes of a key, padded with zeros, as numbers that order like them.
struct KeyHead {
  std::uint64_t first;
  std::uint64_t second;

  // Reads 16 bytes, however short the key is.
  CANON_INLINE static KeyHead of(Bytes key) {
    static constexpr std::array<std::uint8_t, 32> kOnesThenZeros{
        255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255};
    const std::uint8_t* const kept = &kOnesThenZeros[16 - std::min<std::size_t>(key.size(), 16)];
    return {load_big(key.data()) & load_big(kept), load_big(key.data() + 8) & load_big(kept + 8)};
  }

  CANON_INLINE bool operator<(const KeyHead& other) const { return number() < other.number(); }
  bool operator==(const KeyHead&) const = default;

 private:
  __extension__ using Number = unsigned __int128;
  [[nodiscard]] CANON_INLINE Number number() const { return Number{first} << 64 | second; }
};

// An entry of an open map. Aligned, since a store that straddles two pages costs as much as twenty.
struct alignas(32) Member {
  KeyHead head;
  std::uint8_t* at;  // its key's length, in the emitter's bytes

  [[nodiscard]] CANON_INLINE Bytes key() const {
    const Varint size = read_checked_varint(at);
    return {size.next, static_cast<std::size_t>(size.value)};
  }
};

// An open array or map. The document itself is a frame of Kind::null.
struct alignas(32) Frame {
  std::uint8_t* count_place;  // the one byte kept for the count
  std::size_t count;          // items or keys so far
  Kind kind;
};

struct EmitterStacks {
  std::uint8_t* begin = nullptr;        // of the document
  const Member* last_member = nullptr;  // stays free, to mark the end of a map
  const Frame* last_frame = nullptr;    // one lower for each container that is open with no frame
  std::array<Frame, kMaxDepth + 1> frames;
};

class EmitterCore {
 public:
  // Where the next byte goes.
  std::uint8_t* out = nullptr;

  // Whether there is room for `size` bytes of content, and 256 more for what stands around it.
  [[nodiscard]] CANON_INLINE bool has_room(const std::uint8_t* at, std::size_t size) const {
    return at <= limit_ && between(at, limit_) >= size;
  }

  // How many bytes have been written.
  [[nodiscard]] CANON_INLINE std::size_t size() const { return between(stacks_->begin, out); }

  // These three know only of containers that open() made.
  [[nodiscard]] CANON_INLINE Kind inside() const { return top_->kind; }
  [[nodiscard]] CANON_INLINE std::size_t count() const { return count_; }
  [[nodiscard]] CANON_INLINE std::size_t depth() const {
    return static_cast<std::size_t>(top_ - stacks_->frames.data());
  }

  // How many more containers may be opened.
  [[nodiscard]] CANON_INLINE std::size_t levels_left() const {
    return static_cast<std::size_t>(stacks_->last_frame - top_);
  }

  // Opens a container whose children are then counted. False if it would be too deep.
  template <Kind Of>
  [[nodiscard]] CANON_INLINE bool open() {
    if (top_ == stacks_->last_frame) [[unlikely]]
      return false;
    Frame* const outer = top_++;
    outer->count = std::exchange(count_, 0);
    top_->kind = Of;
    top_->count_place = out + 1;
    put_tag(std::exchange(out, out + 2), kTag<Of>);
    return true;
  }

  // Comes once for each item of an array, before or after it.
  CANON_INLINE void count_item() { ++count_; }

  // Comes after each key, which was written at `at`.
  [[nodiscard]] CANON_INLINE bool has_room_for_key() const {
    return members_end_ != stacks_->last_member;
  }
  CANON_INLINE void add_key_in_room(std::uint8_t* at, const KeyHead& head) {
    assert(members_end_ <= stacks_->last_member);
    members_end_->head = head;
    members_end_->at = at;
    ++members_end_;
    ++count_;
  }

  // Closes an array, or a map that is in order, unless its count needs more than one byte.
  [[nodiscard]] CANON_INLINE bool close_if_small() {
    assert(depth() > 0);
    if (count_ >= kVarintGoesOn) [[unlikely]]
      return false;
    std::uint8_t* const place = top_->count_place;
    *place = static_cast<std::uint8_t>(std::exchange(count_, (--top_)->count));
    return true;
  }

  // A container whose user knows its count, and gives its keys in order, needs no frame.
  template <Kind Of>
  [[nodiscard]] CANON_INLINE bool open_counted(std::size_t children) {
    if (top_ == stacks_->last_frame) [[unlikely]]
      return false;
    --stacks_->last_frame;
    out = put_header<Of>(out, children);
    return true;
  }
  CANON_INLINE void close_counted() { ++stacks_->last_frame; }

 protected:
  const std::uint8_t* limit_ = nullptr;
  EmitterStacks* stacks_ = nullptr;
  Frame* top_ = nullptr;
  Member* members_end_ = nullptr;
  std::size_t count_ = 0;  // the top frame's
};

}  // namespace canon::inline CANON_ABI::detail
