// The recovery folder, which gets whatever Memo must remove and the cache has no copy of.
#pragma once

#include <set>
#include <string>

#include "tools/memo/file_hashes.hpp"
#include "tools/memo/job.hpp"

namespace canon::memo {

// Makes it safe to remove `parts` of the tree at `root`, which is or once was `output`. It only
// adds copies, so after a failure the tree is as it was. It needs the cache's lock.
void rescue(const Job& job, FileHashes& hashes, const Output& output, const std::string& root,
            const std::set<std::string>& parts);

// Rescues the whole tree, and removes it.
void discard(const Job& job, FileHashes& hashes, const Output& output, const std::string& root);

// A new, empty folder for one rescue.
std::string make_recovery_folder(const std::string& state);

// Removes the folders that were made before `time`, and returns how many.
std::size_t expire_recovery_folders(const std::string& state, std::int64_t time);

}  // namespace canon::memo
