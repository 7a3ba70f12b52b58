// Finding a stored run whose conditions hold now.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/memo/file_hashes.hpp"
#include "tools/memo/standard_input.hpp"

namespace canon::memo {

// A stored run, with what its restore must know of the files as they are.
struct Match {
  std::string path;
  StoredRun run;
  std::vector<Observation> present;  // at each of the run's changes
  // Earlier products in an output that this run did not leave. A folder comes after its contents.
  std::vector<std::pair<std::string, Observation>> leftovers;
  std::int64_t newest_input = 0;  // modification time
};

struct LookupResult {
  std::optional<Match> match;
  // All else matches a run that read standard input. Read that far ahead, and look again.
  std::optional<StdinUse> needs_input;
  std::vector<std::string> reasons;  // for a miss: how things differ from the job's last run here
  std::vector<std::string> damaged;  // records
};

// Damage is reported, and makes a miss.
LookupResult look_up(const Job& job, const std::vector<Input>& declared,
                     const StandardInput& standard_input, FileHashes& hashes);

// How the inputs that -i names differ from those of a run, leaving out what the run changed.
std::vector<std::string> declared_differences(const StoredRun& run, const std::vector<Input>& now,
                                              bool after_run);

}  // namespace canon::memo
