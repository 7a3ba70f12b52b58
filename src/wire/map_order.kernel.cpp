#include "wire/map_order.hpp"

CANON_KERNEL_BEGIN
namespace {

using Members = std::span<const Member>;

// For keys with the same head.
CANON_INLINE bool tail_precedes(Bytes a, Bytes b) {
  const std::size_t common = Block::load(a.data()).common_start(Block::load(b.data()));
  if (common >= std::min(a.size(), b.size())) return a.size() < b.size();
  return common < Block::kSize ? a[common] < b[common] : compare_keys(a, b) < 0;
}

CANON_INLINE bool precedes(const Member& a, const Member& b) {
  if (a.head < b.head) [[likely]]
    return true;
  return a.head == b.head && tail_precedes(a.key(), b.key());
}

CANON_INLINE bool ascending(Members members) {
  for (const Member* member = members.data(); member != &members.back(); ++member) {
    if (!precedes(member[0], member[1])) return false;
  }
  return true;
}

CANON_INLINE const std::uint8_t* end_of(const Member& member) { return (&member + 1)->at; }

CANON_INLINE std::uint8_t* copy_entry(std::uint8_t* out, const Member& member) {
  return copy_with_slack(out, member.at, between(member.at, end_of(member)));
}

CANON_INLINE std::uint64_t shape_hash(Members members) {
  std::uint64_t hash = 0;
  for (const Member& member : members)
    hash = std::rotl(hash, 7) + (member.head.first ^ member.head.second);
  return (hash ^ hash >> 32) * 0x9e3779b97f4a7c15;
}

// Copies the entries to `out` in a guessed order. An order that ascends names each entry once.
CANON_INLINE bool gather_if_ascending(Members members, const std::uint8_t* order,
                                      std::uint8_t* out) {
  const Member* last = &members[order[0]];
  out = copy_entry(out, *last);
  for (std::size_t i = 1; i < members.size(); ++i) {
    const Member& member = members[order[i]];
    if (!precedes(*last, member)) [[unlikely]]
      return false;
    out = copy_entry(out, member);
    last = &member;
  }
  return true;
}

constexpr std::size_t kFewKeys = 16;

// A guess at the order of a few keys, with no branch to mispredict: a key's place is the number of
// keys whose head is below its own. Heads are taken further in if the keys seem to start alike.
CANON_INLINE void rank_heads(Members members, std::uint8_t* order) {
  std::array<KeyHead, kFewKeys> heads;
  if (members.front().head.first != members.back().head.first) {
    for (std::size_t i = 0; i < members.size(); ++i) heads[i] = members[i].head;
  } else {
    const Wide first = Wide::load(members.front().key().data());
    const std::size_t shared = first.common_start(Wide::load(members.back().key().data())) / 8 * 8;
    for (std::size_t i = 0; i < members.size(); ++i) {
      const Bytes key = members[i].key();
      heads[i] = KeyHead::of(key.subspan(std::min(shared, key.size())));
    }
  }
  std::fill_n(order, kFewKeys, 0);  // a tie leaves a place empty
  for (std::size_t i = 0; i < members.size(); ++i) {
    std::size_t below = 0;
    for (std::size_t j = 0; j < members.size(); ++j) below += heads[j] < heads[i] ? 1 : 0;
    order[below] = static_cast<std::uint8_t>(i);
  }
}

// Sorts the entries, copies them to memory.moved(), and remembers their order.
[[gnu::noinline]] bool gather_sorted(Members members, OrderMemory& memory, std::size_t slot,
                                     std::uint32_t shape) {
  OrderCache& known = memory.known;
  if (known.shapes[slot] != shape) slot ^= known.misses++ & 1;
  std::uint8_t* const order = known.orders[slot].data();
  if (kShortcuts && members.size() <= kFewKeys) {
    rank_heads(members, order);
    known.shapes[slot] = shape;
    if (gather_if_ascending(members, order, memory.moved())) return true;
  }
  const Sorted sorted = sort_keys(members, memory.sorting);
  if (sorted.repeat != nullptr) return false;
  std::uint8_t* out = memory.moved();
  for (const SortedKey& key : sorted.order) out = copy_entry(out, members[key.index]);
  if (members.size() <= OrderCache::kMostMembers) {
    known.shapes[slot] = shape;
    std::transform(sorted.order.begin(), sorted.order.end(), order,
                   [](const SortedKey& key) { return static_cast<std::uint8_t>(key.index); });
  }
  return true;
}

// Copies the entries to memory.moved() in order.
CANON_INLINE bool gather(Members members, OrderMemory& memory) {
  const OrderCache& known = memory.known;
  const std::uint64_t hash = shape_hash(members);
  const auto shape = static_cast<std::uint32_t>((hash >> 32) << 16 | members.size());
  // A shape may be in either of two slots.
  std::size_t slot = (hash >> 56) % OrderCache::kSlots;
  slot ^= known.shapes[slot] != shape ? 1 : 0;
  return (kShortcuts && known.shapes[slot] == shape &&
          gather_if_ascending(members, known.orders[slot].data(), memory.moved())) ||
         gather_sorted(members, memory, slot, shape);
}

[[gnu::noinline]] bool note_order(Members members, const std::uint8_t* written,
                                  OrderMemory& memory) {
  const Sorted sorted = sort_keys(members, memory.sorting);
  if (sorted.repeat != nullptr) return false;
  Rearrangements& notes = memory.rearrangements;
  notes.reorder(between(written, members.front().at), between(written, end_of(members.back())));
  for (const SortedKey& key : sorted.order) {
    const Member& member = members[key.index];
    notes.add_range(between(written, member.at), between(written, end_of(member)));
  }
  return true;
}

}  // namespace

bool order_map(Members members, const std::uint8_t* written, OrderMemory& memory) {
  assert(members.size() > 1);
  if (kShortcuts && ascending(members)) return true;
  std::uint8_t* const content = members.front().at;
  const std::size_t size = between(content, end_of(members.back()));
  if (size > kLargestMove) return note_order(members, written, memory);
  if (!gather(members, memory)) return false;
  copy_with_slack(content, memory.moved(), size);
  return true;
}

CANON_KERNEL_END
