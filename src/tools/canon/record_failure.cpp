#include "tools/canon/record_failure.hpp"

#include <algorithm>

namespace canon::cli {
namespace {

std::size_t characters(std::string_view text) {
  return std::ranges::count_if(as_bytes(text), [](std::uint8_t b) { return (b & 0xc0) != 0x80; });
}

}  // namespace

Failure record_failure(const RecordPlace& place, Error error) {
  const std::string_view data = place.batch.data.view();
  const auto& records = place.batch.records;
  const std::string_view record = place.index < records.size() ? records[place.index] : data;
  const std::string_view before = data.substr(0, record.data() - data.data());
  const std::uint64_t line = place.before_batch.lines + std::ranges::count(before, '\n') + 1;
  const bool in_lines = place.framing == Framing::lines;
  const std::uint64_t number = place.before_batch.records + place.index + 1;
  std::string name = place.input.name();
  if (!in_lines) name += ": value " + std::to_string(number);

  if (error.status == Status::ok) {
    if (in_lines) name += ':' + std::to_string(line) + ":1";
    return too_large(printable(name), in_lines ? "line" : "value", place.input.max_size());
  }
  Explanation explanation = explain(error, record);
  // The library guesses from the first byte that text and bytes were mixed up. Good records before
  // this one disprove that.
  if (number > 1 && explanation.cause.starts_with("the input looks like")) {
    explanation.cause =
        in_lines ? "the line starts with a control character" : "no value starts with this byte";
  }
  if (in_lines) {
    // The library took the record for a whole text, in which a lone CR would start a line.
    explanation.line = line;
    explanation.column = characters(record.substr(0, error.offset)) + 1;
    if (error.status == Status::text_unexpected_end) {
      explanation.cause += "; in JSON Lines each value is on one line";
    }
  }
  explanation.error.offset += place.before_batch.bytes + before.size();
  return refusal(name, explanation);
}

}  // namespace canon::cli
