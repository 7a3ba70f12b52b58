// The one maker of containers. It owns counts, depth, the order of keys and repeats among them. Its
// user writes the items themselves, with the functions of put.hpp.
#pragma once

#include <array>

#include "wire/map_order.hpp"
#include "wire/put.hpp"

namespace canon::inline CANON_ABI::detail {

// The emitter's memory, kept from one document to the next, and the document once it is finished.
class PendingOutput : EmitterStacks {
 public:
  // The document in one piece, which lies in `spare` if it had to be put together.
  Bytes assemble(ByteScratch& spare) {
    return order_.rearrangements.empty() ? bytes() : put_together(spare);
  }

  // For a document that is an array or a map.
  [[nodiscard]] bool is_empty_container() const { return bytes().size() == 2; }

  // Calls `sink(piece)` for the pieces of the document in order.
  template <class Sink>
  void read(Sink sink) {
    if (order_.rearrangements.empty()) return sink(bytes());
    const auto call = [](void* target, Bytes piece) { (*static_cast<Sink*>(target))(piece); };
    order_.rearrangements.apply(bytes(), call, &sink);
  }

 private:
  friend class Emitter;

  // Room before the bytes, so that putting them together may leave the most of them where they are.
  static constexpr std::size_t kHeadroom = 1024;

  [[nodiscard]] Bytes bytes() const { return {begin, end_}; }
  Bytes put_together(ByteScratch& spare);
  std::uint8_t* grow(std::uint8_t* out, std::size_t room, Frame* top, Member* members_end);
  Member* add_members(Member* members_end);
  std::uint8_t* put_large_count(std::uint8_t* place, std::size_t count, std::uint8_t* out);

  ByteScratch* buffer_ = nullptr;
  std::uint8_t* end_ = nullptr;
  Scratch<Member> members_;  // of all the open maps, the innermost last
  OrderMemory order_;
};

// Small enough to live in registers; all else is in the PendingOutput.
class Emitter : public EmitterCore {
 public:
  // Starts a document in `buffer`, with room for `room` bytes. `outer_levels` count towards its
  // depth.
  CANON_INLINE Emitter(PendingOutput& pending, ByteScratch& buffer, std::size_t room,
                       std::size_t outer_levels = 0) {
    out = buffer.reserve(PendingOutput::kHeadroom + room + kSlack) + PendingOutput::kHeadroom;
    limit_ = buffer.end() - kSlack;
    stacks_ = &pending;
    top_ = pending.frames.data();
    members_end_ = pending.members_.reserve(kFirstMembers);
    pending.buffer_ = &buffer;
    pending.begin = out;
    pending.last_member = pending.members_.end() - 1;
    pending.last_frame = &pending.frames.back() - outer_levels;
    pending.order_.rearrangements.clear();
    top_->kind = Kind::null;
  }

  // Goes on from the core of another.
  CANON_INLINE explicit Emitter(const EmitterCore& core) : EmitterCore(core) {}

  CANON_INLINE void make_room(std::size_t size) {
    if (has_room(out, size)) [[likely]]
      return;
    out = pending().grow(out, size + kSlack, top_, members_end_);
    limit_ = pending().buffer_->end() - kSlack;
  }

  // For a user that keeps the place itself: gives `at` as it is after room was made there.
  CANON_INLINE std::uint8_t* with_room(std::uint8_t* at, std::size_t size) {
    if (has_room(at, size)) [[likely]]
      return at;
    out = at;
    make_room(size);
    return out;
  }

  // Comes after each key, which was written at `at`.
  CANON_INLINE void add_key(std::uint8_t* at) { add_key(at, KeyHead::of(read_key(at).content())); }
  CANON_INLINE void add_key(std::uint8_t* at, const KeyHead& head) {
    const bool is_last = !has_room_for_key();
    add_key_in_room(at, head);
    if (is_last) [[unlikely]]
      members_end_ = pending().add_members(members_end_);
  }

  CANON_INLINE void close_array() { close(); }

  // False if a key repeats; the map then stays open.
  [[nodiscard]] CANON_INLINE bool close_map() {
    assert(inside() == Kind::map);
    Member* const first = members_end_ - count_;
    if (count_ > 1 && !(takes_shortcuts() && heads_ascend({first, count_}))) {
      members_end_->at = out;
      if (!CANON_DISPATCH(order_map)({first, count_}, pending().begin, pending().order_)) {
        return false;
      }
    }
    members_end_ -= count_;
    close();
    return true;
  }

  // The entries so far of the innermost container, which is a map.
  [[nodiscard]] std::span<const Member> members() const { return {members_end_ - count_, count_}; }
  // Takes one of those out again, after the last of them is complete.
  void remove_member(std::size_t index);

  // Leaves the document in the pending output.
  CANON_INLINE void finish() const {
    assert(depth() == 0 && out <= pending().buffer_->end());
    pending().end_ = out;
  }

  // After a failure: each open container, the outermost first, with its keys if it is a map.
  struct Open {
    Kind kind;
    std::size_t count;
    std::span<const Member> members;
  };
  template <class Visit>
  CANON_INLINE void for_each_open(Visit visit) const {
    const Member* members = pending().members_.begin();
    for (const Frame* frame = &pending().frames[1]; frame <= top_; ++frame) {
      const std::size_t count = frame == top_ ? count_ : frame->count;
      const std::size_t keys = frame->kind == Kind::map ? count : 0;
      visit(Open{frame->kind, count, {members, keys}});
      members += keys;
    }
  }

  // After a failure: the earliest key in any open map that repeats another, or null. It takes a
  // copy so that the original's address stays unknown and the original stays in registers.
  static const Member* first_repeat(Emitter emitter);

  // After close_map() has failed: the key that made it.
  [[nodiscard]] const Member* repeat_in_innermost() const { return repeat_among(members()); }

 private:
  static constexpr std::size_t kFirstMembers = 60;

  [[nodiscard]] const Member* repeat_among(std::span<const Member> members) const;

  [[nodiscard]] CANON_INLINE PendingOutput& pending() const {
    return static_cast<PendingOutput&>(*stacks_);
  }

  CANON_INLINE void close() {
    assert(out + kMaxVarintSize <= pending().buffer_->end());
    if (close_if_small()) [[likely]]
      return;
    out = pending().put_large_count(top_->count_place, count_, out);
    count_ = (--top_)->count;
  }
};

}  // namespace canon::inline CANON_ABI::detail
