// Changes to the emitter's bytes that are noted instead of made.
//
// Sorting a map or widening a count in place moves the content, once for each enclosing level. For
// large content that would be quadratic, so the emitter notes the change here and leaves the bytes
// alone. The document is then a series of pieces, to be copied once or hashed where they lie.
#pragma once

#include <canon/types.hpp>
#include <vector>

namespace canon::inline CANON_ABI::detail {

// Content up to this size is moved at once. So it holds no noted change, and may be moved again.
inline constexpr std::size_t kLargestMove = std::size_t{16} << 10;

// All places are offsets into the emitter's bytes.
class Rearrangements {
 public:
  using Sink = void (*)(void* target, Bytes piece);

  void clear();
  [[nodiscard]] bool empty() const { return changes_.empty(); }
  [[nodiscard]] bool are_few() const { return changes_.size() + ranges_.size() <= 256; }
  // The most bytes that the changes add.
  [[nodiscard]] std::size_t growth() const { return growth_; }

  // The one byte at `place` stands for the varint of `count`.
  void widen(std::size_t place, std::size_t count);

  // The bytes from `begin` to `end` stand for the ranges that add_range() goes on to give.
  void reorder(std::size_t begin, std::size_t end);
  void add_range(std::size_t begin, std::size_t end);

  // Whole values of `size` bytes in all were taken out at `begin`, and the rest has moved up.
  void remove(std::size_t begin, std::size_t size);

  // Hands the document to `sink`, piece by piece.
  void apply(Bytes written, Sink sink, void* target);

 private:
  struct Range {
    std::size_t begin;
    std::size_t end;
  };
  struct Change {
    Range place;
    Range ranges;       // indexes into ranges_; none for a count
    std::size_t count;  // to be written as a varint
  };
  struct Reader;

  std::vector<Change> changes_;
  std::vector<Range> ranges_;
  std::size_t growth_ = 0;
};

}  // namespace canon::inline CANON_ABI::detail
