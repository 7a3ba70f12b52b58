#define XXH_INLINE_ALL
#include <xxhash.h>

#include <canon/hash.hpp>

#include "text/escape.hpp"
#include "value/sha256.hpp"
#include "value/sha256_lanes.hpp"

namespace canon::inline CANON_ABI {

char* write_hex(Bytes bytes, char* out) noexcept {
  return reinterpret_cast<char*>(detail::put_hex(reinterpret_cast<std::uint8_t*>(out), bytes));
}

Result<void> read_hex(std::string_view digits, std::span<std::uint8_t> out) noexcept {
  if (digits.size() != 2 * out.size()) return Error{Status::out_of_range};
  for (std::size_t i = 0; i < digits.size(); ++i) {
    const std::int8_t value = detail::kHexValue[as_bytes(digits)[i]];
    if (value < 0) return Error{Status::text_hex, i};
    out[i / 2] = static_cast<std::uint8_t>(i % 2 == 0 ? value << 4 : out[i / 2] | value);
  }
  return {};
}

Digest hash(View value) noexcept { return detail::Sha256().add(value.bytes()).finish(); }

Result<Digest> hash(Bytes bytes) noexcept {
  const Lookup value = view(bytes);
  if (!value) return value.error();
  return hash(*value);
}

Hasher::Hasher() noexcept {
  static_assert(sizeof(detail::Sha256) <= sizeof state_);
  new (state_.data()) detail::Sha256;
}

Hasher& Hasher::add(Bytes piece) noexcept {
  std::launder(reinterpret_cast<detail::Sha256*>(state_.data()))->add(piece);
  return *this;
}

Digest Hasher::digest() const noexcept {
  return auto(*std::launder(reinterpret_cast<const detail::Sha256*>(state_.data()))).finish();
}

void Hasher::of_each(std::span<const Bytes> messages, std::span<Digest> digests) noexcept {
  using namespace detail;
  messages = messages.first(std::min(messages.size(), digests.size()));
  const std::size_t limit = CANON_DISPATCH(sha256_in_lanes)(messages, digests.data());
  for (std::size_t i = 0; i < messages.size(); ++i) {
    if (messages[i].size() >= limit) digests[i] = Sha256().add(messages[i]).finish();
  }
}

Fingerprint fingerprint(View value) noexcept {
  XXH128_canonical_t canonical;
  XXH128_canonicalFromHash(&canonical, XXH3_128bits(value.bytes().data(), value.bytes().size()));
  return std::bit_cast<Fingerprint>(canonical);
}

Result<Fingerprint> fingerprint(Bytes bytes) noexcept {
  const Lookup value = view(bytes);
  if (!value) return value.error();
  return fingerprint(*value);
}

}  // namespace canon::inline CANON_ABI
