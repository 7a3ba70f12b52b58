// Listing the members of a struct, or the names of an enum, once for encoding and decoding.
//
//   struct Item { std::string name; int count; double cached; };
//   CANON_FIELDS(Item, name, count, CANON_SKIP(cached))
//
//   enum class Colour { red, green };
//   CANON_ENUM(Colour, red, green)
//
// A macro stands beside its type, in that type's namespace. Every member must be in the list,
// inherited ones too. For other keys or names, write out the function that the macro would define:
//
//   constexpr auto canon_fields(const Item*) {
//     return std::tuple{canon::Field{"item-name", &Item::name}, canon::Field{"n", &Item::count},
//                       canon::Skip{&Item::cached}};
//   }
//   constexpr auto canon_names(const Colour*) {
//     return std::array{canon::Name{"RED", Colour::red}, canon::Name{"GREEN", Colour::green}};
//   }
#pragma once

#include <canon/export.h>

#include <array>
#include <canon/detail/for_each.hpp>
#include <canon/detail/slots.hpp>
#include <string_view>
#include <tuple>

namespace canon::inline CANON_ABI {

template <class Struct, class Member>
struct Field {
  std::string_view key;
  Member Struct::* member;
};
template <class Struct, class Member>
Field(std::string_view, Member Struct::*) -> Field<Struct, Member>;

// A member that is no part of the value. Decoding leaves it at its default.
template <class Struct, class Member>
struct Skip {
  Member Struct::* member;
};

// The same for all members that are not in the list, now or later.
struct SkipUnlisted {};

template <class Enum>
struct Name {
  std::string_view text;
  Enum value;
};
template <class Enum>
Name(std::string_view, Enum) -> Name<Enum>;

// A class with private members makes this a friend, so that they can be counted.
struct Access {
  // -1 unless one class declares them all.
  template <class T>
  static consteval int count_members() {
    if constexpr (requires { __builtin_structured_binding_size(T); }) {
      return static_cast<int>(__builtin_structured_binding_size(T));
    } else {
      return -1;
    }
  }
};

}  // namespace canon::inline CANON_ABI

// Takes up to 256 members. CANON_SKIP(member) and CANON_SKIP_UNLISTED may stand among them.
#define CANON_FIELDS(Struct, ...) [[maybe_unused]] CANON_DETAIL_FIELDS(Struct, __VA_ARGS__)
#define CANON_SKIP(member) (::canon::Skip{&CanonSelf::member})
#define CANON_SKIP_UNLISTED (::canon::SkipUnlisted{})

// The same inside a class, where private members can be named. It comes after them.
#define CANON_FRIEND_FIELDS(Class, ...) \
  friend struct ::canon::Access;        \
  friend CANON_DETAIL_FIELDS(Class, __VA_ARGS__)

// Stores an enum by these names, up to 256, and refuses any other value.
#define CANON_ENUM(Enum, ...)                                     \
  [[maybe_unused]] constexpr auto canon_names(const Enum*) {      \
    using CanonSelf = Enum;                                       \
    return std::to_array<::canon::Name<Enum>>(                    \
        {CANON_DETAIL_FOR_EACH(CANON_DETAIL_NAME, __VA_ARGS__)}); \
  }

#define CANON_DETAIL_FIELDS(Struct, ...)                                                     \
  constexpr auto canon_fields(const Struct*) {                                               \
    using CanonSelf [[maybe_unused]] = Struct;                                               \
    return ::canon::detail::slots_of(CANON_DETAIL_FOR_EACH(CANON_DETAIL_ITEM, __VA_ARGS__)); \
  }
#define CANON_DETAIL_ITEM(item) CANON_DETAIL_IF_PARENTHESIZED(item, , CANON_DETAIL_FIELD)(item)
#define CANON_DETAIL_FIELD(member) \
  ::canon::Field { #member, &CanonSelf::member }
#define CANON_DETAIL_NAME(name) {#name, CanonSelf::name}
