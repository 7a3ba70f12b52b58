#include "reference.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace reference {
namespace {

using Bytes = std::span<const std::uint8_t>;

// Each function reads one item and returns true, or records the refusal and returns false.
class Decoder {
 public:
  explicit Decoder(Bytes input) : input_(input) {}

  Verdict document() {
    if (value(0) && left() > 0) refuse("trailing-bytes", at_);  // R13
    return verdict_;
  }

 private:
  [[nodiscard]] std::size_t left() const { return input_.size() - at_; }

  bool refuse(std::string_view code, std::size_t offset) {
    verdict_ = {code, offset};
    return false;
  }

  bool byte(std::uint8_t& out) {
    if (left() == 0) return refuse("unexpected-end", input_.size());  // R1
    out = input_[at_++];
    return true;
  }

  bool varint(std::uint64_t& out) {
    const std::size_t start = at_;
    out = 0;
    for (int count = 1;; ++count) {
      std::uint8_t next = 0;
      if (!byte(next)) return false;
      if (count == 10 && next > 1) return refuse("varint-too-large", start);  // R3
      if (count > 1 && next == 0) return refuse("overlong-varint", start);    // R4
      out += std::uint64_t{next % 128U} << (7 * (count - 1));
      if (next < 128) return true;
    }
  }

  bool length(std::uint64_t& out, std::size_t least_bytes_each) {
    const std::size_t start = at_;
    if (!varint(out)) return false;
    return out <= left() / least_bytes_each || refuse("length-too-large", start);  // R9
  }

  bool floating(std::size_t tag_at) {
    std::uint64_t bits = 0;
    for (int count = 0; count < 8; ++count) {
      std::uint8_t next = 0;
      if (!byte(next)) return false;
      bits = bits * 256 + next;
    }
    const auto number = std::bit_cast<double>(bits);
    if (std::isnan(number)) return refuse("nan", tag_at);                             // R5
    if (std::isinf(number)) return refuse("infinity", tag_at);                        // R6
    if (number == 0 && std::signbit(number)) return refuse("negative-zero", tag_at);  // R7
    return true;
  }

  bool bytes(Bytes& out) {
    std::uint64_t size = 0;
    if (!length(size, 1)) return false;
    out = input_.subspan(at_, size);
    at_ += size;
    return true;
  }

  bool string(Bytes& out) {
    if (!bytes(out)) return false;
    const std::size_t good = well_formed_prefix(out);
    return good == out.size() || refuse("invalid-utf8", at_ - out.size() + good);  // R10
  }

  bool array(int open) {
    std::uint64_t count = 0;
    if (!length(count, 1)) return false;
    for (std::uint64_t index = 0; index < count; ++index) {
      if (!value(open)) return false;
    }
    return true;
  }

  bool map(int open) {
    std::uint64_t count = 0;
    if (!length(count, 2)) return false;
    Bytes before;
    for (std::uint64_t index = 0; index < count; ++index) {
      const std::size_t start = at_;
      Bytes key;
      if (!string(key)) return false;
      if (index > 0 && !std::ranges::lexicographical_compare(before, key)) {  // R11, R12
        return refuse(std::ranges::equal(before, key) ? "duplicate-key" : "keys-out-of-order",
                      start);
      }
      before = key;
      if (!value(open)) return false;
    }
    return true;
  }

  bool value(int open) {
    const std::size_t tag_at = at_;
    std::uint8_t tag = 0;
    std::uint64_t number = 0;
    Bytes content;
    if (!byte(tag)) return false;
    if (tag > 8) return refuse("unknown-tag", tag_at);  // R2
    if (tag <= 2) return true;
    if (tag == 3) return varint(number);
    if (tag == 4) return floating(tag_at);
    if (tag == 5) return bytes(content);
    if (tag == 6) return string(content);
    if (open == 512) return refuse("too-deep", tag_at);  // R8
    return tag == 7 ? array(open + 1) : map(open + 1);
  }

  Bytes input_;
  std::size_t at_ = 0;
  Verdict verdict_;
};

}  // namespace

Verdict judge(Bytes input) { return Decoder(input).document(); }

// Works out each character's number, where the spec and the library use tables of byte ranges.
std::size_t well_formed_prefix(Bytes text) {
  for (std::size_t at = 0; at < text.size();) {
    if (text[at] < 128) {
      ++at;
      continue;
    }
    const auto size = static_cast<std::size_t>(std::countl_one(text[at]));
    if (size < 2 || size > 4 || size > text.size() - at) return at;
    std::uint32_t character = text[at] & (0x7fU >> size);
    for (const std::uint8_t next : text.subspan(at + 1, size - 1)) {
      if (next / 64 != 2) return at;
      character = character * 64 + next % 64;
    }
    const std::size_t shortest = character < 0x80      ? 1
                                 : character < 0x800   ? 2
                                 : character < 0x10000 ? 3
                                                       : 4;
    const bool surrogate = character >= 0xd800 && character <= 0xdfff;
    if (size != shortest || surrogate || character > 0x10ffff) return at;
    at += size;
  }
  return text.size();
}

}  // namespace reference
