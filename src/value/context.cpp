#include <canon/context.hpp>

#include "text/jcs_order.hpp"
#include "text/parser.hpp"
#include "text/printer.hpp"
#include "value/sha256.hpp"
#include "value/view_access.hpp"
#include "value/without.hpp"

namespace canon::inline CANON_ABI {
namespace detail {

// A context's memory, and the steps that its jobs are made of. They throw std::bad_alloc.
class Workspace {
 public:
  // Runs `job(workspace)` on `input`, which may be the result of the job before.
  template <class Job>
  static auto run(std::unique_ptr<Workspace>& workspace, Bytes input, Job job) noexcept {
    return guarded([&] {
      if (!workspace) workspace = std::make_unique_for_overwrite<Workspace>();
      workspace->input_ = input.data();
      return job(*workspace);
    });
  }

  // Runs `then()` if the text is good; its bytes are then in the pending output.
  template <class Then>
  std::invoke_result_t<Then> parse(std::string_view text, Reading reading, Then then) {
    const Error error =
        CANON_DISPATCH(parse)(as_bytes(text), reading, predictor_, pending_, writable(written_));
    if (error.status != Status::ok) return error;
    return then();
  }

  Bytes parsed() { return pending_.assemble(writable(assembled_)); }
  Digest parsed_hash() { return hash_pending(pending_); }

  Printed print(Bytes bytes, Input input, Layout layout) {
    return CANON_DISPATCH(print)(bytes, input, layout, writable(printed_));
  }

  Printed print_jcs(Bytes checked, Ints ints) {
    bool reorder = false;
    const Printed text = CANON_DISPATCH(print_jcs)(checked, {ints}, writable(printed_), reorder);
    if (!text || !reorder) return text;
    if (!jcs_order_) jcs_order_ = std::make_unique_for_overwrite<JcsOrder>();
    return CANON_DISPATCH(print_jcs)(jcs_order_->reorder(checked), {ints, true}, writable(printed_),
                                     reorder);
  }

  Lookup without(View value, std::span<const std::string_view> paths) {
    return cutter_.without(value, paths, writable(assembled_));
  }

 private:
  // The input lies in one buffer at most, and the spare stands in for that one.
  ByteScratch& writable(ByteScratch& buffer) { return buffer.holds(input_) ? spare_ : buffer; }

  const std::uint8_t* input_ = nullptr;
  ByteScratch written_;
  ByteScratch assembled_;
  ByteScratch printed_;
  ByteScratch spare_;
  Cutter cutter_;
  std::unique_ptr<JcsOrder> jcs_order_;
  PendingOutput pending_;
  KeyPredictor predictor_;
};

}  // namespace detail

using namespace detail;

namespace {

Result<Digest> sha256_of(const Result<std::string_view>& text) {
  if (!text) return text.error();
  return Sha256().add(as_bytes(*text)).finish();
}

}  // namespace

Context::Context() noexcept = default;
Context::Context(Context&& other) noexcept = default;
Context& Context::operator=(Context&& other) noexcept = default;
Context::~Context() = default;

void Context::trim() noexcept { workspace_.reset(); }

Lookup Context::from_text(std::string_view text) & noexcept {
  return Workspace::run(workspace_, as_bytes(text), [&](Workspace& work) {
    return work.parse(text, Reading::canon,
                      [&]() -> Lookup { return ViewAccess::document(work.parsed()); });
  });
}

Result<std::string_view> Context::to_text(Bytes bytes, Layout layout) & noexcept {
  return Workspace::run(workspace_, bytes, [&](Workspace& work) {
    return work.print(bytes, Input::unchecked, layout);
  });
}

Result<std::string_view> Context::format_text(std::string_view text, Layout layout) & noexcept {
  return Workspace::run(workspace_, as_bytes(text), [&](Workspace& work) {
    return work.parse(text, Reading::canon,
                      [&] { return work.print(work.parsed(), Input::checked, layout); });
  });
}

Result<Digest> Context::hash_text(std::string_view text) noexcept {
  return Workspace::run(workspace_, as_bytes(text), [&](Workspace& work) {
    return work.parse(text, Reading::canon, [&]() -> Result<Digest> { return work.parsed_hash(); });
  });
}

Result<std::string_view> Context::jcs(Bytes bytes, Ints ints) & noexcept {
  if (const auto checked = check(bytes); !checked) return checked.error();
  return Workspace::run(workspace_, bytes,
                        [&](Workspace& work) { return work.print_jcs(bytes, ints); });
}

Result<std::string_view> Context::jcs_text(std::string_view text, Ints ints) & noexcept {
  return Workspace::run(workspace_, as_bytes(text), [&](Workspace& work) {
    return work.parse(text, jcs_reading(ints), [&] { return work.print_jcs(work.parsed(), ints); });
  });
}

Result<Digest> Context::hash_jcs(Bytes bytes, Ints ints) noexcept {
  return sha256_of(jcs(bytes, ints));
}

Result<Digest> Context::hash_jcs_text(std::string_view text, Ints ints) noexcept {
  return sha256_of(jcs_text(text, ints));
}

Lookup Context::without(View value, std::span<const std::string_view> paths) & noexcept {
  return Workspace::run(workspace_, value.bytes(),
                        [&](Workspace& work) { return work.without(value, paths); });
}

}  // namespace canon::inline CANON_ABI
