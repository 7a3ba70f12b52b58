// The SHA-256 digests that `uniq` has seen, at 43 to 54 bytes each.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "tools/common/memory.hpp"
#include "tools/common/system.hpp"

namespace canon::cli {

// Digests lie in the order they came, and a table with linear probing holds their numbers. Growing
// reads and writes only the table, from front to back, which matters because one thread does it.
class DigestSet {
 public:
  static constexpr std::size_t kDigestSize = 32;

  // Returns whether the digest is new.
  bool insert(std::string_view digest);

  // Starts to fetch the memory that insert() will need.
  void prefetch(std::string_view digest) const { __builtin_prefetch(&slots_[home(hash(digest))]); }

 private:
  struct Slot {
    std::uint32_t hash;
    std::uint32_t number;  // from 1; 0 in a free slot
  };

  [[nodiscard]] std::uint32_t hash(std::string_view digest) const;
  [[nodiscard]] std::size_t home(std::uint32_t hash) const { return hash * slots_.size() >> 32; }
  [[nodiscard]] std::size_t after(std::size_t slot) const {
    return (slot + 1) & (slots_.size() - 1);
  }
  void grow();

  // Secret, since anyone can search for values whose digests start alike.
  std::uint64_t multiplier_ = os::random_bits() | 1;
  std::vector<Slot> slots_ = std::vector<Slot>(256);
  os::Block digests_;
};

}  // namespace canon::cli
