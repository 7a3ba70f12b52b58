// The recovery folder, which gets whatever Memo must remove and cannot account for.
#pragma once

#include <string>

#include "tools/memo/job.hpp"

namespace canon::memo {

// Moves `path` and all below it to a new recovery folder, as `name`, and says so. After a failure
// it is still where it was.
void recover(const std::string& state, const std::string& path, const std::string& name);

// Clears up after a killed run of the job, and puts back an output that it left under another
// name. It needs the job's locks.
void finish_killed_run(const Job& job);

// Recovers the outputs that a killed bxm-memo 0.1.0 set aside before `time`, and removes the
// recovery folders of before then. Returns how many it removed.
std::size_t expire_recovered(const std::string& state, std::int64_t time);

}  // namespace canon::memo
