// Asking the cache about a key.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/memo/job.hpp"

namespace canon::memo {

// Throws Damage.
std::optional<StoredRun> find_run(const Cache& cache, const Key& key);

// Every way in which the key differs from that of the job's last stored run. There is at least one
// reason.
std::vector<std::string> miss_reasons(const Job& job, const Key& key);

}  // namespace canon::memo
