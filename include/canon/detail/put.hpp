// Writing an item of bounded size. Each function needs room for 16 bytes, and returns the end.
#pragma once

#include <canon/detail/grammar.hpp>
#include <canon/detail/varint.hpp>

namespace canon::inline CANON_ABI::detail {

CANON_INLINE std::uint8_t* put_tag(std::uint8_t* out, std::uint8_t tag) {
  *out = tag;
  return out + 1;
}

// The start of bytes, a string, an array or a map whose length or count is known.
template <Kind Of>
CANON_INLINE std::uint8_t* put_header(std::uint8_t* out, std::size_t number) {
  return put_varint(put_tag(out, kTag<Of>), number);
}

CANON_INLINE std::uint8_t* put_float(std::uint8_t* out, std::uint64_t bits) {
  store_big(put_tag(out, kTag<Kind::floating>), bits);
  return out + 1 + kFloatSize;
}

}  // namespace canon::inline CANON_ABI::detail
