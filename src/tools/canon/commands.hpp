// The commands of bxm-canon that work on values.
#pragma once

#include "tools/common/command.hpp"

namespace canon::cli {

extern const Command kEncode, kDecode, kFmt, kJcs, kHash, kUniq, kCheck, kDiff, kGet, kInspect;

}  // namespace canon::cli
