// The walk with nothing to tell.
#pragma once

#include "wire/kernel.hpp"
#include "wire/status.hpp"

namespace canon::inline CANON_ABI::detail {

// Checks the value that `input` starts with, and stops after it.
CANON_IN_EACH_KERNEL(Stop check_front(Bytes input))

// The end of the `count` values, one or more, that `checked` starts with.
CANON_IN_EACH_KERNEL(const std::uint8_t* skip_front(Bytes checked, std::size_t count))

// Turns the outcome for the first value into that for the whole document (R13).
inline Stop at_end_of(Bytes input, Stop front) {
  if (front.failed() || front.at == input.data() + input.size()) return front;
  return {Status::trailing_bytes, front.at};
}

inline Stop check_document(Bytes input) {
  return at_end_of(input, CANON_DISPATCH(check_front)(input));
}

}  // namespace canon::inline CANON_ABI::detail
