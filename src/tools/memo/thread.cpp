#include "tools/memo/thread.hpp"

#include <pthread.h>
#include <sched.h>

#include <memory>
#include <mutex>
#include <system_error>

namespace canon::os {

std::jthread start_helper(const std::function<void()>& work) {
  // The thread must not end before it is moved: the call would then move its caller instead.
  const auto moving = std::make_shared<std::mutex>();
  const std::lock_guard held(*moving);
  std::jthread thread;
  try {
    thread = std::jthread([work, moving] {
      work();
      const std::lock_guard moved(*moving);
    });
  } catch (const std::system_error&) {
    return thread;
  }
  cpu_set_t cores;
  if (::sched_getaffinity(0, sizeof cores, &cores) == 0) {
    CPU_CLR(::sched_getcpu(), &cores);
    ::pthread_setaffinity_np(thread.native_handle(), sizeof cores,
                             &cores);  // fails if none is left
  }
  return thread;
}

}  // namespace canon::os
