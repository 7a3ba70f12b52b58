// Making the outputs what a stored run left.
#pragma once

#include "tools/memo/file_hashes.hpp"
#include "tools/memo/job.hpp"

namespace canon::memo {

// Returns how many files it wrote. It needs the locks on the outputs and the cache. If it throws
// Damage or Interrupted, no output was touched and nothing is left lying about.
std::size_t restore(const Job& job, const StoredRun& run, FileHashes& hashes);

// Throws Damage unless the cache has every file of the run.
void verify(const Cache& cache, const StoredRun& run, FileHashes& hashes);

}  // namespace canon::memo
