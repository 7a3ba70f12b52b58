// Writing one item. Each function needs room for its content and kSlack more, and returns the end.
#pragma once

#include <canon/detail/put.hpp>
#include "wire/block.hpp"
#include "wire/utf8.hpp"
#include "wire/varint.hpp"

namespace canon::inline CANON_ABI::detail {

// Quicker than put_int for a small number.
CANON_INLINE std::uint8_t* put_small_int(std::uint8_t* out, std::uint32_t value) {
  const std::uint32_t number = 2 * value;
  if (number >= 1 << 14) [[unlikely]]
    return put_varint(put_tag(out, kTag<Kind::integer>), number);
  const std::uint32_t two_bytes = number >= kVarintGoesOn ? 1 : 0;
  store_little(out,
               kTag<Kind::integer> | ((number & 0x7f) | two_bytes << 7) << 8 | (number >> 7) << 16);
  return out + 2 + two_bytes;
}

CANON_INLINE std::uint8_t* put_raw(std::uint8_t* out, Bytes content) {
  return std::copy(content.begin(), content.end(), out);
}

CANON_INLINE std::uint8_t* put_bytes(std::uint8_t* out, Bytes content) {
  return put_raw(put_header<Kind::bytes>(out, content.size()), content);
}

// For content that was written before its size was known, after one byte kept at `place`.
CANON_INLINE std::uint8_t* put_length_before(std::uint8_t* place, std::uint8_t* end) {
  const std::size_t size = between(place + 1, end);
  if (size >= kVarintGoesOn) return widen_varint(place, size, end);
  *place = static_cast<std::uint8_t>(size);
  return end;
}

}  // namespace canon::inline CANON_ABI::detail

CANON_KERNEL_BEGIN

CANON_INLINE std::uint8_t* put_int(std::uint8_t* out, std::int64_t value) {
  const std::uint64_t number = zigzag(value);
  out = put_tag(out, kTag<Kind::integer>);
#ifdef CANON_KERNEL_AVX512
  // With no branch on the size. Some CPUs of the AVX2 kernel have a very slow PDEP.
  if (number >> 56 == 0) [[likely]] {
    const std::uint64_t groups = _pdep_u64(number, each_byte(0x7f));
    const auto top_bit = static_cast<unsigned>(63 ^ std::countl_zero(groups | 1));
    store_little(out, groups | _bzhi_u64(each_byte(kVarintGoesOn), top_bit));
    return out + top_bit / 8 + 1;
  }
#endif
  return put_varint(out, number);
}

// Whether a caller's text is ASCII that fits in one vector, which then holds it and zeros.
template <class Vector>
CANON_INLINE bool load_short_ascii(Bytes text, Vector& content) {
  if (!kShortcuts || text.size() > Vector::kSize) [[unlikely]]
    return false;
  content = Vector::load_first(text.data(), text.size(), text.data() + text.size());
  return content.non_ascii() == 0;
}

template <class Vector>
CANON_INLINE std::uint8_t* put_short_text(std::uint8_t* out, Vector content, std::size_t size) {
  assert(size <= Vector::kSize);
  *out = static_cast<std::uint8_t>(size);
  content.store(out + 1);
  return out + 1 + size;
}

CANON_KERNEL_END
