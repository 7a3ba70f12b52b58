// Text to bytes, in one pass and with no tree.
#pragma once

#include "text/key_predictor.hpp"
#include "text/numbers.hpp"
#include "wire/emitter.hpp"

namespace canon::inline CANON_ABI::detail {

// Leaves the document in `pending`, written in `buffer`. Throws std::bad_alloc.
CANON_IN_EACH_KERNEL(Error parse(Bytes text, Reading reading, KeyPredictor& predictor,
                                 PendingOutput& pending, ByteScratch& buffer))

}  // namespace canon::inline CANON_ABI::detail
