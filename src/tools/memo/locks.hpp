// Locks between processes. The kernel drops them when their holder dies, so none goes stale.
#pragma once

#include <cstdint>
#include <string>

#include "tools/common/descriptor.hpp"

namespace canon::os {

enum class Sharing { shared, exclusive };

// The lock lasts as long as the descriptor. The second form gives a closed one instead of waiting.
[[nodiscard]] Descriptor lock_folder(const std::string& path, Sharing sharing);
[[nodiscard]] Descriptor try_lock_folder(const std::string& path, Sharing sharing);

// Any number of locks in one empty file, each known by a number below 2^62.
class LockTable {
 public:
  explicit LockTable(const std::string& path);
  ~LockTable() { unlock_all(); }

  [[nodiscard]] bool try_lock(std::uint64_t number, Sharing sharing);
  [[nodiscard]] bool is_held_by_another(std::uint64_t number) const;
  void unlock_all() noexcept;

  // A child process that inherits it keeps the locks alive if this one is killed.
  [[nodiscard]] const Descriptor& file() const noexcept { return file_; }

 private:
  Descriptor file_;
};

}  // namespace canon::os
