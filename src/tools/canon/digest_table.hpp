// Entries found by a digest, at 11 to 22 bytes each beyond their own size.
#pragma once

#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include "tools/common/failure.hpp"
#include "tools/common/memory.hpp"
#include "tools/common/system.hpp"

namespace canon::cli {

// An Entry is trivially copyable, and its member `key` is a Checksum. Entries lie in the order they
// came, and a table with linear probing holds their numbers. Growing reads and writes only the
// table, from front to back, which matters because one thread does it.
template <class Entry>
class DigestTable {
 public:
  using Key = decltype(Entry::key);

  struct Inserted {
    std::size_t index;
    bool is_new;
  };

  // An entry with the same key stays as it is.
  Inserted insert(const Entry& entry) {
    Slot& slot = slots_[slot_for(entry.key)];
    if (slot.number != 0) return {slot.number - std::size_t{1}, false};
    entries_.append({reinterpret_cast<const char*>(&entry), sizeof entry});
    const std::size_t count = entries().size();
    slot = {hash(entry.key), static_cast<std::uint32_t>(count)};
    if (count > slots_.size() / 4 * 3) grow();
    return {count - 1, true};
  }

  [[nodiscard]] Entry* find(const Key& key) const {
    const std::uint32_t number = slots_[slot_for(key)].number;
    return number == 0 ? nullptr : &entries()[number - 1];
  }

  [[nodiscard]] std::span<Entry> entries() const {
    return {reinterpret_cast<Entry*>(entries_.data()), entries_.size() / sizeof(Entry)};
  }

  // For a loop that is at `index`: starts to fetch the memory that later keys will need.
  template <class Digests>
  void look_ahead(const Digests& keys, std::size_t index) const {
    constexpr std::size_t kAhead = 8;
    if (index + 2 * kAhead >= keys.size()) return;
    __builtin_prefetch(&slots_[home(hash(keys[index + 2 * kAhead]))]);
    const std::uint32_t wanted = hash(keys[index + kAhead]);
    std::size_t slot = home(wanted);
    while (slots_[slot].number != 0 && slots_[slot].hash != wanted) slot = after(slot);
    if (slots_[slot].number == 0) return;
    const Entry* const entry = &entries()[slots_[slot].number - 1];
    __builtin_prefetch(entry);
    __builtin_prefetch(reinterpret_cast<const char*>(entry + 1) - 1);
  }

 private:
  struct Slot {
    std::uint32_t hash;
    std::uint32_t number;  // from 1; 0 in a free slot
  };

  [[nodiscard]] std::uint32_t hash(const auto& digest) const {
    std::uint64_t start = 0;
    std::memcpy(&start, digest.bytes.data(), sizeof start);
    return static_cast<std::uint32_t>(start * multiplier_ >> 32);
  }
  [[nodiscard]] std::size_t home(std::uint32_t hash) const { return hash * slots_.size() >> 32; }
  [[nodiscard]] std::size_t after(std::size_t slot) const {
    return (slot + 1) & (slots_.size() - 1);
  }

  // The key's own, or the free one where it belongs.
  [[nodiscard]] std::size_t slot_for(const Key& key) const {
    const std::uint32_t wanted = hash(key);
    std::size_t slot = home(wanted);
    while (slots_[slot].number != 0 &&
           (slots_[slot].hash != wanted || entries()[slots_[slot].number - 1].key != key)) {
      slot = after(slot);
    }
    return slot;
  }

  void grow() {
    if (slots_.size() > UINT32_MAX) throw Failure("there are over 3 billion distinct values");
    const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
    for (const Slot moved : old) {
      if (moved.number == 0) continue;
      std::size_t slot = home(moved.hash);
      while (slots_[slot].number != 0) slot = after(slot);
      slots_[slot] = moved;
    }
  }

  // Secret, since anyone can search for values whose digests start alike.
  static std::uint64_t secret() {
    static const std::uint64_t bits = os::random_bits() | 1;
    return bits;
  }

  std::uint64_t multiplier_ = secret();
  std::vector<Slot> slots_ = std::vector<Slot>(16);
  os::Block entries_;
};

}  // namespace canon::cli
