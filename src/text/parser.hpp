// Text to bytes, in one pass and with no tree.
#pragma once

#include "text/key_predictor.hpp"
#include "text/numbers.hpp"
#include "wire/emitter.hpp"

namespace canon::inline CANON_ABI::detail {

// Where a part of a larger text lies.
struct Surroundings {
  std::uint8_t depth = 0;  // how many containers are open around it
  // Unless it is null, the part is some children of such a container, with the comma or bracket on
  // either side. It is read as a container of those alone.
  Kind inside = Kind::null;
};

struct ParseRules {
  NumberRules numbers{};
  bool strict_json = false;                     // h"…" is refused in Form::canon too
  bool raw_controls = false;                    // strings may hold them, as TUF's own output does
  bool defers_refusals = false;                 // see can_be_deferred
  std::span<const std::string> dropped_keys{};  // of the outermost map
  Surroundings surroundings{};
};

struct Parsed {
  Error error;
  bool has_deferred_refusals = false;
};

// Leaves the document in `pending`, written in `buffer`. Throws std::bad_alloc.
CANON_IN_EACH_KERNEL(Parsed parse(Bytes text, const ParseRules& rules, KeyPredictor& predictor,
                                  PendingOutput& pending, ByteScratch& buffer))

}  // namespace canon::inline CANON_ABI::detail
