// Hashes of canonical bytes. For the hash of text see <canon/convert.hpp>.
#pragma once

#include <canon/view.hpp>

#include <array>
#include <cstring>
#include <string>

namespace canon::inline CANON_ABI {

// Writes two lowercase hex digits a byte, and no NUL. Returns the end of what it wrote.
CANON_API char* write_hex(Bytes bytes, char* out) noexcept;

inline std::string hex(Bytes bytes) {
  std::string digits(2 * bytes.size(), '0');
  write_hex(bytes, digits.data());
  return digits;
}

// Fills `out` from exactly twice as many hex digits, of either case. Status::out_of_range for
// another number of characters, and text_hex at one that is no digit.
CANON_API Result<void> read_hex(std::string_view digits, std::span<std::uint8_t> out) noexcept;

template <std::size_t Size>
struct Checksum {
  std::array<std::uint8_t, Size> bytes;

  static Result<Checksum> from_hex(std::string_view digits) noexcept {
    Checksum sum;
    return read_hex(digits, sum.bytes).transform([&] { return sum; });
  }
  [[nodiscard]] std::string hex() const { return canon::hex(bytes); }
  friend auto operator<=>(const Checksum&, const Checksum&) = default;
};

// A SHA-256.
using Digest = Checksum<32>;

// An XXH3-128, most significant byte first. It is for tables, not for signatures: collisions can
// be made on purpose.
using Fingerprint = Checksum<16>;

// The forms that take bytes check them first. None allocates.
CANON_API Digest hash(View value) noexcept;
CANON_API Result<Digest> hash(Bytes bytes) noexcept;
CANON_API Fingerprint fingerprint(View value) noexcept;
CANON_API Result<Fingerprint> fingerprint(Bytes bytes) noexcept;

// The SHA-256 of any bytes that come in pieces, such as a file's. It checks nothing.
class CANON_API Hasher {
 public:
  Hasher() noexcept;
  Hasher& add(Bytes piece) noexcept;
  Hasher& add(std::string_view piece) noexcept { return add(as_bytes(piece)); }

  // Of all that has been added. More may be added afterwards.
  [[nodiscard]] Digest digest() const noexcept;

  // The SHA-256 of each message, several at a time where the CPU can. `digests` must have room for
  // them all.
  static void of_each(std::span<const Bytes> messages, std::span<Digest> digests) noexcept;

 private:
  alignas(8) std::array<std::uint8_t, 112> state_;
};

}  // namespace canon::inline CANON_ABI

template <std::size_t Size>
struct std::hash<canon::Checksum<Size>> {
  std::size_t operator()(const canon::Checksum<Size>& sum) const noexcept {
    std::size_t word = 0;
    std::memcpy(&word, sum.bytes.data(), sizeof word);
    return word;
  }
};

template <>
struct std::hash<canon::View> {
  std::size_t operator()(canon::View value) const noexcept {
    return std::hash<canon::Fingerprint>()(canon::fingerprint(value));
  }
};
