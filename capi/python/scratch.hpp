// Memory and caches that outlast a call, lent to one call at a time.
#pragma once

#include <algorithm>
#include <mutex>

#include "containers.hpp"
#include "paths.hpp"
#include "plans.hpp"
#include "strings.hpp"
#include "utf8.hpp"

namespace bxm_canon {

class Scratch {
 public:
  // Each part is made when it is first needed, so that a call which fails has made little.
  canon_context* context() { return made(context_, canon_context_new); }
  canon_writer* writer() { return made(writer_, canon_writer_new); }
  KeyCache& keys() {
    return *made(keys_, [] { return new KeyCache; });
  }
  ContainerStack& containers() {
    return *made(containers_, [] { return new ContainerStack; });
  }

  PathCache paths;
  PlanCache plans;
  Utf8Buffer utf8;

  // What it holds is a small multiple of the largest input or output that it has been used for.
  void used_for(size_t size) { largest_job_ = std::max(largest_job_, size); }
  [[nodiscard]] size_t size() const { return largest_job_ + paths.size(); }

 private:
  template <class Owner>
  static Owner::pointer made(Owner& owner, auto make) {
    if (!owner) [[unlikely]] {
      owner.reset(make());
      if (!owner) throw std::bad_alloc();
    }
    return owner.get();
  }

  Handle<canon_context> context_{nullptr, canon_context_free};
  Handle<canon_writer> writer_{nullptr, canon_writer_free};
  std::unique_ptr<KeyCache> keys_;
  std::unique_ptr<ContainerStack> containers_;
  size_t largest_job_ = 0;
};

// Calls overlap, on other threads or from Python code that a call runs, so each borrows a Scratch
// of its own. This is all that threads share.
class ScratchPool {
 public:
  std::unique_ptr<Scratch> lend() {
    const std::scoped_lock lock(mutex_);
    if (count_ == 0) return std::make_unique<Scratch>();
    kept_ -= idle_[--count_]->size();
    return std::move(idle_[count_]);
  }

  // Takes the scratch, unless it has enough. Freeing one can run Python code, so is not done here.
  void offer(std::unique_ptr<Scratch>& scratch) {
    const std::scoped_lock lock(mutex_);
    if (count_ == idle_.size() || kept_ + scratch->size() > kMostKept) return;
    kept_ += scratch->size();
    idle_[count_++] = std::move(scratch);
  }

 private:
  static constexpr size_t kMostKept = 16 << 20;

#ifdef Py_GIL_DISABLED
  std::mutex mutex_;
#else
  struct GuardedByTheGil {
    void lock() {}
    void unlock() {}
  } mutex_;
#endif
  std::array<std::unique_ptr<Scratch>, 32> idle_;
  size_t count_ = 0;
  size_t kept_ = 0;  // the sum of the idle ones' sizes
};

}  // namespace bxm_canon
