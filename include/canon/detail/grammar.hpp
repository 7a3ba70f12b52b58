// The grammar of format 1 (spec B1). No tag number appears anywhere else.
#pragma once

#include <array>
#include <canon/result.hpp>
#include <canon/types.hpp>

namespace canon::inline CANON_ABI::detail {

// What follows a tag.
enum class Payload : std::uint8_t { none, varint, binary64, sized, counted };

struct Production {
  Kind kind;
  Payload payload;
  std::uint8_t least_unit;  // the fewest bytes that each unit of a length or count takes (R9)
};

// Indexed by tag.
inline constexpr std::array<Production, 9> kGrammar{{
    {Kind::null, Payload::none, 0},
    {Kind::boolean, Payload::none, 0},  // false
    {Kind::boolean, Payload::none, 0},  // true
    {Kind::integer, Payload::varint, 0},
    {Kind::floating, Payload::binary64, 0},
    {Kind::bytes, Payload::sized, 1},
    {Kind::string, Payload::sized, 1},
    {Kind::array, Payload::counted, 1},
    {Kind::map, Payload::counted, 2},
}};

template <Kind Wanted>
inline constexpr std::uint8_t kTag = [] {
  std::uint8_t tag = 0;
  while (kGrammar[tag].kind != Wanted) ++tag;
  return tag;
}();

constexpr std::uint8_t tag_of(bool truth) { return kTag<Kind::boolean> + (truth ? 1 : 0); }

inline constexpr std::size_t kFloatSize = 8;

// B4
constexpr std::uint64_t zigzag(std::int64_t value) {
  return static_cast<std::uint64_t>(value) << 1 ^ static_cast<std::uint64_t>(value >> 63);
}
constexpr std::int64_t unzigzag(std::uint64_t number) {
  return static_cast<std::int64_t>(number >> 1 ^ (0 - (number & 1)));
}

inline constexpr std::uint64_t kSignBit = std::uint64_t{1} << 63;

// B5, R5 to R7. Floats travel as bits, so no floating-point mode of the caller's can change them.
constexpr Status float_status(std::uint64_t bits) {
  constexpr std::uint64_t kInfinity = std::uint64_t{0x7ff} << 52;
  if ((~bits & kInfinity) == 0) [[unlikely]] {
    return bits << 1 == kInfinity << 1 ? Status::infinity : Status::nan;
  }
  if (bits == kSignBit) [[unlikely]]
    return Status::negative_zero;
  return Status::ok;
}

}  // namespace canon::inline CANON_ABI::detail
