// Records in batches that threads can work on apart, and what to say of a bad one.
#pragma once

#include "tools/canon/source.hpp"

namespace canon::cli {

enum class Framing : std::uint8_t {
  lines,     // JSON Lines
  sequence,  // Canon values back to back
  items,     // parts of one document
};

using Records = std::span<const std::string_view>;

struct BadRecord {
  std::size_t index;  // in its batch
  Error error;        // with its offset in the record
  // What is wrong with a record that the library accepts.
  std::string problem{};
};

struct RecordBatch {
  const Source* source = nullptr;
  Framing framing = Framing::lines;
  Excerpt own;
  const Excerpt* held = nullptr;  // a whole document that has the records, in place of `own`
  std::vector<std::string_view> records;
  std::uint64_t records_before = 0;  // not counted for lines

  [[nodiscard]] const Excerpt& excerpt() const { return held != nullptr ? *held : own; }

  [[nodiscard]] BadInput refusal(const BadRecord& bad) const;
  [[nodiscard]] Failure too_large(std::size_t index) const;
};

}  // namespace canon::cli
