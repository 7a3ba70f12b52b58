#define XXH_INLINE_ALL
#include <xxhash.h>

#include <canon/hash.hpp>

#include "text/escape.hpp"
#include "value/sha256.hpp"

namespace canon::inline CANON_ABI {

char* write_hex(Bytes bytes, char* out) noexcept {
  return reinterpret_cast<char*>(detail::put_hex(reinterpret_cast<std::uint8_t*>(out), bytes));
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
