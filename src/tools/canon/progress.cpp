#include "tools/canon/progress.hpp"

#include <algorithm>
#include <cstdio>

namespace canon::cli {

Progress::Progress(Source& source, const Output& output)
    : wanted_(os::Descriptor::standard_error().is_terminal() && !output.is_terminal() &&
              !source.input().file().is_terminal()),
      total_bytes_(source.is_seekable() ? source.input().file().size_left().value_or(0) : 0) {}

Progress::~Progress() {
  if (width_ != 0) std::fprintf(stderr, "%*s\r", width_, "");
}

void Progress::show(std::uint64_t bytes, std::uint64_t records) {
  if (!wanted_ || Clock::now() < next_time_) return;
  next_time_ = Clock::now() + std::chrono::milliseconds(200);
  std::string line = "bxm-canon: " + std::to_string(records) + " records, " +
                     std::to_string(bytes / 1'000'000) + " MB";
  if (bytes != 0 && bytes <= total_bytes_)
    line += " (" + std::to_string(100 * bytes / total_bytes_) + "%)";
  width_ = std::max(width_, static_cast<int>(line.size()));
  // The cursor is left at the start, so that whatever comes next overwrites the line.
  std::fprintf(stderr, "%-*s\r", width_, line.c_str());
}

}  // namespace canon::cli
