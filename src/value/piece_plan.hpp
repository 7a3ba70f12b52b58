// Cuts a large text into pieces that can be parsed apart, and whose bytes in turn are its bytes.
//
// A Splitter finds the children of a container without parsing them, and is right as far as the
// text is good. So the first fault of the whole is the first that any piece or the plan has.
#pragma once

#include "value/text_source.hpp"

namespace canon::inline CANON_ABI::detail {

struct TextPiece {
  std::string prefix;               // bytes that come first: headers and keys of large containers
  std::vector<TextRange> ranges{};  // children of one container, in the order of the text
  Kind inside = Kind::null;         // that container; null for the whole text
  std::size_t count = 0;            // of those children
  std::size_t depth = 0;            // of that container, from 1
};

struct PiecePlan {
  std::vector<TextPiece> pieces;
  // The first fault that lies between pieces. At the same offset, a piece's own counts.
  std::optional<Error> fault;
};

// Pieces come out at about `piece_size` bytes, where the text allows. Throws std::bad_alloc.
PiecePlan plan_pieces(const TextSource& text, std::size_t piece_size);

}  // namespace canon::inline CANON_ABI::detail
