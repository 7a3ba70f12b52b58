// SHA-256 of contents, which are streamed and so may have any size.
#pragma once

#include <canon/hash.hpp>

#include <functional>
#include <string_view>

#include "tools/common/descriptor.hpp"

namespace canon::memo {

using Sink = std::function<void(std::string_view)>;

Digest sha256(std::string_view text);

// Hashes a file from `offset` to its end without moving its position, and gives each piece to
// `sink` if there is one.
Digest sha256(const os::Descriptor& file, const Sink& sink = {}, std::uint64_t offset = 0);

}  // namespace canon::memo
