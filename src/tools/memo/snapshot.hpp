// One look at everything that a job depends on.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/memo/file_hashes.hpp"
#include "tools/memo/job.hpp"
#include "tools/memo/standard_input.hpp"
#include "tools/memo/watch.hpp"

namespace canon::memo {

struct Snapshot {
  // Throws if an input is missing or cannot be read.
  static Snapshot take(const Job& job, const StandardInput& input, FileHashes& hashes,
                       Watch* watch = nullptr);

  // How long until any change to these files is sure to change their stamps.
  [[nodiscard]] std::chrono::nanoseconds time_to_settle() const;
  // The first thing that was touched between the two looks, even if it was put back.
  [[nodiscard]] std::optional<std::string> change_in(const Snapshot& later) const;

  Key key;
  std::vector<os::Stamp> stamps;          // of each input, then the program, then standard input
  std::optional<std::string> not_cached;  // why, if the key does not cover all that is read
};

// How two keys differ, in words such as "input a.proto changed".
std::vector<std::string> differences(const Key& before, const Key& now);

}  // namespace canon::memo
