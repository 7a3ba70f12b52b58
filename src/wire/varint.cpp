#include "wire/varint.hpp"

#include <array>

namespace canon::inline CANON_ABI::detail {

Stop check_varint(const std::uint8_t* p, const std::uint8_t* end) {
  for (std::size_t size = 1;; ++size) {
    if (size > between(p, end)) return {Status::unexpected_end, end};
    const std::uint8_t byte = p[size - 1];
    if (size == kMaxVarintSize && byte > 1) return {Status::varint_too_large, p};
    if (size > 1 && byte == 0) return {Status::overlong_varint, p};
    if (byte < kVarintGoesOn) return {Status::ok, p + size};
  }
}

Varint read_any_varint(const std::uint8_t* p, const std::uint8_t* end) {
  return check_varint(p, end).failed() ? Varint{} : read_checked_varint(p);
}

std::uint8_t* widen_varint(std::uint8_t* place, std::uint64_t number, std::uint8_t* end) {
  std::array<std::uint8_t, kMaxVarintSize> varint{};
  const std::size_t size = between(varint.data(), put_varint(varint.data(), number));
  std::memmove(place + size, place + 1, between(place + 1, end));
  std::memcpy(place, varint.data(), size);
  return end + size - 1;
}

}  // namespace canon::inline CANON_ABI::detail
