// Spreading work over the cores.
#pragma once

#include <cstddef>
#include <functional>

namespace canon::memo {

// Calls work(0) to work(count - 1), in any order and on any thread. The first exception stops the
// rest and is thrown again here. No thread outlives the call.
void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work);

// The same, calling work(begin, end) for runs of neighbours.
void in_batches(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work);

}  // namespace canon::memo
