// The part of <canon/codec.hpp> that is not a template.
#include <canon/codec.hpp>
#include <canon/convert.hpp>
#include <charconv>

#include "text/path.hpp"
#include "value/thread_spare.hpp"
#include "value/view_access.hpp"
#include "value/writer_memory.hpp"
#include "wire/item.hpp"

namespace canon::inline CANON_ABI::detail {

namespace {

// An offset into bytes that the caller never sees would only mislead.
template <class T>
Result<T> without_offset(Result<T> result) {
  const Status status = result.error().status;
  if (status == Status::ok || status == Status::bad_path) return result;
  return Error{status};
}

}  // namespace

Result<Buffer> to_buffer(const Lookup& document, const Options& options) noexcept {
  return document ? without_offset(from_bytes(document->bytes(), options)) : document.error();
}

Result<Digest> to_digest(const Lookup& document, const Options& options) noexcept {
  return document ? without_offset(hash(document->bytes(), options)) : document.error();
}

Result<std::string> to_string(const Lookup& document, const Options& options) noexcept {
  return document ? without_offset(to_text(document->bytes(), options)) : document.error();
}

Explanation explain(Writer& writer, const Options& options) {
  const Lookup document = writer.finish();
  if (!document) return writer.explain();
  const Error error = from_bytes(document->bytes(), options).error();
  if (error.status == Status::ok) return writer.explain();
  Explanation explanation = error.status == Status::bad_path
                                ? Explanation{error, meaning(error.status), {}}
                                : canon::explain(error, document->bytes());
  if (error.status != Status::bad_path) explanation.error.offset = 0;
  explanation.has_offset = false;
  return explanation;
}

// The thread's writer is taken away for the job, whose own code may encode something else.
SpareWriter::SpareWriter() noexcept
    : writer([] {
        Writer* const spare = thread_spare<Writer>();
        return spare != nullptr ? std::move(*spare) : Writer();
      }()) {
  writer.reset();
}

SpareWriter::~SpareWriter() {
  if (!writer.memory_ || writer.memory_->written.capacity() > kLargestSmallDocument) return;
  if (Writer* const spare = thread_spare<Writer>()) *spare = std::move(writer);
}

View Cursor::take_whole() noexcept {
  const Place start = std::exchange(p_, skip_value(p_, end_of(whole_)));
  return ViewAccess::part(whole_, start, p_);
}

bool is_spelling_of(double wide, float narrow) noexcept {
  std::array<char, 32> digits{};
  char* const start = digits.data();
  const char* const end =
      std::to_chars(start, start + digits.size(), narrow, std::chars_format::scientific).ptr;
  double spelled = 0;
  std::from_chars(start, end, spelled);
  return std::bit_cast<std::uint64_t>(spelled) == std::bit_cast<std::uint64_t>(wide);
}

bool is_valid_utf8(Bytes text) noexcept {
  return CANON_DISPATCH(is_utf8)(text, text.data() + text.size());
}

Explanation explain(const Cursor& stopped, Bytes input) {
  Explanation explanation = canon::explain(stopped.error, input);
  if (stopped.missing_key) {
    explanation.cause = "the map lacks this field";
    append_key_step(explanation.path, as_bytes(*stopped.missing_key));
  }
  return explanation;
}

}  // namespace canon::inline CANON_ABI::detail
