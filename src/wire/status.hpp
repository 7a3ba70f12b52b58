// Statuses as the inside of the library passes them around.
#pragma once

#include <canon/detail/word.hpp>
#include <canon/result.hpp>
#include <canon/types.hpp>
#include <new>
#include <type_traits>

namespace canon::inline CANON_ABI::detail {

// The status's row of the table, as a phrase.
const char* meaning(Status status) noexcept;

// Where reading stopped: after what was read or, if the status is not ok, at the fault.
struct Stop {
  Status status;
  const std::uint8_t* at;

  [[nodiscard]] bool failed() const { return status != Status::ok; }
  [[nodiscard]] Error error(Bytes input) const {
    return {status, static_cast<std::size_t>(at - input.data())};
  }
};

// Runs a job that returns a Result, and makes running out of memory one of its errors.
template <class Job>
CANON_INLINE std::invoke_result_t<Job> guarded(const Job& job) noexcept {
  try {
    return job();
  } catch (const std::bad_alloc&) {
    return Error{Status::out_of_memory};
  }
}

}  // namespace canon::inline CANON_ABI::detail
