#include "support/bytes.hpp"

#include <openssl/sha.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>

namespace canon::test {

Exact::Exact(std::string_view content)
    : data_(new std::uint8_t[content.size()]), size_(content.size()) {
  std::copy_n(as_bytes(content).data(), size_, data_.get());
}

Buffer from_hex(std::string_view digits) {
  Buffer bytes;
  for (std::size_t i = 0; (i = digits.find_first_not_of(' ', i)) != digits.npos; i += 2) {
    const std::string_view pair = digits.substr(i, 2);
    const char* const end =
        std::from_chars(pair.data(), pair.data() + pair.size(), bytes.emplace_back(), 16).ptr;
    if (end - pair.data() != 2) throw std::invalid_argument("not hex: " + std::string(digits));
  }
  return bytes;
}

std::string to_hex(Bytes bytes) {
  std::string digits;
  for (const std::uint8_t byte : bytes) {
    digits += "0123456789abcdef"[byte >> 4];
    digits += "0123456789abcdef"[byte & 15];
  }
  return digits;
}

std::string sha256(std::string_view content) {
  std::uint8_t digest[SHA256_DIGEST_LENGTH];
  SHA256(as_bytes(content).data(), content.size(), digest);
  return to_hex(digest);
}

std::string varint(std::uint64_t number) {
  std::string bytes;
  for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
  return bytes + static_cast<char>(number);
}

std::string repeat(std::string_view piece, std::size_t times) {
  std::string all;
  for (std::size_t i = 0; i < times; ++i) all += piece;
  return all;
}

}  // namespace canon::test
