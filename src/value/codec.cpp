// The part of <canon/codec.hpp> that is not a template.
#include <canon/codec.hpp>

#include "text/path.hpp"
#include "value/thread_spare.hpp"
#include "value/writer_state.hpp"
#include "wire/item.hpp"

namespace canon::inline CANON_ABI::detail {

// The thread's writer is taken away for the job, whose own code may encode something else.
SpareWriter::SpareWriter() noexcept
    : writer([] {
        Writer* const spare = thread_spare<Writer>();
        return spare != nullptr ? std::move(*spare) : Writer();
      }()) {
  writer.reset();
}

SpareWriter::~SpareWriter() {
  const WriterState* const state = WriterState::of(writer);
  if (state == nullptr || state->written.capacity() > kLargestSmallDocument) return;
  if (Writer* const spare = thread_spare<Writer>()) *spare = std::move(writer);
}

Piece read_value_piece(const std::uint8_t* p, Kind kind) noexcept {
  const Item item = read_item(p);
  if (item.kind != kind) return {0, nullptr};
  return {kind == Kind::integer ? static_cast<std::uint64_t>(unzigzag(item.number)) : item.number,
          item.next};
}

Piece read_key_piece(const std::uint8_t* p) noexcept {
  const Item key = read_key(p);
  return {key.number, key.next};
}

Explanation explain(const Cursor& stopped, Bytes input) {
  Explanation explanation = canon::explain(stopped.error, input);
  if (stopped.error.status == Status::not_found) {
    explanation.cause = "the map lacks this field";
    append_key_step(explanation.path, as_bytes(stopped.missing_key));
  }
  return explanation;
}

}  // namespace canon::inline CANON_ABI::detail
