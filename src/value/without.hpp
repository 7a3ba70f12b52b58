// Cutting parts out of a document. What is left is in order already, so only counts change.
#pragma once

#include "value/path_follower.hpp"
#include "wire/scratch.hpp"

namespace canon::inline CANON_ABI::detail {

// The bytes less what `found` last found in them. The result lies in `buffer`. Throws
// std::bad_alloc.
Bytes cut_hits(Bytes bytes, const PathFollower& found, ByteScratch& buffer);

// Where the value at `offset` of that result came from.
std::size_t offset_before_cuts(Bytes bytes, const PathFollower& found, std::size_t offset);

}  // namespace canon::inline CANON_ABI::detail
