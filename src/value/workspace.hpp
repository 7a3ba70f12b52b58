// A context's memory, and the steps that its jobs are made of.
#pragma once

#include <canon/context.hpp>

#include "text/jcs_order.hpp"
#include "text/parser.hpp"
#include "text/printer.hpp"
#include "value/hash_queue.hpp"
#include "value/path_follower.hpp"
#include "value/shared_buffer.hpp"

namespace canon::inline CANON_ABI::detail {

struct PieceMemory;

// The steps throw std::bad_alloc. What one gives lies in a buffer that a later job may write over,
// unless it is lent.
class Workspace {
 public:
  // Begins a job. Its inputs may lie in the result of the job before.
  CANON_INLINE void begin() {
    if (pinned_.get() != nullptr) [[unlikely]]
      pinned_ = {};
    if (is_sole(selected_)) selected_.get()->viewed = {};
  }
  CANON_INLINE void protect(const void* input) {
    if (lent_ != nullptr && lent_->bytes.holds(static_cast<const std::uint8_t*>(input))) {
      pinned_ = share(*lent_);
    }
  }

  // Reads text less what the options leave out. The three after it then give the value.
  Error parse(std::string_view text, const Options& options, bool raw_controls = false,
              Surroundings surroundings = {});
  Bytes document();
  Digest document_hash();
  PendingOutput& pending() { return pending_; }  // only if nothing is left out

  // Checks bytes, and gives them less what the options leave out. They may be the same bytes.
  Result<Bytes> read(Bytes bytes, Input input, const Options& options);

  // Of a value from document(), which every form can hold once it is read by that form's rules.
  std::string_view print_document(const Options& options);
  Printed print(Bytes bytes, Input input, const Options& options, const TextSink* sink = nullptr);

  // These always copy.
  Result<Bytes> without(Bytes bytes, Input input, const Paths& paths);
  Result<Bytes> copy(Bytes bytes, const Options& options);

  Borrowed<std::span<const View>> select(Bytes bytes, std::size_t offset, Input input,
                                         const Paths& paths);

  // Keeps later jobs off the buffer that a result lies in, while the lease lives.
  Lease lend(const void* result);

  HashQueue& queue() { return queue_; }
  std::vector<PieceMemory>& piece_memory() { return piece_memory_; }

 private:
  CANON_INLINE ByteScratch& writable(Lease& slot) {
    if (!is_sole(slot)) [[unlikely]]
      replace(slot);
    return slot.get()->bytes;
  }
  void replace(Lease& slot);
  Printed print_form(Bytes checked, const Options& options);
  [[nodiscard]] Error in_original(Error error, Bytes bytes, const Options& options) const;

  Lease written_;
  Lease assembled_;
  Lease pruned_;
  Lease printed_;
  Lease selected_;
  Lease spare_;                   // stands in for one that is lent
  Lease pinned_;                  // holds this job's input
  SharedBuffer* lent_ = nullptr;  // holds the last result, and is one of those above
  Bytes document_;                // empty while it is only in the pending output
  PathFollower follower_;
  HashQueue queue_;
  std::vector<PieceMemory> piece_memory_;
  std::unique_ptr<JcsOrder> jcs_order_;
  PendingOutput pending_;
  KeyPredictor predictor_;
};

// What one piece of a large text is parsed in.
struct PieceMemory {
  Scratch<char> text;
  std::unique_ptr<Workspace> work = std::make_unique_for_overwrite<Workspace>();
};

}  // namespace canon::inline CANON_ABI::detail
