// Saying where in a stream a bad record is, and what is wrong with it.
#pragma once

#include "tools/canon/batch_reader.hpp"

namespace canon::cli {

struct Tally {
  std::uint64_t bytes = 0;
  std::uint64_t lines = 0;
  std::uint64_t records = 0;
};

struct RecordPlace {
  const Source& input;
  Framing framing;
  Tally before_batch;
  const Batch& batch;
  std::size_t index;  // among the batch's records; one past them for the record after the batch
};

// `error` is the library's, with its offset in the record. Status::ok means too large.
Failure record_failure(const RecordPlace& place, Error error);

}  // namespace canon::cli
