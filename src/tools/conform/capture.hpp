// Running a program to see what it prints.
#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "tools/common/process.hpp"

namespace canon::os {

struct CaptureLimits {
  std::chrono::milliseconds time;
  std::size_t output;  // in bytes, for each of the two streams
};

struct Capture {
  enum class Outcome { ended, timed_out, too_much_output };

  Outcome outcome = Outcome::ended;
  Ending ending;  // only if it ended by itself
  std::string output;
  std::string error;
};

// Runs a program, with no shell and in its own process group, and offers it `input`, which it need
// not read. On return neither it nor any descendant is left. Throws if it cannot be started. Many
// threads may call this at once.
Capture capture(const std::vector<std::string>& arguments, std::string_view input,
                CaptureLimits limits);

}  // namespace canon::os
