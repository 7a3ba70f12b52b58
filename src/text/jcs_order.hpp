// RFC 8785 orders keys by their UTF-16. That is Canon's order but for one thing: characters from
// U+E000 to U+FFFF come after the supplementary ones, not before. Their UTF-8 starts with ee or ef,
// so *ranking* a key, by raising those two bytes above f4, lets the emitter sort it the RFC's way.
#pragma once

#include <algorithm>

#include "wire/emitter.hpp"

namespace canon::inline CANON_ABI::detail {

inline constexpr std::uint8_t kRankRaise = 0x10;

// Without such a key, the two orders are the same.
inline bool has_supplementary(Bytes key) {
  return std::any_of(key.begin(), key.end(), [](std::uint8_t byte) { return byte >= 0xf0; });
}

inline void rank(std::span<std::uint8_t> key) {
  for (std::uint8_t& byte : key) {
    if (byte == 0xee || byte == 0xef) byte += kRankRaise;
  }
}

inline void unrank(std::span<std::uint8_t> key) {
  for (std::uint8_t& byte : key) {
    if (byte >= 0xee + kRankRaise) byte -= kRankRaise;
  }
}

class JcsOrder {
 public:
  // Checked bytes with their keys ranked and sorted anew. They are not canonical, and fit only for
  // print_form. Throws std::bad_alloc.
  Bytes reorder(Bytes checked);

 private:
  PendingOutput pending_;
  ByteScratch written_;
  ByteScratch assembled_;
};

}  // namespace canon::inline CANON_ABI::detail
