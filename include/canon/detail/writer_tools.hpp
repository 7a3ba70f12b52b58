// What the codecs need of a Writer beyond its public calls.
#pragma once

#include <canon/writer.hpp>

namespace canon::inline CANON_ABI::detail {

// A reset writer for one job, on memory that the thread keeps from job to job.
struct CANON_API SpareWriter {
  SpareWriter() noexcept;
  ~SpareWriter();

  Writer writer;
};

// Fails the writer unless exactly one value is written between its making and require().
class OneValue {
 public:
  enum class Null : std::uint8_t { allowed, ambiguous };

  explicit OneValue(Writer& writer) noexcept
      : writer_(writer),
        before_(writer.status() == Status::ok ? writer.core_.place() : WriterPlace()) {}
  CANON_API void require(Null null) const noexcept;

 private:
  Writer& writer_;
  WriterPlace before_;
};

}  // namespace canon::inline CANON_ABI::detail
