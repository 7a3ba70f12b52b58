// Adding a finished run to the cache.
#pragma once

#include <chrono>

#include "tools/memo/file_hashes.hpp"
#include "tools/memo/job.hpp"
#include "tools/memo/log.hpp"

namespace canon::memo {

// Contents come first and the record last, so a run is either whole or not there. Contents that the
// cache has in a damaged state are replaced. It needs the cache's lock, and throws if it cannot
// store.
void store(const Job& job, const Key& key, const LogRecorder& log, std::chrono::nanoseconds took,
           FileHashes& hashes);

}  // namespace canon::memo
