// Reading a whole file. It is read and not mapped, because a mapped file that shrinks kills the
// process, and one that changes would change under bytes that were already checked.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "tools/common/descriptor.hpp"
#include "tools/common/memory.hpp"

namespace canon::os {

// All that is left to read, or nothing if that is more than `limit` bytes. At most one byte past
// the limit is read, and none of a regular file that is too large from the start. `content` is
// what has been taken from a pipe already.
std::optional<Block> read_at_most(const Descriptor& file, std::uint64_t limit, Block content = {});

Block read_file(const std::string& path);

}  // namespace canon::os
