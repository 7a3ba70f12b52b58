// The commands of bxm-memo. Each returns the exit code, or throws for a failure of Memo's own.
#pragma once

#include "tools/memo/cache.hpp"
#include "tools/memo/options.hpp"

namespace canon::memo {

int run(const Options& options);
int explain(const Options& options);
int list(const Options& options);
int collect_garbage(const Options& options);
int clear(const Options& options);

// $BXM_MEMO_MAX_SIZE or its default. Throws Failure.
std::uint64_t cache_size_limit();
// Drops the least recently used results if enough was added that the cache may be over its size.
// It never waits, and the caller must not hold the cache's lock.
void keep_within(const Cache& cache, std::uint64_t limit);

}  // namespace canon::memo
