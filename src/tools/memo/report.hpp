// What Memo tells its user.
#pragma once

#include <chrono>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace canon::memo {

using Clock = std::chrono::steady_clock;

inline constexpr int kOwnFailure = 125;

// Memo cannot do what it was asked.
struct Failure : std::runtime_error {
  using runtime_error::runtime_error;
};

// Something in the cache is not as it was stored.
struct Damage : std::runtime_error {
  using runtime_error::runtime_error;
};

struct Interrupted {
  int signal;
};

// One line on standard error, made safe for a terminal.
void say(std::string_view message) noexcept;

std::string show_files(std::size_t count);             // "3 file(s)"
std::string show_time(std::chrono::nanoseconds time);  // "12ms", "1.5s", "2m05s"
std::string show_size(std::uint64_t bytes);            // "512B", "1.5M"

}  // namespace canon::memo
