// Places in an input that is read piece by piece.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "tools/common/memory.hpp"

namespace canon::cli {

inline constexpr std::string_view kUtf8Mark = "\xef\xbb\xbf";

struct Position {
  std::uint64_t offset = 0;  // in bytes
  std::uint64_t line = 1;
  std::uint64_t column = 1;  // in characters

  void advance(std::string_view text);
};

// Pieces of an input, joined, that remember where they stood.
class Excerpt {
 public:
  // Empties it. What is then added to the block stood at `start`.
  os::Block& restart(const Position& start);
  void append(std::string_view piece, const Position& start);

  [[nodiscard]] std::string_view text() const { return text_.view(); }
  [[nodiscard]] bool has_gaps() const { return anchors_.size() > 1; }

  // Of a byte of text(), or its end.
  [[nodiscard]] std::uint64_t offset_of(const char* byte) const;
  // Goes on from its last answer, so only one thread may ask at a time.
  [[nodiscard]] Position position_of(const char* byte) const;

 private:
  struct Anchor {
    std::size_t index = 0;
    Position position;
  };

  [[nodiscard]] const Anchor& anchor_for(std::size_t index) const;

  os::Block text_;
  std::vector<Anchor> anchors_{1};
  mutable Anchor last_answer_;
};

// Without the white space of JSON at either end.
std::string_view trimmed(std::string_view text);

}  // namespace canon::cli
