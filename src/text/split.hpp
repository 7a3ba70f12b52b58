// The scan behind a Splitter.
#pragma once

#include <canon/split.hpp>

#include "wire/kernel.hpp"

namespace canon::inline CANON_ABI::detail {

CANON_IN_EACH_KERNEL(std::size_t split(Bytes piece, SplitState& state,
                                       std::vector<std::size_t>& commas))

}  // namespace canon::inline CANON_ABI::detail
