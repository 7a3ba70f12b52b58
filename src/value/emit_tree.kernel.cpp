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

// Each function returns the end of what it wrote, or null after a fault. `levels` is how many more
// containers may be opened, which also bounds the recursion.
class TreeEmitter {
 public:
  TreeEmitter(Emitter& emitter, ShownPath& fault) : emitter_(emitter), fault_(fault) {}

  [[nodiscard]] Status status() const { return status_; }

  CANON_INLINE std::uint8_t* put(std::uint8_t* out, const Value& value, std::size_t levels) {
    const Kind kind = value.kind();
    const Tree::Payload& payload = Tree::payload(value);
    if (kind == Kind::string) {
      const Bytes text = as_bytes(Tree::chars(value));
      out = put_tag(emitter_.with_room(out, text.size()), kTag<Kind::string>);
      return Tree::is_decoded(value) ? put_decoded(out, text) : put_checked(out, text);
    }
    out = emitter_.with_room(out, 0);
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
      return kind == Kind::array ? put_array(out, value, levels - 1)
                                 : put_map(out, value, levels - 1);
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

  // Text in an arena was checked when it was decoded, and has slack after it.
  CANON_INLINE static std::uint8_t* put_decoded(std::uint8_t* out, Bytes text) {
    return copy_with_slack(put_varint(out, text.size()), text.data(), text.size());
  }
  CANON_INLINE std::uint8_t* put_checked(std::uint8_t* out, Bytes text) {
    out = put_text(out, text);
    return out != nullptr ? out : fail(Status::invalid_utf8);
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

  [[gnu::noinline]] std::uint8_t* put_map(std::uint8_t* out, const Value& map, std::size_t levels) {
    const Tree::Payload& payload = Tree::payload(map);
    if (Tree::is_decoded(map)) {
      out = put_header<Kind::map>(out, Tree::size(map));
      const Value* const end = payload.nodes + 2 * Tree::size(map);
      for (const Value* node = payload.nodes; node != end && out != nullptr; node += 2) {
        out = put_entry<true>(out, as_bytes(Tree::chars(*node)), node[1], levels);
      }
      return out;
    }
    out = put_header<Kind::map>(out, payload.map->size());
    for (const auto& [key, value] : *payload.map) {
      prefetch_beyond(&key);
      out = put_entry<false>(out, as_bytes(key), value, levels);
      if (out == nullptr) break;
    }
    return out;
  }

  template <bool Decoded>
  CANON_INLINE std::uint8_t* put_entry(std::uint8_t* out, Bytes key, const Value& value,
                                       std::size_t levels) {
    out = emitter_.with_room(out, key.size());
    out = Decoded ? put_decoded(out, key) : put_checked(out, key);
    if (out != nullptr) out = put(out, value, levels);
    if (out == nullptr) [[unlikely]]
      fault_.add_key(key);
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
