// Each call has a shortcut for short ASCII, which calls nothing and so needs no stack frame.
#include "value/writer_state.hpp"

CANON_KERNEL_BEGIN
namespace {

[[gnu::noinline]] Writer& write_any_string(Writer& writer, Bytes text) noexcept {
  WriterState* const state = WriterState::for_value(writer, text.size());
  if (state == nullptr) return writer;
  std::uint8_t* const end = put_text(put_tag(state->emitter.out, kTag<Kind::string>), text);
  if (end == nullptr) return writer.fail(Status::invalid_utf8);
  state->end_value(end);
  return writer;
}

[[gnu::noinline]] Writer& write_any_key(Writer& writer, Bytes text) noexcept {
  WriterState* const state = WriterState::for_key(writer, text.size());
  if (state == nullptr) return writer;
  std::uint8_t* const at = state->emitter.out;
  std::uint8_t* const end = put_text(at, text);
  if (end == nullptr) return writer.fail(Status::invalid_utf8);
  return WriterState::attempt(writer, [&] {
    state->emitter.add_key(at);
    state->end_key(end);
    return Status::ok;
  });
}

}  // namespace

Writer& write_string(Writer& writer, Bytes text) noexcept {
  WriterState* const state = WriterState::with_room(writer);
  Wide content;
  if (state == nullptr || state->due >= Due::key || !load_short_ascii(text, content)) [[unlikely]] {
    return write_any_string(writer, text);
  }
  state->end_value(
      put_short_text(put_tag(state->emitter.out, kTag<Kind::string>), content, text.size()));
  return writer;
}

Writer& write_key(Writer& writer, Bytes text) noexcept {
  WriterState* const state = WriterState::with_room(writer);
  Block content;
  if (state == nullptr || state->due != Due::key || !state->emitter.has_room_for_key() ||
      !load_short_ascii(text, content)) [[unlikely]] {
    return write_any_key(writer, text);
  }
  const auto padded = std::bit_cast<std::array<std::uint64_t, Block::kSize / 8>>(content);
  std::uint8_t* const at = state->emitter.out;
  state->emitter.add_key_in_room(at, {load_big(&padded[0]), load_big(&padded[1])});
  state->end_key(put_short_text(at, content, text.size()));
  return writer;
}

CANON_KERNEL_END
