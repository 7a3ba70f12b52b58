// The part of a Writer that programs do not see.
#pragma once

#include <canon/writer.hpp>

#include "text/path.hpp"
#include "wire/emitter.hpp"

namespace canon::inline CANON_ABI::detail {

struct WriterMemory {
  // User-provided, so that no way of making one clears the large arrays of the pending output.
  WriterMemory() {}  // NOLINT(modernize-use-equals-default)

  ByteScratch written;
  ByteScratch assembled;
  PendingOutput pending;
  std::optional<Bytes> finished;
  WriterState failed_in = WriterState::root;
  ShownPath inner_fault;  // steps below the emitter's place, from the inside out
};

// What put_any_text() dispatches to.
CANON_IN_EACH_KERNEL(std::uint8_t* put_checked_text(std::uint8_t* out, Bytes text) noexcept)

}  // namespace canon::inline CANON_ABI::detail
