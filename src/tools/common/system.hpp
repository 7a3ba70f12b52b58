// Facts about the machine.
#pragma once

#include <cstdint>

namespace canon::os {

// How many cores this process may run on.
unsigned usable_cores() noexcept;

// Bits that nobody else can predict.
std::uint64_t random_bits();

}  // namespace canon::os
