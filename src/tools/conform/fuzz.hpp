// Comparing an adapter with libcanon on generated inputs.
#pragma once

#include "tools/conform/run.hpp"

namespace canon::conform {

struct FuzzResult {
  Run run;              // a failure for each kind of divergence, shrunk, or one outcome for all
  std::string vectors;  // a file that replays the divergences; empty if there is none
};

// Stops early once it has divergences to show.
FuzzResult fuzz(const Runner& runner, std::uint64_t count, std::uint64_t seed);

}  // namespace canon::conform
