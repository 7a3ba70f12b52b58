// Locks between processes. The kernel drops them when their holder dies, so none goes stale.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "tools/common/descriptor.hpp"

namespace canon::memo {

enum class Sharing : std::uint8_t { shared, exclusive };

// The lock lasts as long as the descriptor, which is closed if the folder is absent or its file
// system has no locks. The second form is exclusive, and gives a closed one instead of waiting.
[[nodiscard]] os::Descriptor lock_folder(const std::string& path, Sharing sharing);
[[nodiscard]] os::Descriptor try_lock_folder(const std::string& path);

// Makes runs whose paths overlap take turns, whichever cache and working folder they use. A path is
// locked for this run alone, and each folder above it is shared.
class PathLock {
 public:
  // `paths` are absolute. Nothing is locked yet.
  PathLock(const std::string& state_folder, std::vector<std::string> paths);
  ~PathLock() { unlock(); }

  // Throws Failure after `patience`.
  void lock(std::chrono::milliseconds patience, bool quiet);
  // Takes all or none, so two runs never wait for each other.
  [[nodiscard]] bool try_lock();
  void unlock() noexcept;

  // A child process that inherits it keeps the locks alive if this one is killed.
  [[nodiscard]] const os::Descriptor& file() const noexcept { return file_; }

 private:
  os::Descriptor file_;
  std::vector<std::string> paths_;
  std::string contested_;  // the path that try_lock last failed at
};

}  // namespace canon::memo
