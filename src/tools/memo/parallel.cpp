#include "tools/memo/parallel.hpp"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "tools/common/system.hpp"

namespace canon::memo {
namespace {

// Left to itself, Linux often queues a new thread behind its maker, and takes longer to move it
// than our work lasts.
void move_off_this_core(std::jthread& thread) {
  cpu_set_t cores;
  if (::sched_getaffinity(0, sizeof cores, &cores) != 0) return;
  CPU_CLR(::sched_getcpu(), &cores);
  ::pthread_setaffinity_np(thread.native_handle(), sizeof cores, &cores);
}

}  // namespace

void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
  in_batches(count, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) work(i);
  });
}

void in_batches(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work) {
  constexpr std::size_t kWorthAThread = 4;
  const std::size_t threads =
      std::min<std::size_t>((count + kWorthAThread - 1) / kWorthAThread, os::usable_cores());
  if (threads == 0) return;
  // Neighbours tend to share a folder, and threads in one folder contend for its lock.
  const std::size_t batch = std::clamp<std::size_t>(count / threads / 8, 1, 128);
  std::atomic<std::size_t> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto take_turns = [&] {
    try {
      for (std::size_t start = 0; !failed && (start = next.fetch_add(batch)) < count;) {
        work(start, std::min(start + batch, count));
      }
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };

  std::mutex moving;  // a thread must not end before it is moved: the call would move us instead
  std::vector<std::jthread> helpers;
  try {
    const std::lock_guard held(moving);
    while (helpers.size() + 1 < threads) {
      move_off_this_core(helpers.emplace_back([&] {
        take_turns();
        const std::lock_guard moved(moving);
      }));
    }
  } catch (const std::system_error&) {
    // Fewer threads do the same work.
  }
  take_turns();
  helpers.clear();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace canon::memo
