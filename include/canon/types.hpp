// The words that the rest of the API is written in.
#pragma once

#include <canon/export.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace canon::inline CANON_ABI {

using Bytes = std::span<const std::uint8_t>;  // borrowed
using Buffer = std::vector<std::uint8_t>;     // owned

enum class Kind : std::uint8_t { null, boolean, integer, floating, bytes, string, array, map };

// How many arrays and maps may be open at once.
inline constexpr std::size_t kMaxDepth = 512;

// The library's version, such as "1.0.0".
CANON_API const char* version() noexcept;

// The same memory seen as the other type, for files and sockets. Neither converts anything.
inline Bytes as_bytes(std::string_view chars) noexcept {
  return {reinterpret_cast<const std::uint8_t*>(chars.data()), chars.size()};
}
inline std::string_view as_chars(Bytes bytes) noexcept {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

namespace detail {

// Characters are left out: it would be a guess whether 'a' means a string or 97.
template <class T>
concept Integer =
    std::integral<T> && sizeof(T) <= 8 && !std::same_as<T, bool> && !std::same_as<T, char> &&
    !std::same_as<T, wchar_t> && !std::same_as<T, char8_t> && !std::same_as<T, char16_t> &&
    !std::same_as<T, char32_t>;

}  // namespace detail
}  // namespace canon::inline CANON_ABI
