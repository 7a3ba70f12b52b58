// Sorts by a few bytes of each key, packed in a word, then does the same within each group that
// those bytes leave tied. Every step is stable.
#include "wire/key_sort.hpp"

#include <array>
#include <numeric>

#include "wire/block.hpp"

CANON_KERNEL_BEGIN
namespace {

using Keys = std::span<SortedKey>;

constexpr std::size_t kWordBytes = 6;
constexpr std::size_t kMostToRank = 96;

// From the top: six bytes padded with zeros; how many there were, or 7 if the key goes on; and a
// byte left free for sort_by_rank.
CANON_INLINE std::uint64_t word_at(Bytes key, std::size_t depth) {
  const std::size_t left = std::min(key.size() - depth, kWordBytes + 1);
  const std::uint64_t kept = ~(~std::uint64_t{0} >> 8 * std::min(left, kWordBytes));
  return (load_big(key.data() + depth) & kept) | left << 8;
}

CANON_INLINE bool goes_on(std::uint64_t word) { return (word >> 8 & 0xff) > kWordBytes; }

// A key's place is the number of keys below it. Quadratic, but it vectorizes and has no branch to
// mispredict.
void sort_by_rank(Keys keys, SortedKey* spare) {
  using Words [[gnu::vector_size(Wide::kSize)]] = std::int64_t;
  constexpr std::size_t kLanes = sizeof(Words) / sizeof(std::int64_t);
  std::array<std::int64_t, kMostToRank + kLanes> words;
  std::array<std::int64_t, kMostToRank + kLanes> ranks;
  std::fill_n(&words[keys.size()], kLanes, 0);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    words[i] = static_cast<std::int64_t>((keys[i].word | i) ^ kSignBit);
    spare[i] = keys[i];
  }
  for (std::size_t first = 0; first < keys.size(); first += kLanes) {
    Words mine;
    std::memcpy(&mine, &words[first], sizeof mine);
    Words below{};
    for (std::size_t i = 0; i < keys.size(); ++i) below -= words[i] < mine;  // true is -1
    std::memcpy(&ranks[first], &below, sizeof below);
  }
  for (std::size_t i = 0; i < keys.size(); ++i) keys[static_cast<std::size_t>(ranks[i])] = spare[i];
}

// One counting pass for each byte in which the words differ, from the lowest.
void sort_by_radix(Keys keys, SortedKey* spare) {
  std::uint64_t differing = 0;
  for (const SortedKey& key : keys) differing |= key.word ^ keys[0].word;
  Keys from = keys;
  Keys to(spare, keys.size());
  for (unsigned shift = 8; shift < 64; shift += 8) {
    if ((differing >> shift & 0xff) == 0) continue;
    std::array<std::size_t, 256> places{};
    for (const SortedKey& key : from) ++places[key.word >> shift & 0xff];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), std::size_t{0});
    for (const SortedKey& key : from) to[places[key.word >> shift & 0xff]++] = key;
    std::swap(from, to);
  }
  if (from.data() == spare) std::copy(from.begin(), from.end(), keys.begin());
}

// How many bytes all the keys start with, given that they agree in `depth`.
std::size_t common_prefix(Keys keys, const Member* members, std::size_t depth) {
  const Bytes first = members[keys[0].index].key();
  std::size_t common = first.size();
  for (const SortedKey& other : keys.subspan(1)) {
    const Bytes key = members[other.index].key();
    common = std::min(common, key.size());
    std::size_t same = depth;
    while (same < common) {
      const std::size_t run =
          Block::load(first.data() + same).common_start(Block::load(key.data() + same));
      same += run;
      if (run < Block::kSize) break;
    }
    common = std::min(common, same);
    if (common == depth) break;
  }
  return common;
}

}  // namespace

Sorted sort_keys(std::span<const Member> members, SortMemory& memory) {
  const Keys all(memory.keys.reserve(2 * members.size()), members.size());
  SortedKey* const spare = all.data() + all.size();
  for (std::size_t i = 0; i < all.size(); ++i) all[i].index = i;

  std::size_t repeat = all.size();
  memory.groups.clear();
  for (SortMemory::Group group{0, all.size(), 0};; memory.groups.pop_back()) {
    const Keys keys = all.subspan(group.begin, group.end - group.begin);
    // On the first round of a small map, looking for a prefix pays only if there is a sign of one.
    const bool first_bytes = group.depth == 0 && keys.size() <= kMostToRank &&
                             members.front().head.first != members.back().head.first;
    const std::size_t depth = first_bytes ? 0 : common_prefix(keys, members.data(), group.depth);
    for (SortedKey& key : keys) key.word = word_at(members[key.index].key(), depth);
    kShortcuts&& keys.size() <= kMostToRank ? sort_by_rank(keys, spare)
                                            : sort_by_radix(keys, spare);

    for (std::size_t begin = group.begin, end = begin + 1; end < group.end; begin = end++) {
      if (all[begin].word != all[end].word) [[likely]]
        continue;
      while (end < group.end && all[end].word == all[begin].word) ++end;
      if (goes_on(all[begin].word)) {
        memory.groups.push_back({begin, end, depth + kWordBytes});
      } else {
        repeat = std::min(repeat, all[begin + 1].index);
      }
    }
    if (memory.groups.empty()) break;
    group = memory.groups.back();
  }
  return {all, repeat < all.size() ? &members[repeat] : nullptr};
}

CANON_KERNEL_END
