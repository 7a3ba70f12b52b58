// Facts about the machine.
#pragma once

#include <cstdint>

namespace canon::os {

// How many cores this process may run on.
unsigned usable_cores() noexcept;

// Call it before any thread starts. By default each reserves 72 MB of address space, for its stack
// and a heap of its own, and a few of those use up a `ulimit -v`.
void make_threads_light() noexcept;

// Bits that nobody else can predict.
std::uint64_t random_bits();

}  // namespace canon::os
