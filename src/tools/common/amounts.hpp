// Sizes and ages as users write them.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>

namespace canon::cli {

// "4096", "64k", "1.5G", "2GB" or "2GiB", where every unit is a power of 1024. Below 2^63.
std::optional<std::uint64_t> parse_size(std::string_view text);

// "0", "250ms", "90s", "1h30m" or "0.5d". At most 100,000 days.
std::optional<std::chrono::milliseconds> parse_age(std::string_view text);

}  // namespace canon::cli
