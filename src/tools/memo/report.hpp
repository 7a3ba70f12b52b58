// What Memo tells its user.
#pragma once

#include <chrono>
#include <cstdint>
#include <format>
#include <stdexcept>
#include <string>

#include "tools/common/failure.hpp"

namespace canon::memo {

using cli::Failure;  // Memo cannot do what it was asked
using cli::say;
using Clock = std::chrono::steady_clock;

inline constexpr int kOwnFailure = 125;

// Something in the cache is not as it was stored.
struct Damage : std::runtime_error {
  explicit Damage(const std::string& path) : runtime_error("the cache is damaged at " + path) {}
};

// Why a run must not be stored, and what to do about it.
struct NotCacheable : std::runtime_error {
  using runtime_error::runtime_error;
};

struct Interrupted {
  int signal;
};

inline std::string show_files(std::size_t count) { return std::format("{} file(s)", count); }

// "12ms", "1.5s", "2m05s"
inline std::string show_time(std::chrono::nanoseconds time) {
  const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(time).count();
  const auto seconds = milliseconds / 1000;
  if (seconds < 1) return std::format("{}ms", milliseconds);
  if (seconds < 60) return std::format("{}.{}s", seconds, milliseconds / 100 % 10);
  if (seconds < 3600) return std::format("{}m{:02}s", seconds / 60, seconds % 60);
  return std::format("{}h{:02}m", seconds / 3600, seconds / 60 % 60);
}

// "512B", "1.5M"
inline std::string show_size(std::uint64_t bytes) {
  if (bytes < 1024) return std::format("{}B", bytes);
  double amount = static_cast<double>(bytes) / 1024;
  const char* unit = "KMGT";
  for (; amount >= 1024 && unit[1] != '\0'; ++unit) amount /= 1024;
  return std::format("{:.1f}{}", amount, *unit);
}

}  // namespace canon::memo
