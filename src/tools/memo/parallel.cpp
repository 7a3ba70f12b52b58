#include "tools/memo/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <vector>

#include "tools/common/system.hpp"
#include "tools/memo/thread.hpp"

namespace canon::memo {

void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
  in_batches(count, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) work(i);
  });
}

void in_batches(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work) {
  const std::size_t threads = std::min<std::size_t>(count, os::usable_cores());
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

  std::vector<std::jthread> helpers;
  while (helpers.size() + 1 < threads) helpers.push_back(os::start_helper(take_turns));
  take_turns();
  helpers.clear();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace canon::memo
