// Making the changes that a stored run made.
#pragma once

#include "tools/memo/lookup.hpp"

namespace canon::memo {

// Returns how many files it wrote. It needs the job's locks. If it throws Damage or Interrupted, no
// file was touched and nothing is left lying about.
std::size_t restore(const Job& job, const Match& match, FileHashes& hashes);

// Throws Damage unless the cache has every file of the run.
void verify(const Cache& cache, const StoredRun& run, FileHashes& hashes);

}  // namespace canon::memo
