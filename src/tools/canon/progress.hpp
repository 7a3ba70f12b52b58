// A line on standard error that shows how far a long stream has come.
#pragma once

#include <chrono>

#include "tools/canon/source.hpp"
#include "tools/common/output.hpp"

namespace canon::cli {

// It appears after a second, and only on a terminal that shows neither the input nor the output.
// In the end it is erased.
class Progress {
 public:
  Progress(Source& source, const Output& output);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void show(std::uint64_t bytes, std::uint64_t records);

 private:
  using Clock = std::chrono::steady_clock;

  bool wanted_;
  std::uint64_t total_bytes_;  // 0 if unknown
  Clock::time_point next_time_ = Clock::now() + std::chrono::seconds(1);
  int width_ = 0;  // of what is on the screen
};

}  // namespace canon::cli
