#include "tools/common/system.hpp"

#include <malloc.h>
#include <pthread.h>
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

void make_threads_light() noexcept {
  ::mallopt(M_ARENA_MAX, 1);
  pthread_attr_t attributes;
  ::pthread_attr_init(&attributes);
  ::pthread_attr_setstacksize(&attributes, std::size_t{2} << 20);
  ::pthread_setattr_default_np(&attributes);
  ::pthread_attr_destroy(&attributes);
}

std::uint64_t random_bits() {
  std::uint64_t bits = 0;
  must("getentropy", [&] { return ::getentropy(&bits, sizeof bits); });
  return bits;
}

}  // namespace canon::os
