// Threads for work that takes milliseconds.
#pragma once

#include <functional>
#include <thread>

namespace canon::os {

// Starts a thread away from the caller's core. Left to itself, Linux often queues a new thread
// behind its maker, and takes longer to move it than such work lasts. If no thread can be had, the
// result is not joinable and `work` is not called.
std::jthread start_helper(const std::function<void()>& work);

}  // namespace canon::os
