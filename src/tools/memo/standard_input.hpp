// What Memo's standard input means for the key, and what the command gets in its place.
#pragma once

#include <canon/hash.hpp>

#include <optional>
#include <string>

#include "tools/memo/relay.hpp"

namespace canon::memo {

struct StandardInput {
  // Reads a pipe for as long as it may be in the key.
  static StandardInput examine(bool ignored);

  os::Feed feed;
  std::optional<Digest> content;            // of a pipe that ended, or of nothing
  std::optional<std::uint64_t> file_start;  // for a regular file, which is hashed with the inputs
  std::optional<std::string> not_cached;    // why, if it cannot be in a key
};

}  // namespace canon::memo
