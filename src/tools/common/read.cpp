#include "tools/common/read.hpp"

#include <algorithm>

namespace canon::os {

std::optional<Block> read_at_most(const Descriptor& file, std::uint64_t limit, Block content) {
  constexpr std::uint64_t kStep = 64 << 10;
  // Only a hint: the file may change, and those in /proc claim to be empty.
  const std::uint64_t expected = file.size_left().value_or(0);
  if (expected > limit) return std::nullopt;

  while (content.size() <= limit) {
    const bool as_expected = expected != 0 && content.size() <= expected;
    const std::uint64_t wanted = as_expected ? expected - content.size() : kStep - 1;
    // One byte more finds the end of the file, or that it passes the limit.
    const std::size_t count =
        file.read_some(content.room(std::min(wanted, limit - content.size()) + 1));
    if (count == 0) return content;
    content.extend(count);
  }
  return std::nullopt;
}

Block read_file(const std::string& path) {
  return *read_at_most(Descriptor::open_to_read(path), UINT64_MAX);
}

}  // namespace canon::os
