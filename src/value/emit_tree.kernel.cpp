// A tree knows its counts and keeps its keys in order, so it needs only room from the emitter.
#include "value/tree.hpp"

CANON_KERNEL_BEGIN
namespace {

// A built tree tends to lie in the order in which it was made. Key order hops about within that,
// which the CPU's own prefetcher cannot follow.
CANON_INLINE void prefetch_beyond(const void* node) {
  constexpr std::size_t kAhead = 4096;
  __builtin_prefetch(static_cast<const char*>(node) + kAhead);
  __builtin_prefetch(static_cast<const char*>(node) + kAhead + 64);
}

// A tree's text was checked when it was made. Up to `Blocks` blocks are copied with no branch on
// the size, which is hard to predict.
template <std::size_t Blocks>
CANON_INLINE std::uint8_t* put_short(std::uint8_t* out, const char* text, std::size_t size) {
  assert(size <= Blocks * kLeastTextRoom);
  const std::size_t last = std::max(size, kLeastTextRoom) - kLeastTextRoom;
#pragma GCC unroll 4
  for (std::size_t block = 0; block < Blocks; ++block) {
    const std::size_t offset = block + 1 == Blocks ? last : std::min(block * kLeastTextRoom, last);
    std::memcpy(out + 1 + offset, text + offset, kLeastTextRoom);
  }
  *out = static_cast<std::uint8_t>(size);
  return out + 1 + size;
}

// Each value first tests for room. A short one and the short key after it fit in the slack.
//
// Each function returns the end of what it wrote, or null after a fault. `levels` is how many more
// containers may be opened, which also bounds the recursion.
class TreeEmitter {
 public:
  TreeEmitter(Emitter& emitter, ShownPath& fault) : emitter_(emitter), fault_(fault) {}

  [[nodiscard]] Status status() const { return status_; }

  CANON_INLINE std::uint8_t* put(std::uint8_t* out, const Value& value, std::size_t levels) {
    const Kind kind = value.kind();
    const Tree::Payload& payload = Tree::payload(value);
    out = emitter_.with_room(out, 0);
    if (kind == Kind::string) {
      if (Tree::has(value, Tree::kIllFormed)) [[unlikely]]
        return fail(Status::invalid_utf8);
      return put_text<4>(put_tag(out, kTag<Kind::string>), Tree::chars(value));
    }
    if (kind == Kind::integer) {
      return Tree::is_past_int64(value) ? fail(Status::out_of_range)
                                        : put_int(out, payload.integer);
    }
    if (kind == Kind::floating) {
      const auto bits = std::bit_cast<std::uint64_t>(payload.floating);
      return float_status(bits) == Status::ok ? put_float(out, bits) : fail(float_status(bits));
    }
    if (kind >= Kind::array) {
      if (levels == 0) return fail(Status::too_deep);
      if (kind == Kind::array) return put_array(out, value, levels - 1);
      return Tree::is_decoded(value) ? put_decoded_map(out, value, levels - 1)
                                     : put_linked_map(out, value, levels - 1);
    }
    if (kind == Kind::bytes)
      return put_bytes(emitter_.with_room(out, Tree::size(value)), as_bytes(Tree::chars(value)));
    return put_tag(out, kind == Kind::null ? kTag<Kind::null> : tag_of(payload.integer != 0));
  }

 private:
  [[gnu::cold]] std::uint8_t* fail(Status status) {
    status_ = status;
    return nullptr;
  }

  template <std::size_t Blocks>
  CANON_INLINE std::uint8_t* put_text(std::uint8_t* out, std::string_view text) {
    if (kShortcuts && text.size() <= Blocks * kLeastTextRoom) [[likely]]
      return put_short<Blocks>(out, text.data(), text.size());
    return put_raw(put_varint(emitter_.with_room(out, text.size()), text.size()), as_bytes(text));
  }

  [[gnu::noinline]] std::uint8_t* put_array(std::uint8_t* out, const Value& array,
                                            std::size_t levels) {
    const std::span<const Value> items = Tree::items(array);
    out = put_header<Kind::array>(out, items.size());
    for (const Value& item : items) {
      out = put(out, item, levels);
      if (out == nullptr) [[unlikely]] {
        fault_.add_index(static_cast<std::size_t>(&item - items.data()));
        break;
      }
    }
    return out;
  }

  [[gnu::noinline]] std::uint8_t* put_decoded_map(std::uint8_t* out, const Value& map,
                                                  std::size_t levels) {
    out = put_header<Kind::map>(out, Tree::size(map));
    const Value* node = Tree::payload(map).nodes;
    for (const Value* const end = node + 2 * Tree::size(map); node != end && out != nullptr;
         node += 2)
      out = put_entry(out, Tree::chars(*node), node[1], levels);
    return out;
  }

  [[gnu::noinline]] std::uint8_t* put_linked_map(std::uint8_t* out, const Value& map,
                                                 std::size_t levels) {
    out = put_header<Kind::map>(out, Tree::size(map));
    for (const MapEntry* entry = Tree::payload(map).first_entry; entry != nullptr && out != nullptr;
         entry = entry->next) {
      prefetch_beyond(entry);
      if (entry->key_shape % 2 != 0) [[unlikely]] {
        fault_.add_key(as_bytes(entry->key()));
        return fail(Status::invalid_utf8);
      }
      out = put_entry(out, entry->key(), entry->value, levels);
    }
    return out;
  }

  CANON_INLINE std::uint8_t* put_entry(std::uint8_t* out, std::string_view key, const Value& value,
                                       std::size_t levels) {
    out = put(put_text<2>(out, key), value, levels);
    if (out == nullptr) [[unlikely]]
      fault_.add_key(as_bytes(key));
    return out;
  }

  Emitter& emitter_;
  ShownPath& fault_;
  Status status_ = Status::ok;
};

}  // namespace

Status emit_tree(const Value& tree, Emitter& emitter, ShownPath& fault) {
  TreeEmitter tree_emitter(emitter, fault);
  std::uint8_t* const end = tree_emitter.put(emitter.out, tree, kMaxDepth - emitter.depth());
  if (end != nullptr) emitter.out = end;
  return tree_emitter.status();
}

CANON_KERNEL_END
