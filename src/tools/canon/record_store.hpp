// Records that will be needed again, kept out of memory.
#pragma once

#include "tools/canon/record_batch.hpp"

namespace canon::cli {

struct Extent {
  std::uint64_t offset;
  std::uint64_t size;
};

// The first few megabytes stay in memory. The rest go to a file in $TMPDIR that has no name.
class Spool {
 public:
  Extent add(std::string_view record);
  // Any number of threads may read, while none adds.
  void read(Extent extent, std::span<char> room) const;

 private:
  os::Descriptor file_;
  std::uint64_t written_ = 0;
  os::Block latest_;
};

// The records of one source. They are read from it again where it can be, and are spooled
// otherwise.
class RecordStore {
 public:
  explicit RecordStore(Source& source) : source_(source), in_source_(source.is_seekable()) {}

  Extent add(const RecordBatch& batch, std::size_t index);
  // Appends the record. The source may have changed, which the caller must check.
  void read(Extent extent, os::Block& into) const;

 private:
  const Source& source_;
  bool in_source_;
  Spool spool_;
};

}  // namespace canon::cli
