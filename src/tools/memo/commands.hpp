// The commands of bxm-memo. Each returns the exit code, or throws for a failure of Memo's own.
#pragma once

#include "tools/memo/options.hpp"

namespace canon::memo {

int run(const Options& options);
int explain(const Options& options);
int list(const Options& options);
int collect_garbage(const Options& options);
int clear(const Options& options);

}  // namespace canon::memo
