#include <canon/detail/counted_writer.hpp>
#include <canon/detail/writer_tools.hpp>

#include "value/sha256.hpp"
#include "value/tree.hpp"
#include "value/view_access.hpp"
#include "value/writer_memory.hpp"
#include "wire/walk.hpp"

namespace canon::inline CANON_ABI {

using namespace detail;

namespace {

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

ShownPath path_of_failure(const Emitter& emitter, const WriterMemory& memory) {
  ShownPath path;
  std::size_t inner = emitter.depth();
  emitter.for_each_open([&](const Emitter::Open& open) {
    const bool in_entry = --inner > 0 || memory.failed_in == WriterState::entry_value;
    if (open.kind == Kind::array) {
      path.add_index(open.count);
    } else if (in_entry) {
      path.add_key(open.members.back().key());
    }
  });
  path.add_reversed(memory.inner_fault);
  return path;
}

}  // namespace

std::uint8_t* detail::put_any_text(std::uint8_t* out, Bytes text) noexcept {
  return CANON_DISPATCH(put_checked_text)(out, text);
}

// Runs `job(emitter)`, which may allocate, and fails with the status that it returns.
template <class Job>
CANON_INLINE bool Writer::with_emitter(Job job) noexcept {
  Emitter emitter(core_);
  Status status = Status::ok;
  try {
    status = job(emitter);
  } catch (const std::bad_alloc&) {
    status = Status::out_of_memory;
  }
  static_cast<EmitterCore&>(core_) = emitter;
  if (status != Status::ok) [[unlikely]]
    fail(status);
  return status == Status::ok;
}

std::uint8_t* CountedWriter::grow(Shared& shared, std::uint8_t* out, std::size_t size) noexcept {
  const std::size_t written = between(shared.writer.core_.out, out);
  shared.declined = shared.declined || !shared.writer.with_emitter([&](Emitter& emitter) {
    Emitter ahead = emitter;
    ahead.out = ahead.with_room(out, size) - written;
    emitter = ahead;
    return Status::ok;
  });
  shared.limit = shared.writer.core_.limit();
  return shared.writer.core_.out + (shared.declined ? 0 : written);
}

Writer::Writer() noexcept { reset(); }

Writer::Writer(Writer&& other) noexcept { *this = std::move(other); }

Writer& Writer::operator=(Writer&& other) noexcept {
  core_ = std::exchange(other.core_, {});
  memory_ = std::move(other.memory_);
  status_ = std::exchange(other.status_, Status::misuse);
  return *this;
}

Writer::~Writer() = default;

void Writer::reset() noexcept {
  try {
    if (!memory_) memory_ = std::make_unique<WriterMemory>();
    static_cast<EmitterCore&>(core_) = Emitter(memory_->pending, memory_->written, 0);
  } catch (const std::bad_alloc&) {
    core_ = {};
    status_ = Status::out_of_memory;
    return;
  }
  core_.state = WriterState::root;
  memory_->finished.reset();
  if (std::exchange(status_, Status::ok) != Status::ok) memory_->inner_fault = {};
}

Writer& Writer::fail(Status status) noexcept {
  if (status_ != Status::ok || status == Status::ok) return *this;
  status_ = status;
  memory_->failed_in = std::exchange(core_.state, WriterState::failed);
  return *this;
}

bool Writer::prepare(bool allowed, std::size_t size) noexcept {
  if (!allowed) {
    fail(Status::misuse);
    return false;
  }
  return core_.has_room(core_.out, size) || with_emitter([size](Emitter& emitter) {
           emitter.make_room(size);
           return Status::ok;
         });
}

Writer& Writer::bytes(Bytes value) noexcept {
  return ready_for_value(value.size()) ? end_value(put_bytes(core_.out, value)) : *this;
}

Writer& Writer::any_key(std::string_view name) noexcept {
  if (!prepare(core_.state == WriterState::key_or_end, name.size())) return *this;
  with_emitter([&](Emitter& emitter) {
    std::uint8_t* const end = put_any_text(emitter.out, as_bytes(name));
    if (end == nullptr) return Status::invalid_utf8;
    emitter.add_key(std::exchange(emitter.out, end));
    core_.state = WriterState::entry_value;
    return Status::ok;
  });
  return *this;
}

Writer& Writer::value(View ready) noexcept {
  if (status_ == Status::ok && !nests_within(ready, core_.levels_left()))
    return fail(Status::too_deep);
  const Bytes bytes = ready.bytes();
  return ready_for_value(bytes.size()) ? end_value(put_raw(core_.out, bytes)) : *this;
}

Writer& Writer::value(const Value& tree) noexcept {
  const auto emit = [&](Emitter& emitter) {
    return CANON_DISPATCH(emit_tree)(tree, emitter, memory_->inner_fault);
  };
  return ready_for_value(0) && with_emitter(emit) ? end_value(core_.out) : *this;
}

Writer& Writer::end_any_array() noexcept {
  const auto close = [](Emitter& emitter) {
    emitter.close_array();
    return Status::ok;
  };
  if (prepare(core_.state == WriterState::item_or_end, 0) && with_emitter(close))
    core_.end_container();
  return *this;
}

Writer& Writer::end_map() noexcept {
  const bool allowed = core_.state == WriterState::key_or_end;
  if (!allowed || !core_.has_room(core_.out, 0)) [[unlikely]] {
    if (!prepare(allowed, 0)) return *this;
  }
  const auto close = [this](Emitter& emitter) {
    if (emitter.close_map()) [[likely]]
      return Status::ok;
    memory_->inner_fault.add_key(Emitter(core_).repeat_in_innermost()->key());
    return Status::duplicate_key;
  };
  if (with_emitter(close)) core_.end_container();
  return *this;
}

void OneValue::require(Null null) const noexcept {
  if (writer_.status_ != Status::ok) return;
  WriterCore& core = writer_.core_;
  if (!core.is_one_value_after(before_)) {
    writer_.fail(Status::misuse);
  } else if (null == Null::ambiguous && core.size() == before_.size + 1 &&
             core.out[-1] == kTag<Kind::null>) {
    core.return_to(before_);
    writer_.fail(Status::ambiguous);
  }
}

Lookup Writer::finish() & noexcept {
  if (core_.state != WriterState::complete) return Error{fail(Status::misuse).status()};
  if (!memory_->finished) {
    Emitter(core_).finish();
    try {
      memory_->finished = memory_->pending.assemble(memory_->assembled);
    } catch (const std::bad_alloc&) {
      return Error{fail(Status::out_of_memory).status()};
    }
  }
  return ViewAccess::document(*memory_->finished);
}

Result<Digest> Writer::hash() noexcept {
  if (core_.state != WriterState::complete) return Error{fail(Status::misuse).status()};
  if (!memory_->finished) Emitter(core_).finish();
  return hash_pending(memory_->pending);
}

Explanation Writer::explain() const {
  const bool has_place = memory_ && status_ != Status::ok && status_ != Status::out_of_memory;
  std::string path = has_place ? path_of_failure(Emitter(core_), *memory_).text() : "";
  return {{status_}, meaning(status_), std::move(path), 0, 0, false};
}

}  // namespace canon::inline CANON_ABI
