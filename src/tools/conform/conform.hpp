// The command `bxm-canon conform`.
#pragma once

#include "tools/common/command.hpp"

namespace canon::cli {

extern const Command kConform;

}  // namespace canon::cli
