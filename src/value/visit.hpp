// The walk, told as tokens.
#pragma once

#include <canon/visit.hpp>

#include "wire/kernel.hpp"

namespace canon::inline CANON_ABI::detail {

CANON_IN_EACH_KERNEL(Result<void> visit(Bytes bytes, TokenCall call, void* visitor))

}  // namespace canon::inline CANON_ABI::detail
