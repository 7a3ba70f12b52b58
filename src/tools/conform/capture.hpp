// Running a program to see what it prints.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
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
  enum class Outcome : std::uint8_t { ended, wrote_line, timed_out, too_much_output };

  Outcome outcome = Outcome::ended;
  Ending ending;  // only if it ended by itself
  std::string output;
  std::string error;
};

// A program with pipes for its standard streams, run with no shell and in its own process group.
// Once this is destroyed, neither it nor any descendant is left.
class PipedChild {
 public:
  enum class Until : std::uint8_t { line, end };

  // Throws if it cannot be started.
  explicit PipedChild(const std::vector<std::string>& arguments);

  // Offers it `input`, which it need not read, and gathers what it prints until that holds a line
  // feed or, with its input closed, until it ends. Only Outcome::wrote_line allows another call.
  Capture exchange(std::string_view input, Until until, CaptureLimits limits);

 private:
  // The read end stays open here, so feeding a program that has gone raises no SIGPIPE.
  Pipe in_ = Pipe::open("the program's input");
  Pipe out_ = Pipe::open("the program's output");
  Pipe error_ = Pipe::open("the program's error output");
  Child child_;
};

// One whole run. Many threads may call this at once.
inline Capture capture(const std::vector<std::string>& arguments, std::string_view input,
                       CaptureLimits limits) {
  return PipedChild(arguments).exchange(input, PipedChild::Until::end, limits);
}

}  // namespace canon::os
