#include "tools/canon/alignment.hpp"

#include <canon/hash.hpp>

#include <algorithm>
#include <ranges>

#include "tools/canon/digest_table.hpp"

namespace canon::cli {
namespace {

using ItemPairs = std::vector<ItemPair>;
using Symbols = std::span<const std::uint32_t>;

// Myers' greedy search for the fewest insertions and removals ("An O(ND) Difference Algorithm and
// Its Variations", 1986), which gives up after `most_edits`.
class EditSearch {
 public:
  // Appends the equal pairs on the way from `from` to `to`, or to the furthest point reached, and
  // returns that point.
  ItemPair run(Symbols a, Symbols b, ItemPair from, ItemPair to, std::ptrdiff_t most_edits,
               ItemPairs& pairs) {
    a = a.subspan(from.a, to.a - from.a);
    b = b.subspan(from.b, to.b - from.b);
    size_a_ = std::ssize(a);
    size_b_ = std::ssize(b);
    reach_.clear();
    Point best{};
    for (std::ptrdiff_t edits = 0; edits <= most_edits && !is_end(best); ++edits) {
      for (std::ptrdiff_t diagonal = -edits; diagonal <= edits; diagonal += 2) {
        std::ptrdiff_t x = entry(edits, diagonal).x;
        if (x != kOutside) {
          while (x < size_a_ && x - diagonal < size_b_ && a[x] == b[x - diagonal]) ++x;
          if (2 * x - diagonal > 2 * best.x - best.diagonal) best = {edits, diagonal, x};
        }
        reach_.push_back(x);
      }
    }
    const std::size_t first = pairs.size();
    for (Point point = best; point.edits >= 0;) {
      const Point entered = entry(point.edits, point.diagonal);
      for (std::ptrdiff_t x = point.x; x-- > entered.x;) {
        pairs.push_back({from.a + x, from.b + (x - point.diagonal)});
      }
      point = {point.edits - 1, entered.diagonal, reach(point.edits - 1, entered.diagonal)};
    }
    std::ranges::reverse(std::span(pairs).subspan(first));
    return {from.a + best.x, from.b + (best.x - best.diagonal)};
  }

 private:
  static constexpr std::ptrdiff_t kOutside = -1;

  // At item x of a, and item x - diagonal of b.
  struct Point {
    std::ptrdiff_t edits;
    std::ptrdiff_t diagonal;
    std::ptrdiff_t x;
  };

  [[nodiscard]] bool is_end(Point point) const {
    return point.x == size_a_ && point.x - point.diagonal == size_b_;
  }

  [[nodiscard]] std::ptrdiff_t reach(std::ptrdiff_t edits, std::ptrdiff_t diagonal) const {
    if (std::abs(diagonal) > edits) return kOutside;
    return reach_[(edits * (edits + 1) + edits + diagonal) / 2];
  }

  // The x at which the last of so many edits enters a diagonal, and the diagonal that it left.
  [[nodiscard]] Point entry(std::ptrdiff_t edits, std::ptrdiff_t diagonal) const {
    if (edits == 0) return {};
    std::ptrdiff_t removed = reach(edits - 1, diagonal - 1);
    removed = removed == kOutside || removed == size_a_ ? kOutside : removed + 1;
    std::ptrdiff_t added = reach(edits - 1, diagonal + 1);
    if (added - diagonal > size_b_) added = kOutside;
    return {edits, removed > added ? diagonal - 1 : diagonal + 1, std::max(removed, added)};
  }

  std::ptrdiff_t size_a_ = 0;
  std::ptrdiff_t size_b_ = 0;
  std::vector<std::ptrdiff_t> reach_;  // the furthest x, for each count of edits and each diagonal
};

// The most pairs whose `b` rises, of pairs whose `a` does.
ItemPairs longest_rising(const ItemPairs& pairs) {
  std::vector<std::size_t> tails;  // for each length, the pair that ends it lowest
  std::vector<std::size_t> tail_b;
  std::vector<std::size_t> before(pairs.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const std::size_t length = std::ranges::lower_bound(tail_b, pairs[i].b) - tail_b.begin();
    if (length == tails.size()) {
      tails.emplace_back();
      tail_b.emplace_back();
    }
    tails[length] = i;
    tail_b[length] = pairs[i].b;
    if (length != 0) before[i] = tails[length - 1];
  }
  ItemPairs rising(tails.size());
  for (std::size_t i = tails.empty() ? 0 : tails.back();
       ItemPair& pair : std::views::reverse(rising)) {
    pair = pairs[i];
    i = before[i];
  }
  return rising;
}

// Finds a long common subsequence. Items that only one array has can be no part of it, so they are
// set aside first.
class CommonItems {
 public:
  CommonItems(std::span<const View> a, std::span<const View> b) {
    intern(a, 0);
    intern(b, 1);
    for (Side& side : sides_) {
      for (std::size_t i = 0; i < side.symbols.size(); ++i) {
        const auto& counts = table_.entries()[side.symbols[i]].counts;
        if (counts[0] == 0 || counts[1] == 0) continue;
        side.symbols[side.indexes.size()] = side.symbols[i];
        side.indexes.push_back(i);
      }
      side.symbols.resize(side.indexes.size());
    }
  }

  ItemPairs find() {
    constexpr std::ptrdiff_t kEditsForTheBest = 512;
    const ItemPair end{sides_[0].symbols.size(), sides_[1].symbols.size()};
    ItemPairs pairs;
    if (const ItemPair reached = search({}, end, kEditsForTheBest, pairs);
        reached.a != end.a && reached.b != end.b) {
      // As in patience diff, the items that each array has once give the outline.
      ItemPairs outlined = between_anchors(longest_rising(unique_pairs()), end);
      // A few of them that moved far would mislead, and then a plain search does better.
      if (2 * outlined.size() < std::min(end.a, end.b) && has_repeats()) {
        search_in_steps(reached, end, pairs);
      }
      if (outlined.size() > pairs.size()) pairs = std::move(outlined);
    }
    for (ItemPair& pair : pairs) pair = {sides_[0].indexes[pair.a], sides_[1].indexes[pair.b]};
    return pairs;
  }

 private:
  // A collision would only pair unequal items, which the caller goes on to compare.
  struct Symbol {
    Fingerprint key;
    std::array<std::uint8_t, 2> counts{};  // in each array, up to 2
  };

  struct Side {
    std::vector<std::uint32_t> symbols;
    std::vector<std::size_t> indexes;  // in the array
  };

  void intern(std::span<const View> items, std::size_t side) {
    std::vector<Fingerprint> keys;
    keys.reserve(items.size());
    for (const View item : items) keys.push_back(fingerprint(item));
    sides_[side].symbols.reserve(items.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
      table_.look_ahead(keys, i);
      const std::size_t symbol = table_.insert({keys[i]}).index;
      std::uint8_t& count = table_.entries()[symbol].counts[side];
      count = count == 0 ? 1 : 2;
      sides_[side].symbols.push_back(static_cast<std::uint32_t>(symbol));
    }
  }

  [[nodiscard]] bool is_unique(std::uint32_t symbol) const {
    return table_.entries()[symbol].counts == std::array<std::uint8_t, 2>{1, 1};
  }

  [[nodiscard]] bool has_repeats() const {
    return !std::ranges::all_of(sides_[0].symbols, [&](std::uint32_t s) { return is_unique(s); });
  }

  [[nodiscard]] ItemPairs unique_pairs() const {
    std::vector<std::size_t> in_b(table_.entries().size());
    for (std::size_t i = 0; const std::uint32_t symbol : sides_[1].symbols) in_b[symbol] = i++;
    ItemPairs pairs;
    for (std::size_t i = 0; i < sides_[0].symbols.size(); ++i) {
      const std::uint32_t symbol = sides_[0].symbols[i];
      if (is_unique(symbol)) pairs.push_back({i, in_b[symbol]});
    }
    return pairs;
  }

  ItemPairs between_anchors(const ItemPairs& anchors, ItemPair end) {
    ItemPairs pairs;
    if (!has_repeats()) return anchors;
    ItemPair from{};
    for (const ItemPair anchor : anchors) {
      search_in_steps(from, anchor, pairs);
      pairs.push_back(anchor);
      from = {anchor.a + 1, anchor.b + 1};
    }
    search_in_steps(from, end, pairs);
    return pairs;
  }

  void search_in_steps(ItemPair from, ItemPair to, ItemPairs& pairs) {
    constexpr std::ptrdiff_t kEditsInAStep = 64;
    while (from.a < to.a && from.b < to.b) from = search(from, to, kEditsInAStep, pairs);
  }

  ItemPair search(ItemPair from, ItemPair to, std::ptrdiff_t most_edits, ItemPairs& pairs) {
    return search_.run(sides_[0].symbols, sides_[1].symbols, from, to, most_edits, pairs);
  }

  DigestTable<Symbol> table_;
  std::array<Side, 2> sides_;
  EditSearch search_;
};

// How many entries two maps have in common, or items two arrays at the same index.
std::size_t likeness(View a, View b) {
  if (a.kind() != b.kind()) return 0;
  std::size_t shared = 1;
  if (a.kind() == Kind::array) {
    for (const auto [x, y] : std::views::zip(*a.items(), *b.items())) shared += x == y ? 1 : 0;
  } else if (a.kind() == Kind::map) {
    const Children<Entry> others = *b.entries();
    auto other = others.begin();
    for (const Entry entry : *a.entries()) {
      while (other != others.end() && (*other).key < entry.key) ++other;
      if (other == others.end()) break;
      shared += (*other).key == entry.key && (*other).value == entry.value ? 1 : 0;
    }
  }
  return shared;
}

// Pairs each item on the shorter side of a stretch that has no equal items. Where it is short, with
// those that are most like them.
void pair_changed(std::span<const View> a, std::span<const View> b, ItemPair from, ItemPair to,
                  ItemPairs& pairs) {
  constexpr std::size_t kMostSpare = 16;
  const std::size_t count = std::min(to.a - from.a, to.b - from.b);
  const std::size_t spare = std::max(to.a - from.a, to.b - from.b) - count;
  const bool a_is_longer = to.a - from.a > count;
  const auto pair_at = [&](std::size_t i, std::size_t skipped) -> ItemPair {
    return {from.a + i + (a_is_longer ? skipped : 0), from.b + i + (a_is_longer ? 0 : skipped)};
  };
  if (count == 0 || spare == 0 || spare > kMostSpare) {
    for (std::size_t i = 0; i < count; ++i) pairs.push_back(pair_at(i, 0));
    return;
  }
  // From the end: the best total for item i and all after it, once so many have been skipped.
  std::array<std::size_t, kMostSpare + 1> best{};
  std::vector<bool> skips(count * (spare + 1));
  for (std::size_t i = count; i-- > 0;) {
    for (std::size_t skipped = spare + 1; skipped-- > 0;) {
      const ItemPair pair = pair_at(i, skipped);
      best[skipped] += likeness(a[pair.a], b[pair.b]);
      if (skipped < spare && best[skipped + 1] > best[skipped]) {
        best[skipped] = best[skipped + 1];
        skips[i * (spare + 1) + skipped] = true;
      }
    }
  }
  for (std::size_t i = 0, skipped = 0; i < count; ++i) {
    while (skips[i * (spare + 1) + skipped]) ++skipped;
    pairs.push_back(pair_at(i, skipped));
  }
}

}  // namespace

std::vector<ItemPair> align(std::span<const View> a, std::span<const View> b) {
  const std::size_t shorter = std::min(a.size(), b.size());
  std::size_t head = 0;
  while (head < shorter && a[head] == b[head]) ++head;
  std::size_t tail = 0;
  while (head + tail < shorter && a[a.size() - 1 - tail] == b[b.size() - 1 - tail]) ++tail;
  const ItemPair end{a.size() - tail, b.size() - tail};

  ItemPairs pairs;
  pairs.reserve(shorter);
  for (std::size_t i = 0; i < head; ++i) pairs.push_back({i, i});
  ItemPair from{head, head};
  if (head + tail < shorter && end.a + end.b > 2 * head + 2) {
    CommonItems common(a.first(end.a).subspan(head), b.first(end.b).subspan(head));
    for (const ItemPair found : common.find()) {
      const ItemPair equal{head + found.a, head + found.b};
      pair_changed(a, b, from, equal, pairs);
      pairs.push_back(equal);
      from = {equal.a + 1, equal.b + 1};
    }
  }
  pair_changed(a, b, from, end, pairs);
  for (std::size_t i = 0; i < tail; ++i) pairs.push_back({end.a + i, end.b + i});
  return pairs;
}

}  // namespace canon::cli
