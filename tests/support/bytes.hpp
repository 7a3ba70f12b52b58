// Making inputs, without the library's help.
#pragma once

#include <canon/types.hpp>

#include <memory>
#include <string>

namespace canon::test {

// A copy in a heap block of exactly its size, so that AddressSanitizer sees any read past it.
class Exact {
 public:
  explicit Exact(std::string_view content);
  explicit Exact(Bytes content) : Exact(as_chars(content)) {}

  [[nodiscard]] Bytes bytes() const noexcept { return {data_.get(), size_}; }
  [[nodiscard]] std::string_view text() const noexcept { return as_chars(bytes()); }

 private:
  std::unique_ptr<std::uint8_t[]> data_;
  std::size_t size_;
};

// Spaces may stand between bytes. Throws for anything else that is not a pair of hex digits.
Buffer from_hex(std::string_view digits);
inline std::string unhex(std::string_view digits) {
  return std::string(as_chars(from_hex(digits)));
}
std::string to_hex(Bytes bytes);

// In hex, from libcrypto.
std::string sha256(std::string_view content);

// The shortest LEB128 of `number`.
std::string varint(std::uint64_t number);

std::string repeat(std::string_view piece, std::size_t times);

}  // namespace canon::test
