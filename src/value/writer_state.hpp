// What a Writer knows between calls.
#pragma once

#include <canon/detail/steps.hpp>

#include "text/path.hpp"
#include "wire/emitter.hpp"

namespace canon::inline CANON_ABI::detail {

// What a writer may be given next. In an array or in the place of a key, also the container's end.
enum class Due : std::uint8_t { root, item, entry_value, key, nothing };

class WriterState {
 public:
  // User-provided, so that no way of making one clears the large arrays of the pending output.
  WriterState() : emitter(pending, written, 0) {}

  // The writer's state, if `size` more bytes of a value or of a key may be written; otherwise null,
  // and the writer has failed.
  CANON_INLINE static WriterState* for_value(Writer& writer, std::size_t size) {
    return ready(writer, size, [](Due next) { return next < Due::key; });
  }
  CANON_INLINE static WriterState* for_key(Writer& writer, std::size_t size) {
    return ready(writer, size, [](Due next) { return next == Due::key; });
  }
  CANON_INLINE static WriterState* for_end(Writer& writer, Due wanted) {
    return ready(writer, 0, [wanted](Due next) { return next == wanted; });
  }

  // For shortcuts: the state of a writer that has not failed and has room for one short item.
  CANON_INLINE static WriterState* with_room(Writer& writer) {
    WriterState* const state = writer.state_.get();
    return writer.status_ == Status::ok && state->emitter.has_room(state->emitter.out, 0) ? state
                                                                                          : nullptr;
  }

  CANON_INLINE void end_key(std::uint8_t* end) {
    emitter.out = end;
    due = Due::entry_value;
  }

  CANON_INLINE void end_value(std::uint8_t* end) {
    emitter.out = end;
    if (due == Due::item) {
      emitter.count_item();
    } else {
      due = due == Due::entry_value ? Due::key : Due::nothing;
    }
  }

  CANON_INLINE void end_container() {
    const Kind outer = emitter.inside();
    due = outer == Kind::array ? Due::item : outer == Kind::map ? Due::entry_value : Due::root;
    end_value(emitter.out);
  }

  // Null if the writer has failed.
  static WriterState* of(Writer& writer) {
    return writer.status_ == Status::ok ? writer.state_.get() : nullptr;
  }

  // Runs a step that may allocate, and makes the status that it returns the writer's.
  template <class Step>
  CANON_INLINE static Writer& attempt(Writer& writer, Step step) noexcept {
    try {
      writer.status_ = step();
    } catch (const std::bad_alloc&) {
      writer.status_ = Status::out_of_memory;
    }
    return writer;
  }

  ByteScratch written;
  ByteScratch assembled;
  PendingOutput pending;
  Emitter emitter;
  Due due = Due::root;
  std::optional<Bytes> finished;
  ShownPath inner_fault;  // steps below the emitter's place, from the inside out

 private:
  template <class Allowed>
  CANON_INLINE static WriterState* ready(Writer& writer, std::size_t size, Allowed allowed) {
    if (writer.status_ != Status::ok) [[unlikely]]
      return nullptr;
    WriterState* const state = writer.state_.get();
    if (!allowed(state->due)) [[unlikely]] {
      writer.status_ = Status::misuse;
      return nullptr;
    }
    if (state->emitter.has_room(state->emitter.out, size)) [[likely]]
      return state;
    return grow(writer, size);
  }

  static WriterState* grow(Writer& writer, std::size_t size) noexcept;
};

// The calls that scan text.
CANON_IN_EACH_KERNEL(Writer& write_string(Writer& writer, Bytes text) noexcept)
CANON_IN_EACH_KERNEL(Writer& write_key(Writer& writer, Bytes text) noexcept)

// Writes at `out`, which is at or after the emitter's place. Gives the end, or null for a step that
// Canon cannot hold. Throws std::bad_alloc.
CANON_IN_EACH_KERNEL(std::uint8_t* put_steps(Emitter& emitter, std::uint8_t* out,
                                             std::span<const Step> steps))

}  // namespace canon::inline CANON_ABI::detail
