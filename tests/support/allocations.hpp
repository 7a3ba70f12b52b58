// Counting allocations, and making them fail.
#pragma once

#include <cstddef>
#include <cstdint>

namespace canon::test {

// While one lives, it sees this thread's calls of operator new, malloc, calloc and realloc, from
// the library and from the test alike. So keep assertions, which allocate, outside its scope.
class AllocationWatch {
 public:
  static constexpr std::size_t kNever = SIZE_MAX;

  // Counting from 0, allocation `first_failure` fails, and so do the `failures - 1` after it.
  explicit AllocationWatch(std::size_t first_failure = kNever, std::size_t failures = 1) noexcept;
  AllocationWatch(const AllocationWatch&) = delete;
  AllocationWatch& operator=(const AllocationWatch&) = delete;
  ~AllocationWatch();

  // What was asked for, whether or not it was granted or has been freed since.
  [[nodiscard]] std::size_t count() const noexcept { return count_; }
  [[nodiscard]] std::size_t bytes() const noexcept { return bytes_; }
  [[nodiscard]] bool failed() const noexcept { return count_ > first_failure_; }

  // For the hooks: records a request with the innermost watch, and says whether to grant it.
  static bool grants(std::size_t size) noexcept;

 private:
  AllocationWatch* outer_;
  std::size_t first_failure_;
  std::size_t failures_;
  std::size_t count_ = 0;
  std::size_t bytes_ = 0;
};

template <class Job>
std::size_t allocations_of(Job job) {
  const AllocationWatch watch;
  static_cast<void>(job());
  return watch.count();
}

template <class Job>
std::size_t bytes_allocated_by(Job job) {
  const AllocationWatch watch;
  static_cast<void>(job());
  return watch.bytes();
}

}  // namespace canon::test
