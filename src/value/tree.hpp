// The inside of a Value, for the code that decodes, edits and encodes one.
#pragma once

#include <canon/value.hpp>

#include "text/path.hpp"
#include "value/arena.hpp"
#include "wire/emitter.hpp"

namespace canon::inline CANON_ABI::detail {

struct ValueAccess {
  using Payload = Value::Payload;
  using Array = Value::Array;
  using Map = Value::Map;

  // What the Array or Map of a value really is. One that took the place of a decoded container
  // keeps that one's arena, so that references and iterators outlast the change.
  template <class Container>
  struct Owned : Container {
    using Container::Container;
    Arena::Reference origin;
  };
  template <class Container>
  static Owned<Container>* owned(Container* container) {
    return static_cast<Owned<Container>*>(container);
  }

  static const Payload& payload(const Value& value) { return value.payload_; }
  // Whether a string or container lies in an arena. If not, the value owns it.
  static bool is_decoded(const Value& value) { return value.arena_ != nullptr; }
  // Of bytes, a string or a decoded container.
  static std::size_t size(const Value& value) {
    return static_cast<std::size_t>(value.shape_ >> 8);
  }
  static std::string_view chars(const Value& value) { return {value.payload_.chars, size(value)}; }
  static bool is_past_int64(const Value& value) { return size(value) == Value::kPastInt64; }
  static std::span<const Value> items(const Value& array) {
    if (is_decoded(array)) return {array.payload_.nodes, size(array)};
    return *array.payload_.array;
  }

  // Takes no reference to the arena.
  static void make(void* place, Kind kind, Payload payload, std::size_t size = 0,
                   Arena* arena = nullptr) {
    new (place) Value(payload, Value::shape(kind, size), arena);
  }

  static void copy(const Value& from, Value& to);
  static void release(Value& value) noexcept;
  // Gives `value` a container of its own to edit.
  static void make_editable(Value& value, Kind kind);
};

using Tree = ValueAccess;

// Checks the arena's bytes and builds their tree in it. Throws std::bad_alloc.
CANON_IN_EACH_KERNEL(Result<Value> build_tree(Arena& arena))

// Writes the tree at the emitter's place. On failure `fault` gets the steps to it, from the inside
// out. Throws std::bad_alloc.
CANON_IN_EACH_KERNEL(Status emit_tree(const Value& tree, Emitter& emitter, ShownPath& fault))

}  // namespace canon::inline CANON_ABI::detail
