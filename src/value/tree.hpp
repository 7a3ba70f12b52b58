// The inside of a Value, for the code that decodes, edits and encodes one.
#pragma once

#include <canon/value.hpp>

#include "text/path.hpp"
#include "value/arena.hpp"
#include "wire/emitter.hpp"

namespace canon::inline CANON_ABI::detail {

// Strings and keys have at least this many readable bytes, so that short ones are copied as a
// block.
inline constexpr std::size_t kLeastTextRoom = 16;

// Fills such room, and says whether the text is UTF-8, so that encoding need not look again.
inline bool store_text(std::string_view text, char* room) {
  std::memset(room, 0, kLeastTextRoom);
  text.copy(room, text.size());
  const Bytes bytes = as_bytes(text);
  const std::uint8_t* const end = bytes.data() + bytes.size();
  if (bytes.size() <= 16) {
    const std::uint64_t bits = bytes.size() < 8 ? load_few(bytes.data(), bytes.size())
                                                : load_little(bytes.data()) | load_little(end - 8);
    if ((bits & each_byte(0x80)) == 0) return true;
  }
  return CANON_DISPATCH(is_utf8)(bytes, end);
}

// A part that holds less of its arena's bytes than one in so many is copied, and not shared.
inline constexpr std::size_t kLargePartOneIn = 4;

struct ValueAccess {
  using Payload = Value::Payload;
  using Owner = Value::Owner;

  // Flags in a shape.
  static constexpr std::uint64_t kDecoded = 8;     // a string or container that lies in an arena
  static constexpr std::uint64_t kLargePart = 16;  // such a container, if it is worth sharing
  static constexpr std::uint64_t kIllFormed = 32;  // a string that is not UTF-8

  // What the Array of a value really is. A container that took the place of a decoded one keeps
  // that one's arena, so that references and iterators outlast the change.
  struct OwnedArray : Value::Array {
    using Value::Array::Array;
    Arena::Reference origin;
  };
  static OwnedArray* array(const Value& value) {
    assert(value.kind() == Kind::array && !is_decoded(value));
    return static_cast<OwnedArray*>(value.payload_.array);
  }

  template <class Self>
  static auto& payload(Self& value) {
    return value.payload_;
  }
  template <class Self>
  static auto& owner(Self& value) {
    return value.owner_;
  }

  static bool has(const Value& value, std::uint64_t flag) { return (value.shape_ & flag) != 0; }
  static void set(Value& value, std::uint64_t flag) { value.shape_ |= flag; }
  // If it is not, the value owns its content.
  static bool is_decoded(const Value& value) { return has(value, kDecoded); }

  // Of bytes, a string, a map or a decoded array.
  static std::size_t size(const Value& value) {
    return static_cast<std::size_t>(value.shape_ >> 8);
  }
  static void set_size(Value& map, std::size_t size) { map.shape_ = Value::shape(Kind::map, size); }
  static std::string_view chars(const Value& value) { return {value.payload_.chars, size(value)}; }
  static bool is_past_int64(const Value& value) { return size(value) == Value::kPastInt64; }
  static std::span<const Value> items(const Value& value) {
    if (is_decoded(value)) return {value.payload_.nodes, size(value)};
    return *value.payload_.array;
  }

  static void make(void* place, Kind kind, Payload payload) {
    new (place) Value(payload, Value::shape(kind), {});
  }
  // Takes no reference to the arena.
  static void make_decoded(void* place, Kind kind, Payload payload, std::size_t size,
                           Arena& arena) {
    new (place) Value(payload, Value::shape(kind, size) | kDecoded, {&arena});
  }

  // These two are given a null. Only copy() lets go of an arena for the sake of a small part.
  static void copy(const Value& from, Value& to);
  static void share(const Value& from, Value& to);
  static void release(Value& value) noexcept;
  // Gives `value` a container of its own to edit.
  static void make_editable(Value& value, Kind kind);
  // For a child that is about to be lent for editing, and so may be moved out of its tree.
  static Value& detached(Value& child);
};

using Tree = ValueAccess;

// Checks the arena's bytes and builds their tree in it. Throws std::bad_alloc.
CANON_IN_EACH_KERNEL(Result<Value> build_tree(Arena& arena))

// Writes the tree at the emitter's place. On failure `fault` gets the steps to it, from the inside
// out. Throws std::bad_alloc.
CANON_IN_EACH_KERNEL(Status emit_tree(const Value& tree, Emitter& emitter, ShownPath& fault))

}  // namespace canon::inline CANON_ABI::detail
