// What every check here is made of.
#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include "wire/kernel.hpp"

namespace canon::fuzz {

struct Disagreement : std::logic_error {
  using logic_error::logic_error;
};

inline void require(bool holds, const char* claim) {
  if (!holds) throw Disagreement(std::string("it is false that ") + claim);
}

inline const char* kernel_name() { return CANON_DISPATCH(kernel_name)(); }

// Calls `job()` with each kernel active in turn, from the narrowest up to the one that was
// active. No other thread may be using the library.
template <class Job>
void with_each_kernel(Job job) {
  struct Restorer {
    detail::Kernel widest = detail::active_kernel;
    ~Restorer() { detail::active_kernel = widest; }
  } const restorer;
  for (auto kernel = std::to_underlying(detail::kNarrowestKernel);
       kernel <= std::to_underlying(restorer.widest); ++kernel) {
    detail::active_kernel = static_cast<detail::Kernel>(kernel);
    job();
  }
}

}  // namespace canon::fuzz
