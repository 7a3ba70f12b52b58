// The inputs that -i names, which count whether or not the command reads them.
#pragma once

#include <vector>

#include "tools/memo/file_hashes.hpp"

namespace canon::memo {

// By path as -i spells it, with links followed. Throws Failure if an -i names nothing.
std::vector<Input> declared_inputs(const Job& job, FileHashes& hashes);

}  // namespace canon::memo
