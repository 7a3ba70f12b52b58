// Cutting a stream of records into batches that threads can work on apart.
#pragma once

#include <atomic>
#include <chrono>
#include <string_view>
#include <vector>

#include "tools/canon/document.hpp"

namespace canon::cli {

enum class Framing : std::uint8_t {
  lines,     // JSON Lines
  sequence,  // Canon values back to back
};

// Whole records. Where the input is cut short or is no sequence, the last is whatever was left.
struct Batch {
  os::Block data;
  std::vector<std::string_view> records;  // in `data`
  std::uint64_t line_feeds = 0;
  bool next_is_too_large = false;
};

class BatchReader {
 public:
  // Once another thread sets `stop`, a read that is waiting for input gives up.
  BatchReader(Source& input, Framing framing, const std::atomic<bool>& stop)
      : input_(input), framing_(framing), stop_(stop) {}

  // Waits for one whole record and no longer, so that a slow pipe is answered at once. Returns
  // false when there are no more.
  bool read(Batch& batch);

  // Completes a batch after read(). This part any number of threads may do at once.
  void find_records(Batch& batch) const;

 private:
  using Clock = std::chrono::steady_clock;

  void read_more(os::Block& data);
  void read_until(os::Block& data, Clock::time_point deadline);
  std::size_t whole_records(Batch& batch, std::size_t first_new);

  Source& input_;
  Framing framing_;
  const std::atomic<bool>& stop_;
  os::Block unfinished_;  // the start of the record after the last batch
  bool ended_ = false;
};

}  // namespace canon::cli
