// Making runs whose outputs overlap take turns, whichever cache and working folder they use.
#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "tools/memo/locks.hpp"

namespace canon::memo {

// An output is locked for this run alone, and each folder above it is shared.
class OutputLock {
 public:
  // `places` are absolute. Nothing is locked yet.
  OutputLock(const std::string& state, const std::vector<std::string>& places);

  // Takes all or none, so two runs never wait for each other.
  [[nodiscard]] bool try_lock();
  // Throws Failure after `patience`, or at once if a run that this one is nested in is in the way.
  void lock(std::chrono::milliseconds patience, bool quiet);
  // Lets nested runs find out that the locks are ours.
  void sign();
  void unlock() noexcept { table_.unlock_all(); }

  [[nodiscard]] const os::Descriptor& file() const noexcept { return table_.file(); }

 private:
  struct Claim {
    std::string place;
    os::Sharing sharing;
    std::size_t output;
  };

  void refuse_to_wait_for_a_parent() const;

  os::LockTable table_;
  std::vector<std::string> places_;
  std::vector<Claim> claims_;
  std::size_t contested_ = 0;  // the output that try_lock last failed at
};

}  // namespace canon::memo
