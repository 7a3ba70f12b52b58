#include "value/tree.hpp"
#include "wire/walk.hpp"

CANON_KERNEL_BEGIN
namespace {

// The children of a container lie side by side, and get their room when it opens.
class Builder {
 public:
  using At = Visitor::At;

  struct Open {
    Value* node;
    At start;
  };

  // The root is the first node. `stack` is outside so that all of this can stay in registers.
  CANON_INLINE Builder(Arena& arena, Open* stack)
      : arena_(arena),
        room_(arena.first_room()),
        unclaimed_(arena.bytes().size()),
        least_large_part_(arena.bytes().size() / kLargePartOneIn),
        slot_(room_.next++),
        top_(stack) {}

  CANON_INLINE bool null(At /*at*/) { return scalar(Kind::null, {}); }
  CANON_INLINE bool boolean(At /*at*/, bool value) {
    return scalar(Kind::boolean, {value ? 1 : 0});
  }
  CANON_INLINE bool integer(At /*at*/, std::int64_t value) {
    return scalar(Kind::integer, {value});
  }
  CANON_INLINE bool floating(At /*at*/, std::uint64_t bits) {
    return scalar(Kind::floating, {.floating = std::bit_cast<double>(bits)});
  }
  CANON_INLINE bool bytes(At /*at*/, Bytes content) { return sized(Kind::bytes, content); }
  CANON_INLINE bool string(At /*at*/, Bytes content) { return sized(Kind::string, content); }
  CANON_INLINE bool key(At /*at*/, Bytes content) { return sized(Kind::string, content); }

  CANON_INLINE bool open(At at, Kind kind, std::size_t count) {
    // Every node takes a byte of its own. Counts that together claim more cannot all be true, and
    // must not be given memory.
    const std::size_t nodes = kind == Kind::map ? 2 * count : count;
    if (nodes > unclaimed_) [[unlikely]]
      return false;
    unclaimed_ -= nodes;
    if (nodes > static_cast<std::size_t>(room_.end - room_.next)) [[unlikely]] {
      room_ = arena_.add_room(nodes);
    }
    ValueAccess::make_decoded(slot_, kind, {.nodes = room_.next}, count, arena_);
    *top_++ = {slot_, at};
    slot_ = room_.next;
    room_.next += nodes;
    return true;
  }
  CANON_INLINE bool close(At after, Kind /*kind*/) {
    const auto [node, start] = *--top_;
    if (between(start, after) >= least_large_part_) [[unlikely]]
      ValueAccess::set(*node, ValueAccess::kLargePart);
    slot_ = node + 1;
    return true;
  }

 private:
  CANON_INLINE bool scalar(Kind kind, ValueAccess::Payload payload) {
    ValueAccess::make(slot_++, kind, payload);
    return true;
  }
  CANON_INLINE bool sized(Kind kind, Bytes content) {
    ValueAccess::make_decoded(slot_++, kind, {.chars = as_chars(content).data()}, content.size(),
                              arena_);
    return true;
  }

  Arena& arena_;
  Arena::Room room_;
  std::size_t unclaimed_;
  std::size_t least_large_part_;
  Value* slot_;
  Open* top_;
};

}  // namespace

Result<Value> build_tree(Arena& arena) {
  const Value* const root = arena.first_room().next;
  std::array<Builder::Open, kMaxDepth> stack;
  Builder builder(arena, stack.data());
  const Stop stop = walk<Input::unchecked>(arena.bytes(), builder);
  if (!stop.failed()) {
    Value tree;
    ValueAccess::share(*root, tree);
    return tree;
  }
  return (stop.status == Status::stopped ? check_document(arena.bytes()) : stop)
      .error(arena.bytes());
}

CANON_KERNEL_END
