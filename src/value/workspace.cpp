#include "value/workspace.hpp"

#include "value/sha256.hpp"
#include "value/without.hpp"

namespace canon::inline CANON_ABI::detail {
namespace {

NumberRules number_rules(const Options& options) {
  return {options.form, options.ints, options.floats};
}

Error first_bytes_value(Bytes checked) {
  struct Finder : Visitor {
    static bool bytes(At /*at*/, Bytes /*content*/) { return false; }
  } finder;
  const Stop stop = portable::walk<Input::checked>(checked, finder);
  return stop.failed() ? Stop{Status::json_bytes, stop.at}.error(checked) : Error{};
}

}  // namespace

void Workspace::replace(Lease& slot) {
  if (slot.get() != nullptr) std::swap(slot, spare_);
  if (is_sole(slot)) return;
  if (slot.get() == lent_) lent_ = nullptr;
  slot = Lease(new SharedBuffer);
}

Lease Workspace::lend(const void* result) {
  for (const Lease* slot : {&written_, &printed_, &assembled_, &pruned_}) {
    lent_ = slot->get();
    if (lent_ != nullptr && lent_->bytes.holds(static_cast<const std::uint8_t*>(result))) break;
  }
  assert(lent_ != nullptr && lent_->bytes.holds(static_cast<const std::uint8_t*>(result)));
  // The job has just written there, so nobody else has a share, and no atomic step is needed.
  assert(lent_->shares == 1);
  lent_->shares.store(2, std::memory_order_relaxed);
  return Lease(lent_);
}

Error Workspace::parse(std::string_view text, const Options& options, bool raw_controls,
                       Surroundings surroundings) {
  ParseRules rules{number_rules(options), options.strict_json, raw_controls};
  rules.surroundings = surroundings;
  if (!options.without.empty()) {
    const Error refusal = PathAutomaton::refusal_to_remove(options.without);
    if (refusal.status != Status::ok) return refusal;
    rules.defers_refusals = true;
    if (takes_shortcuts()) rules.dropped_keys = PathAutomaton::of(options.without)->outer_keys();
  }
  document_ = {};
  const Parsed parsed =
      CANON_DISPATCH(parse)(as_bytes(text), rules, predictor_, pending_, writable(written_));
  if (parsed.error.status != Status::ok) return parsed.error;
  if (!options.without.empty() && rules.dropped_keys.empty()) {
    document_ = *without(document(), Input::checked, options.without);
  }
  return parsed.has_deferred_refusals ? first_deferred_refusal(document()) : Error{};
}

Bytes Workspace::document() {
  if (document_.empty()) document_ = pending_.assemble(writable(assembled_));
  return document_;
}

Digest Workspace::document_hash() {
  return document_.empty() ? hash_pending(pending_) : Sha256().add(document_).finish();
}

Result<Bytes> Workspace::without(Bytes bytes, Input input, const Paths& paths) {
  const Error error = follower_.find_outermost(bytes, input, paths);
  if (error.status != Status::ok) return error;
  return cut_hits(bytes, follower_, writable(pruned_));
}

Error Workspace::in_original(Error error, Bytes bytes, const Options& options) const {
  if (!options.without.empty()) error.offset = offset_before_cuts(bytes, follower_, error.offset);
  return error;
}

Result<Bytes> Workspace::read(Bytes bytes, Input input, const Options& options) {
  Bytes kept = bytes;
  if (!options.without.empty()) {
    const Result<Bytes> pruned = without(bytes, input, options.without);
    if (!pruned) return pruned;
    kept = *pruned;
  } else if (input == Input::unchecked) {
    if (const Stop stop = check_document(bytes); stop.failed()) return stop.error(bytes);
  }
  if (options.strict_json && options.form == Form::canon) {
    const Error error = first_bytes_value(kept);
    if (error.status != Status::ok) return in_original(error, bytes, options);
  }
  return kept;
}

Result<Bytes> Workspace::copy(Bytes bytes, const Options& options) {
  const Result<Bytes> kept = read(bytes, Input::unchecked, options);
  if (!kept) return kept;
  if (options.form != Form::canon) {
    const Printed text = print_form(*kept, options);
    if (!text) return in_original(text.error(), bytes, options);
  }
  if (!options.without.empty()) return kept;
  std::uint8_t* const out = writable(pruned_).reserve(bytes.size());
  return Bytes(out, put_raw(out, bytes));
}

Printed Workspace::print_form(Bytes checked, const Options& options) {
  // A double in bytes has no digits of its own to lose.
  const NumberRules numbers{options.form, options.ints};
  bool reorder = false;
  const Printed text = CANON_DISPATCH(print_form)(checked, {numbers}, writable(printed_), reorder);
  if (!text || !reorder) return text;
  if (!jcs_order_) jcs_order_ = std::make_unique_for_overwrite<JcsOrder>();
  return CANON_DISPATCH(print_form)(jcs_order_->reorder(checked), {numbers, true},
                                    writable(printed_), reorder);
}

std::string_view Workspace::print_document(const Options& options) {
  if (options.form != Form::canon) return *print_form(document(), options);
  return *CANON_DISPATCH(print)(document(), Input::checked, options.layout, writable(printed_),
                                nullptr);
}

Printed Workspace::print(Bytes bytes, Input input, const Options& options, const TextSink* sink) {
  if (options.form == Form::canon && options.without.empty() && !options.strict_json) {
    return CANON_DISPATCH(print)(bytes, input, options.layout, writable(printed_), sink);
  }
  const Result<Bytes> kept = read(bytes, input, options);
  if (!kept) return kept.error();
  if (options.form == Form::canon) {
    return CANON_DISPATCH(print)(*kept, Input::checked, options.layout, writable(printed_), sink);
  }
  const Printed text = print_form(*kept, options);
  return text ? text : in_original(text.error(), bytes, options);
}

Borrowed<std::span<const View>> Workspace::select(Bytes bytes, std::size_t offset, Input input,
                                                  const Paths& paths) {
  if (!is_sole(selected_)) selected_ = Lease(new SharedBuffer);
  SharedBuffer& result = *selected_.get();
  result.views.clear();
  result.viewed = pinned_;
  const Error error = follower_.select(bytes, offset, input, paths, result.views);
  if (error.status != Status::ok) return error;
  return {std::span<const View>(result.views), selected_};
}

}  // namespace canon::inline CANON_ABI::detail
