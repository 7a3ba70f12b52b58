// Cutting an input into batches of whole records.
#pragma once

#include <atomic>

#include "tools/canon/record_batch.hpp"

namespace canon::cli {

class RecordReader {
 public:
  RecordReader(const RecordReader&) = delete;
  RecordReader& operator=(const RecordReader&) = delete;
  virtual ~RecordReader() = default;

  // Waits for one whole record and no longer, so that a slow pipe is answered at once. Returns
  // false when there are no more. A record that is too large, or no value, may be a fragment.
  bool read(RecordBatch& batch);

  // Completes a batch after read(). This part any number of threads may do at once.
  virtual void find_records(RecordBatch& /*batch*/) const {}

  // From any thread: makes a read that is waiting for input throw.
  void cancel() { cancelled_ = true; }

 protected:
  RecordReader(Source& source, Framing framing) : source_(source), framing_(framing) {}

  // Fills a batch that has no records.
  virtual bool fill(RecordBatch& batch) = 0;

  [[nodiscard]] Source& source() const { return source_; }
  [[nodiscard]] const Position& position() const { return position_; }

  // What has been read, from position() on.
  [[nodiscard]] std::string_view unused() const { return unused_.view().substr(used_); }
  void use(std::size_t size);
  bool read_more();
  bool read_more(os::Block& data);

  // Moves what is unused to the batch, so that more can be read straight into it.
  os::Block& begin_batch(RecordBatch& batch);
  // The batch keeps `size` bytes of its data, and the rest is unused again.
  void end_batch(os::Block& data, std::size_t size);

 private:
  Source& source_;
  Framing framing_;
  std::atomic<bool> cancelled_ = false;
  os::Block unused_;
  std::size_t used_ = 0;
  Position position_;
  std::uint64_t records_ = 0;
};

// Lines of text, or values of bytes back to back.
std::unique_ptr<RecordReader> read_in_turn(Source& source);

// What a well-formed path matches in one document.
std::unique_ptr<RecordReader> read_matches(Source& source, std::string_view path);

}  // namespace canon::cli
