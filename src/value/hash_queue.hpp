// Gathers short messages until there are enough to hash side by side.
#pragma once

#include <canon/hash.hpp>

#include "wire/scratch.hpp"

namespace canon::inline CANON_ABI::detail {

class HashQueue {
 public:
  // Forgets all messages. The hashes of those to come go to `digests`, one after another.
  void start(Digest* digests) {
    messages_.clear();
    used_ = 0;
    digests_ = digests;
  }

  // The message is copied. Throws std::bad_alloc.
  void add(Bytes message);
  // The same for one that stays where it is until flush().
  void add_in_place(Bytes message);

  // Writes the hashes that are still due.
  void flush();

 private:
  // Small enough to stay in a core's own cache.
  static constexpr std::size_t kRoom = std::size_t{256} << 10;
  static constexpr std::size_t kMostMessages = 512;

  ByteScratch copies_;
  std::size_t used_ = 0;
  std::vector<Bytes> messages_;
  Digest* digests_ = nullptr;
};

}  // namespace canon::inline CANON_ABI::detail
