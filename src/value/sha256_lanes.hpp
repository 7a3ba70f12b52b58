// SHA-256 of many messages side by side.
#pragma once

#include <canon/hash.hpp>

#include "wire/kernel.hpp"

namespace canon::inline CANON_ABI::detail {

// Hashes the messages that are shorter than the size that it returns. That is 0 where lanes would
// be slower than one at a time.
CANON_IN_EACH_KERNEL(std::size_t sha256_in_lanes(std::span<const Bytes> messages, Digest* digests))

}  // namespace canon::inline CANON_ABI::detail
