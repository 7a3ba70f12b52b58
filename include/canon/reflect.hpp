// Plain structs with no list, for GCC's -std=c++26 -freflection. Nothing else needs this header.
// The bytes are those that CANON_FIELDS gives, so programs with and without it agree.
//
//   struct Item {
//     std::string name;
//     [[=canon::key("unit-price")]] double price;
//     [[=canon::skip]] double cached;
//   };
//   enum class [[=canon::by_name]] Colour { red, green [[=canon::key("GREEN")]] };
//
// A plain struct is an aggregate whose bases are plain too, and has no Adapter or list of its own.
#pragma once

#ifndef __cpp_impl_reflection
#error "<canon/reflect.hpp> needs -std=c++26 -freflection; without them, use CANON_FIELDS"
#endif

#include <canon/codec.hpp>
#include <meta>

namespace canon::inline CANON_ABI {
namespace detail {

struct KeyAnnotation {
  const char* text;
  std::size_t size;
};
struct SkipAnnotation {};
struct ByNameAnnotation {};

}  // namespace detail

// Annotates a member with its key, or an enumerator with its name.
consteval detail::KeyAnnotation key(std::string_view text) {
  return {std::define_static_string(text), text.size()};
}
// Annotates a member that is no part of the value.
inline constexpr detail::SkipAnnotation skip;
// Annotates an enum, as CANON_ENUM would.
inline constexpr detail::ByNameAnnotation by_name;

namespace detail {

namespace meta = std::meta;

consteval bool is_annotated(meta::info entity, meta::info annotation) {
  return !meta::annotations_of_with_type(entity, annotation).empty();
}

consteval std::string_view key_of(meta::info entity) {
  const auto keys = meta::annotations_of_with_type(entity, ^^KeyAnnotation);
  if (keys.empty()) return meta::identifier_of(entity);
  const auto given = meta::extract<KeyAnnotation>(keys.front());
  return {given.text, given.size};
}

consteval bool is_plain(meta::info type) {
  return meta::is_class_type(type) && meta::is_aggregate_type(type) &&
         std::ranges::all_of(
             meta::bases_of(type, meta::access_context::unchecked()),
             [](meta::info base) consteval { return is_plain(meta::type_of(base)); });
}

// Inherited ones too.
consteval std::vector<meta::info> stored_members(meta::info type) {
  std::vector<meta::info> members;
  for (const meta::info base : meta::bases_of(type, meta::access_context::unchecked()))
    members.append_range(stored_members(meta::type_of(base)));
  for (const meta::info member :
       meta::nonstatic_data_members_of(type, meta::access_context::unchecked())) {
    if (!is_annotated(member, ^^SkipAnnotation)) members.push_back(member);
  }
  return members;
}

template <meta::info Member>
consteval auto field_of() {
  static_assert(
      meta::has_identifier(Member) && !meta::is_bit_field(Member) &&
          !meta::is_reference_type(meta::type_of(Member)),
      "a bit-field, reference or anonymous union is no field: give the struct a canon::Adapter");
  return Field{key_of(Member), &[:Member:]};
}

template <class T>
concept Reflected = !Listed<T> && !Standard<T> && !std::derived_from<Adapter<T>, AsContainer> &&
                    !std::derived_from<Adapter<T>, AsString> && is_plain(^^T);

template <Reflected T>
struct FieldSource<T> {
  static constexpr auto kMembers = std::define_static_array(stored_members(^^T));
  static constexpr auto kItems = []<std::size_t... I>(std::index_sequence<I...>) consteval {
    return slots_of(field_of<kMembers[I]>()...);
  }(std::make_index_sequence<kMembers.size()>());
  static constexpr bool kIsComplete = true;
};

template <class T>
  requires std::is_enum_v<T> && (!ListedNames<T>) && (is_annotated(^^T, ^^ByNameAnnotation))
struct NameSource<T> {
  static constexpr auto kNames = [] consteval {
    std::array<Name<T>, meta::enumerators_of(^^T).size()> names{};
    std::ranges::transform(meta::enumerators_of(^^T), names.begin(),
                           [](meta::info enumerator) consteval {
                             return Name<T>{key_of(enumerator), meta::extract<T>(enumerator)};
                           });
    return names;
  }();
};

}  // namespace detail
}  // namespace canon::inline CANON_ABI
