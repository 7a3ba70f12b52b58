// The printed results of a batch, while they wait for their turn.
#pragma once

#include <algorithm>
#include <functional>

#include "tools/canon/record_batch.hpp"

namespace canon::cli {

using Sink = std::function<void(std::string_view piece)>;

// A result can be a thousand times the size of its record. Those that do not fit are dropped, and
// made again when they can go straight to the output.
class ResultBuffer {
 public:
  void restart(Records records) {
    text_.truncate(0);
    ends_.assign(1, 0);
    is_full_ = false;
    limit_ = 4 << 20;
    for (const std::string_view record : records) limit_ += 4 * record.size();
  }

  void append(std::string_view piece) {
    is_full_ |= text_.size() + piece.size() > limit_;
    if (!is_full_) text_.append(piece);
  }
  // After each record, a bad one too.
  void end_record() {
    if (!is_full_) ends_.push_back(text_.size());
  }

  // Calls `redo(index)` for each result that was dropped.
  template <class Redo>
  void send(std::size_t begin, std::size_t end, const Sink& sink, Redo redo) const {
    const std::size_t kept = std::clamp(ends_.size() - 1, begin, end);
    if (begin < kept) sink(text_.view().substr(ends_[begin], ends_[kept] - ends_[begin]));
    for (std::size_t index = kept; index < end; ++index) redo(index);
  }

 private:
  os::Block text_;
  std::vector<std::size_t> ends_;  // after a 0
  std::size_t limit_ = 0;
  bool is_full_ = false;
};

}  // namespace canon::cli
