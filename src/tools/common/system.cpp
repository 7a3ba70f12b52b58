#include "tools/common/system.hpp"

#include <sched.h>
#include <sys/random.h>

#include <algorithm>
#include <thread>

#include "tools/common/error.hpp"

namespace canon::os {

unsigned usable_cores() noexcept {
  cpu_set_t allowed;
  // This fails on a machine with more cores than the set has bits.
  if (::sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return std::max(1U, std::thread::hardware_concurrency());
}

std::uint64_t random_bits() {
  std::uint64_t bits = 0;
  must("getentropy", [&] { return ::getentropy(&bits, sizeof bits); });
  return bits;
}

}  // namespace canon::os
