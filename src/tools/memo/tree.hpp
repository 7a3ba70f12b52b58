// Describing an output as it is on the disk.
#pragma once

#include <string>

#include "tools/memo/records.hpp"

namespace canon::memo {

// For a removal, folders that we cannot list are made listable, and those that we could never empty
// are refused.
enum class Purpose { reading, removal };

// The part of the output at `root` from `start` down, or nothing if that is absent. Links are not
// followed, and the contents of files are not yet filled in. Throws Failure at a mount point.
Tree scan_tree(const std::string& root, const std::string& start = {},
               Purpose purpose = Purpose::reading);

// Throws Failure for a folder of another user, such as a container leaves behind.
void require_changeable(const std::string& folder);

// Of files and links.
std::size_t count_files(const Tree& tree);

}  // namespace canon::memo
