// Reading one item of checked bytes, straight from the grammar table.
#pragma once

#include <canon/detail/grammar.hpp>
#include "wire/check.hpp"
#include "wire/varint.hpp"

namespace canon::inline CANON_ABI::detail {

struct Item {
  Kind kind;
  std::uint64_t number;      // a bool's truth, an int's varint, a float's bits, a length or a count
  const std::uint8_t* next;  // the end of a scalar; the first child of a container

  [[nodiscard]] bool is_container() const { return kind == Kind::array || kind == Kind::map; }
  // A length or a count, which checked bytes keep within the address space.
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(number); }
  // Of bytes, a string or a key.
  [[nodiscard]] Bytes content() const { return {next - size(), size()}; }
};

// B10
inline int compare_keys(Bytes a, Bytes b) { return as_chars(a).compare(as_chars(b)); }

CANON_INLINE Item read_key(const std::uint8_t* p) {
  const Varint size = read_checked_varint(p);
  return {Kind::string, size.value, size.next + size.value};
}

CANON_INLINE Item read_item(const std::uint8_t* p) {
  const std::uint8_t tag = *p++;
  assert(tag < kGrammar.size());
  const Production& production = kGrammar[tag];
  if (production.payload == Payload::none)
    return {production.kind, tag == tag_of(true) ? 1U : 0U, p};
  if (production.payload == Payload::binary64)
    return {production.kind, load_big(p), p + kFloatSize};
  const Varint varint = read_checked_varint(p);
  const std::uint64_t content = production.payload == Payload::sized ? varint.value : 0;
  return {production.kind, varint.value, varint.next + content};
}

// The end of the value at `p`, which is at or before `limit`.
CANON_INLINE const std::uint8_t* skip_value(const std::uint8_t* p, const std::uint8_t* limit) {
  const Item item = read_item(p);
  if (!item.is_container() || item.number == 0) return item.next;
  return CANON_DISPATCH(skip_front)({p, limit}, 1);
}

}  // namespace canon::inline CANON_ABI::detail
