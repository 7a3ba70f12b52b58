// A map that is built or edited. Each entry is one block that never moves, so references outlast
// edits, and the entries are linked in key order, which is all that encoding needs.
#pragma once

#include <set>

#include "value/tree.hpp"

namespace canon::inline CANON_ABI::detail {

struct MapExtras {
  struct ByKey {
    using is_transparent = void;
    static std::string_view key(std::string_view text) { return text; }
    static std::string_view key(const MapEntry* entry) { return entry->key(); }
    static bool operator()(const auto& a, const auto& b) { return key(a) < key(b); }
  };

  std::set<MapEntry*, ByKey> index;  // all the entries of a large map, or none
  Arena::Reference origin;           // as for an array
};

// A handle on such a map, which a Value owns.
class LinkedMap {
 public:
  explicit LinkedMap(Value& map) : map_(map) {
    assert(map.kind() == Kind::map && !Tree::is_decoded(map));
  }

  static const Value* find(const Value& map, std::string_view key);

  // Adds a null if the key is new.
  Value& operator[](std::string_view key);
  // The key must be there.
  void erase(std::string_view key);

  // Adds a null where its key belongs: after `before`, or first if that is null.
  MapEntry* insert_after(MapEntry* before, std::string_view key);

  // For destroying. These two leave the index out of date, and the second needs an empty map.
  void drop_first();
  void release() const { delete Tree::owner(map_).extras; }

  MapExtras& extras();

 private:
  MapEntry*& link_after(MapEntry* before);

  Value& map_;
};

}  // namespace canon::inline CANON_ABI::detail
