// From the files, folders and patterns that a job names to the list of its inputs.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/memo/job.hpp"
#include "tools/memo/watch.hpp"

namespace canon::memo {

struct FoundInputs {
  std::vector<Input> inputs;  // by path; files are not yet looked at
  std::optional<std::string> pipe_argument;
};

// Tells `watch`, if there is one, where it looked. Throws Failure.
FoundInputs find_inputs(const Job& job, Watch* watch);

}  // namespace canon::memo
