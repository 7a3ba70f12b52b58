// Doing a job on every record of an input, on many threads, with the results in order.
#pragma once

#include "tools/canon/batch_reader.hpp"
#include "tools/canon/job.hpp"
#include "tools/common/output.hpp"

namespace canon::cli {

struct Stream {
  Framing framing;
  const Job& job;
  std::size_t threads;
  // If set, it writes the output. It gets some records and their results, back to back, in the
  // order of the input and on one thread at a time.
  std::function<void(std::span<const std::string_view> records, std::string_view results)>
      deliver{};
};

// Stops at the first bad record, after delivering all before it, and throws its place and cause.
void run(const Stream& stream, Source& input, Output& output);

}  // namespace canon::cli
