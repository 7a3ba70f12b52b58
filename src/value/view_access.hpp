// Making views, which only the library may do, and only of bytes that it has checked or made.
#pragma once

#include <canon/view.hpp>

#include <canon/detail/word.hpp>

namespace canon::inline CANON_ABI::detail {

struct ViewAccess {
  static View document(Bytes checked, std::size_t offset = 0) {
    return {checked.data(), checked.size(), offset};
  }

  // The value from `begin` to `end`, in the same document as `other` and not before it.
  static View part(View other, const std::uint8_t* begin, const std::uint8_t* end) {
    return {begin, between(begin, end), other.offset_ + between(other.data_, begin)};
  }
};

inline const std::uint8_t* begin_of(View value) { return value.bytes().data(); }
inline const std::uint8_t* end_of(View value) { return begin_of(value) + value.bytes().size(); }

}  // namespace canon::inline CANON_ABI::detail
