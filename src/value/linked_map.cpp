#include "value/linked_map.hpp"

namespace canon::inline CANON_ABI::detail {
namespace {

// A map with more entries than this gets an index. A smaller one is searched from its start.
constexpr std::size_t kMostUnindexed = 24;

struct DeleteEntry {
  void operator()(MapEntry* entry) const {
    entry->~MapEntry();
    ::operator delete(entry);
  }
};
using OwnedEntry = std::unique_ptr<MapEntry, DeleteEntry>;

OwnedEntry new_entry(std::string_view key) {
  void* const memory = ::operator new(sizeof(MapEntry) + std::max(key.size(), kLeastTextRoom));
  auto* const entry = static_cast<MapEntry*>(memory);
  const bool is_utf8 = store_text(key, reinterpret_cast<char*>(entry + 1));
  return OwnedEntry(new (entry)
                        MapEntry{nullptr, {}, std::uint64_t{key.size()} << 1 | (is_utf8 ? 0 : 1)});
}

const std::set<MapEntry*, MapExtras::ByKey>* index_of(const Value& map) {
  const MapExtras* const extras = Tree::owner(map).extras;
  return extras != nullptr && !extras->index.empty() ? &extras->index : nullptr;
}

// Where a key is or belongs.
struct EntryPlace {
  MapEntry* before;  // null at the start
  MapEntry* found;   // null if the key is not there
};

EntryPlace place_of(const Value& map, std::string_view key) {
  MapEntry* before = nullptr;
  MapEntry* entry = Tree::payload(map).first_entry;
  if (const auto* const index = index_of(map)) {
    if (const auto bound = index->lower_bound(key); bound != index->begin()) {
      before = *std::prev(bound);
      entry = before->next;
    }
  } else {
    // Most keys differ in their first byte, which is 0 for the empty one.
    const std::uint8_t first = key.empty() ? 0 : as_bytes(key)[0];
    for (; entry != nullptr; before = std::exchange(entry, entry->next)) {
      const std::uint8_t other = *as_bytes(entry->key()).data();
      if (other != first ? other > first : entry->key() >= key) break;
    }
  }
  return {before, entry != nullptr && entry->key() == key ? entry : nullptr};
}

}  // namespace

const Value* LinkedMap::find(const Value& map, std::string_view key) {
  const MapEntry* const entry = place_of(map, key).found;
  return entry != nullptr ? &entry->value : nullptr;
}

Value& LinkedMap::operator[](std::string_view key) {
  const auto [before, found] = place_of(map_, key);
  return (found != nullptr ? found : insert_after(before, key))->value;
}

MapEntry* LinkedMap::insert_after(MapEntry* before, std::string_view key) {
  // What may throw comes first.
  OwnedEntry entry = new_entry(key);
  if (index_of(map_) == nullptr && Tree::size(map_) >= kMostUnindexed) {
    decltype(MapExtras::index) index;
    for (MapEntry* one = link_after(nullptr); one != nullptr; one = one->next)
      index.insert(index.end(), one);
    extras().index = std::move(index);
  }
  if (index_of(map_) != nullptr) extras().index.insert(extras().index.end(), entry.get());

  entry->next = std::exchange(link_after(before), entry.get());
  Tree::set_size(map_, Tree::size(map_) + 1);
  return entry.release();
}

void LinkedMap::erase(std::string_view key) {
  const auto [before, found] = place_of(map_, key);
  assert(found != nullptr);
  if (index_of(map_) != nullptr) extras().index.erase(found);
  link_after(before) = found->next;
  Tree::set_size(map_, Tree::size(map_) - 1);
  DeleteEntry()(found);
}

void LinkedMap::drop_first() {
  MapEntry*& first = link_after(nullptr);
  DeleteEntry()(std::exchange(first, first->next));
}

MapExtras& LinkedMap::extras() {
  MapExtras*& extras = Tree::owner(map_).extras;
  if (extras == nullptr) extras = new MapExtras;
  return *extras;
}

MapEntry*& LinkedMap::link_after(MapEntry* before) {
  return before != nullptr ? before->next : Tree::payload(map_).first_entry;
}

}  // namespace canon::inline CANON_ABI::detail
