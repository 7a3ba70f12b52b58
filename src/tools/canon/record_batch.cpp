#include "tools/canon/record_batch.hpp"

#include <canon/convert.hpp>

#include <format>

namespace canon::cli {
namespace {

std::string record_label(const RecordBatch& batch, std::size_t index) {
  if (batch.framing == Framing::lines) return {};
  return std::format("{} {}: ", batch.framing == Framing::sequence ? "value" : "record",
                     batch.records_before + index + 1);
}

// A line's columns do not count its byte-order mark.
Position start_of_record(const RecordBatch& batch, std::size_t index) {
  Position position = batch.excerpt().position_of(batch.records[index].data());
  if (batch.framing == Framing::lines) position.column = 1;
  if (batch.source->content() == Content::bytes) position.line = 0;
  return position;
}

// The library guesses from the first byte that text and bytes were mixed up. What came before the
// record disproves that.
Explanation explain_line(Error error, std::string_view line, bool is_first) {
  Explanation explanation = explain(error, line);
  if (!is_first && explanation.hint == Hint::bytes_not_text) {
    explanation.cause = "the line starts with a control character";
    explanation.hint = Hint::none;
  } else if (error.status == Status::text_unexpected_end) {
    explanation.cause += "; in JSON Lines each value is on one line";
    if (is_first) explanation.cause += ", and --each takes records from one document";
  }
  return explanation;
}

Explanation explain_value(Error error, std::string_view value, bool is_first) {
  Explanation explanation = explain(error, value);
  if (!is_first && explanation.hint == Hint::text_not_bytes) {
    explanation.cause = "no value starts with this byte";
    explanation.hint = Hint::none;
  }
  return explanation;
}

// As an item of an array, so that a missing or an extra comma is called that.
Explanation explain_item(Error error, std::string_view item) {
  constexpr std::string_view kBefore = "[0,";
  constexpr std::string_view kItsPath = "$[1]";
  const std::string array = std::format("{}{},0]", kBefore, item);
  error.offset += kBefore.size();
  if (error.status == Status::text_unexpected_end) error = from_text(array).error();
  Explanation explanation = explain(error, array);
  explanation.error.offset -= std::min(explanation.error.offset, kBefore.size());
  if (explanation.path.starts_with(kItsPath)) explanation.path.replace(0, kItsPath.size(), "$");
  return explanation;
}

}  // namespace

BadInput RecordBatch::refusal(const BadRecord& bad) const {
  const std::string label = record_label(*this, bad.index);
  Position position = start_of_record(*this, bad.index);
  if (!bad.problem.empty()) return {source->name(), position, label + bad.problem};

  const std::string_view record = records[bad.index];
  const bool is_first = bad.index == 0 && own.offset_of(own.text().data()) == 0;
  const Explanation explanation =
      source->content() == Content::bytes ? explain_value(bad.error, record, is_first)
      : framing == Framing::lines         ? explain_line(bad.error, record, is_first)
                                          : explain_item(bad.error, record);
  position.advance(record.substr(0, explanation.error.offset));
  return source->refusal_at(position, explanation, label);
}

Failure RecordBatch::too_large(std::size_t index) const {
  const char* const what = framing == Framing::lines      ? "the line"
                           : framing == Framing::sequence ? "the value"
                                                          : "the record";
  return source->too_large(start_of_record(*this, index), record_label(*this, index) + what);
}

}  // namespace canon::cli
