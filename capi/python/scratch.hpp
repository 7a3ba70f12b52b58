// The library's reusable memory, lent to one call at a time.
#pragma once

#include <canon/canon.h>

#include <algorithm>
#include <array>
#include <memory>
#include <new>

namespace bxm_canon {

class Scratch {
 public:
  Scratch() {
    if (!context_ || !writer_) throw std::bad_alloc();
  }

  [[nodiscard]] canon_context* context() const { return context_.get(); }
  [[nodiscard]] canon_writer* writer() const { return writer_.get(); }

  // What it holds is a small multiple of the largest input or output that it has been used for.
  void used_for(size_t size) { largest_job_ = std::max(largest_job_, size); }
  [[nodiscard]] size_t largest_job() const { return largest_job_; }

 private:
  template <class T>
  using Handle = std::unique_ptr<T, void (*)(T*)>;

  Handle<canon_context> context_{canon_context_new(), canon_context_free};
  Handle<canon_writer> writer_{canon_writer_new(), canon_writer_free};
  size_t largest_job_ = 0;
};

// Calls overlap, on other threads or from a finalizer, so each borrows a Scratch of its own. The
// GIL guards the pool.
class ScratchPool {
 public:
  struct GiveBack {
    ScratchPool* pool;
    void operator()(Scratch* scratch) const { pool->keep(std::unique_ptr<Scratch>(scratch)); }
  };
  using Loan = std::unique_ptr<Scratch, GiveBack>;

  Loan lend(size_t job_size) {
    std::unique_ptr<Scratch> scratch;
    if (count_ == 0) {
      scratch = std::make_unique<Scratch>();
    } else {
      scratch = std::move(idle_[--count_]);
      kept_ -= scratch->largest_job();
    }
    scratch->used_for(job_size);
    return {scratch.release(), {this}};
  }

 private:
  static constexpr size_t kMostKept = 16 << 20;

  void keep(std::unique_ptr<Scratch> scratch) {
    if (count_ == idle_.size() || kept_ + scratch->largest_job() > kMostKept) return;
    kept_ += scratch->largest_job();
    idle_[count_++] = std::move(scratch);
  }

  std::array<std::unique_ptr<Scratch>, 32> idle_;
  size_t count_ = 0;
  size_t kept_ = 0;  // the sum of the idle ones' largest jobs
};

}  // namespace bxm_canon
