#include <canon/writer.hpp>

#include "value/sha256.hpp"
#include "value/tree.hpp"
#include "value/view_access.hpp"
#include "value/writer_state.hpp"
#include "wire/walk.hpp"

namespace canon::inline CANON_ABI {

using namespace detail;

namespace {

// Writes a value with `put(out)`, which needs room for `size` bytes of content.
template <class Put>
[[gnu::noinline]] Writer& write(Writer& writer, std::size_t size, Put put) {
  WriterState* const state = WriterState::for_value(writer, size);
  if (state != nullptr) state->end_value(put(state->emitter.out));
  return writer;
}

// The same with no content, and a shortcut that needs no stack frame.
template <class Put>
CANON_INLINE Writer& write(Writer& writer, Put put) {
  WriterState* const state = WriterState::with_room(writer);
  if (state == nullptr || state->due >= Due::key) [[unlikely]]
    return write(writer, 0, put);
  state->end_value(put(state->emitter.out));
  return writer;
}

template <Kind Of>
CANON_INLINE Writer& begin(Writer& writer) {
  WriterState* const state = WriterState::for_value(writer, 0);
  if (state == nullptr) return writer;
  if (!state->emitter.open<Of>()) return writer.fail(Status::too_deep);
  state->due = Of == Kind::map ? Due::key : Due::item;
  return writer;
}

bool nests_within(View value, std::size_t levels) {
  // A container takes two bytes at least.
  if (levels == kMaxDepth || value.bytes().size() / 2 <= levels) return true;
  struct Gauge : Visitor {
    std::size_t levels;
    bool open(At /*at*/, Kind /*kind*/, std::size_t /*count*/) { return levels-- > 0; }
    bool close(At /*after*/, Kind /*kind*/) { return ++levels > 0; }
  } gauge{{}, levels};
  return !portable::walk<Input::checked>(value.bytes(), gauge).failed();
}

ShownPath path_of(const WriterState& state) {
  ShownPath path;
  std::size_t inner = state.emitter.depth();
  state.emitter.for_each_open([&](const Emitter::Open& open) {
    const bool in_entry = --inner > 0 || state.due == Due::entry_value;
    if (open.kind == Kind::array) {
      path.add_index(open.count);
    } else if (in_entry) {
      path.add_key(open.members.back().key());
    }
  });
  path.add_reversed(state.inner_fault);
  return path;
}

}  // namespace

WriterState* WriterState::grow(Writer& writer, std::size_t size) noexcept {
  attempt(writer, [&] {
    writer.state_->emitter.make_room(size);
    return Status::ok;
  });
  return of(writer);
}

bool detail::take_steps(Writer& writer, std::span<const Step> steps, std::size_t& written,
                        bool last) noexcept {
  WriterState* const state = WriterState::of(writer);
  if (state == nullptr || state->due >= Due::key) return false;
  Emitter& emitter = state->emitter;
  if (emitter.depth() + kMostStepLevels > kMaxDepth) return false;
  std::uint8_t* end = nullptr;
  WriterState::attempt(writer, [&] {
    end = CANON_DISPATCH(put_steps)(emitter, emitter.out + written, steps);
    return Status::ok;
  });
  if (end == nullptr) return false;
  written = between(emitter.out, end);
  if (last) state->end_value(end);
  return true;
}

Writer::Writer() noexcept { reset(); }

Writer::Writer(Writer&& other) noexcept
    : state_(std::move(other.state_)), status_(std::exchange(other.status_, Status::misuse)) {}

Writer& Writer::operator=(Writer&& other) noexcept {
  state_ = std::move(other.state_);
  status_ = std::exchange(other.status_, Status::misuse);
  return *this;
}

Writer::~Writer() = default;

void Writer::reset() noexcept {
  WriterState::attempt(*this, [this] {
    if (!state_) state_ = std::make_unique<WriterState>();
    state_->emitter = Emitter(state_->pending, state_->written, 0);
    state_->due = Due::root;
    state_->finished.reset();
    if (status_ != Status::ok) state_->inner_fault = {};
    return Status::ok;
  });
}

Writer& Writer::fail(Status status) noexcept {
  if (status_ == Status::ok) status_ = status;
  return *this;
}

Writer& Writer::null() noexcept {
  return write(*this, [](std::uint8_t* out) { return put_tag(out, kTag<Kind::null>); });
}

Writer& Writer::boolean(bool value) noexcept {
  return write(*this, [value](std::uint8_t* out) { return put_tag(out, tag_of(value)); });
}

Writer& Writer::int64(std::int64_t value) noexcept {
  return write(*this, [value](std::uint8_t* out) { return portable::put_int(out, value); });
}

Writer& Writer::floating(double value) noexcept {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  if (float_status(bits) != Status::ok) return fail(float_status(bits));
  return write(*this, [bits](std::uint8_t* out) { return put_float(out, bits); });
}

Writer& Writer::bytes(Bytes value) noexcept {
  return write(*this, value.size(), [value](std::uint8_t* out) { return put_bytes(out, value); });
}

Writer& Writer::string(std::string_view value) noexcept {
  return CANON_DISPATCH(write_string)(*this, as_bytes(value));
}

Writer& Writer::key(std::string_view name) noexcept {
  return CANON_DISPATCH(write_key)(*this, as_bytes(name));
}

Writer& Writer::value(View ready) noexcept {
  if (status_ == Status::ok && !nests_within(ready, kMaxDepth - state_->emitter.depth())) {
    return fail(Status::too_deep);
  }
  return write(*this, ready.bytes().size(),
               [ready](std::uint8_t* out) { return put_raw(out, ready.bytes()); });
}

Writer& Writer::value(const Value& tree) noexcept {
  WriterState* const state = WriterState::for_value(*this, 0);
  if (state == nullptr) return *this;
  return WriterState::attempt(*this, [&] {
    const Status status = CANON_DISPATCH(emit_tree)(tree, state->emitter, state->inner_fault);
    if (status == Status::ok) state->end_value(state->emitter.out);
    return status;
  });
}

Writer& Writer::begin_array() noexcept { return begin<Kind::array>(*this); }

Writer& Writer::begin_map() noexcept { return begin<Kind::map>(*this); }

Writer& Writer::end_array() noexcept {
  WriterState* const state = WriterState::for_end(*this, Due::item);
  if (state == nullptr) return *this;
  return WriterState::attempt(*this, [state] {
    state->emitter.close_array();
    state->end_container();
    return Status::ok;
  });
}

Writer& Writer::end_map() noexcept {
  WriterState* const state = WriterState::for_end(*this, Due::key);
  if (state == nullptr) return *this;
  return WriterState::attempt(*this, [state] {
    if (!state->emitter.close_map()) [[unlikely]] {
      state->inner_fault.add_key(state->emitter.repeat_in_innermost()->key());
      return Status::duplicate_key;
    }
    state->end_container();
    return Status::ok;
  });
}

Lookup Writer::finish() & noexcept {
  if (status_ == Status::ok && state_->due != Due::nothing) fail(Status::misuse);
  if (status_ == Status::ok && !state_->finished) {
    WriterState::attempt(*this, [this] {
      state_->emitter.finish();
      state_->finished = state_->pending.assemble(state_->assembled);
      return Status::ok;
    });
  }
  if (status_ != Status::ok) return Error{status_};
  return ViewAccess::document(*state_->finished);
}

Result<Digest> Writer::hash() noexcept {
  if (status_ == Status::ok && state_->due != Due::nothing) fail(Status::misuse);
  if (status_ != Status::ok) return Error{status_};
  if (!state_->finished) state_->emitter.finish();
  return hash_pending(state_->pending);
}

Explanation Writer::explain() const {
  const bool has_place = state_ && status_ != Status::ok && status_ != Status::out_of_memory;
  return {{status_}, meaning(status_), has_place ? path_of(*state_).text() : "", 0, 0, false};
}

}  // namespace canon::inline CANON_ABI
