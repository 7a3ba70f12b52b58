// Listing the fields of a struct, once, for both encoding and decoding.
//
//   struct Item { std::string name; int count; };
//   CANON_FIELDS(Item, name, count)
//
// The macro stands beside the struct, in its namespace. A derived struct needs a list of its own,
// with the inherited members too. For keys that differ from the members' names, write out the
// function that the macro would define:
//
//   constexpr auto canon_fields(const Item*) {
//     return std::tuple{canon::Field{"item-name", &Item::name}, canon::Field{"n", &Item::count}};
//   }
#pragma once

#include <canon/export.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <tuple>
#include <utility>

namespace canon::inline CANON_ABI {

template <class Struct, class Member>
struct Field {
  std::string_view key;
  Member Struct::* member;
};

template <class Struct, class Member>
Field(const char*, Member Struct::*) -> Field<Struct, Member>;

namespace detail {

// A better match than the list of a base class, which would leave members out unnoticed.
template <class T>
void canon_fields(const T* unlisted) = delete;

template <class T>
concept HasFields = requires(const T* object) { canon_fields(object); };

template <HasFields T>
class Fields {
 public:
  // Calls `visit(listed)` in key order, as long as it returns true. Its type holds the field.
  template <class Visit>
  static constexpr bool all(Visit visit) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return (visit(Listed<I>()) && ...);
    }(std::make_index_sequence<kOrder.size()>());
  }

 private:
  static constexpr auto kListed = canon_fields(static_cast<const T*>(nullptr));
  static constexpr auto kOrder = []<std::size_t... I>(std::index_sequence<I...>) {
    std::array<std::pair<std::string_view, std::size_t>, sizeof...(I)> order{
        {{std::get<I>(kListed).key, I}...}};
    std::sort(order.begin(), order.end());
    return order;
  }(std::make_index_sequence<std::tuple_size_v<decltype(kListed)>>());

  template <std::size_t I>
  struct Listed {
    static constexpr auto kField = std::get<kOrder[I].second>(kListed);
  };

  static_assert(std::adjacent_find(kOrder.begin(), kOrder.end(),
                                   [](auto a, auto b) { return a.first == b.first; }) ==
                    kOrder.end(),
                "two fields have the same key");
};

}  // namespace detail
}  // namespace canon::inline CANON_ABI

// Takes up to 256 members.
#define CANON_FIELDS(Struct, ...)                                                        \
  [[maybe_unused]] constexpr auto canon_fields(const Struct*) {                          \
    return std::tuple{CANON_DETAIL_RESCAN_256(CANON_DETAIL_FIELD(Struct, __VA_ARGS__))}; \
  }

// Each rescan expands one more member.
#define CANON_DETAIL_FIELD(Struct, member, ...) \
  ::canon::Field{#member, &Struct::member},     \
      __VA_OPT__(CANON_DETAIL_NEXT CANON_DETAIL_PARENS(Struct, __VA_ARGS__))
#define CANON_DETAIL_NEXT() CANON_DETAIL_FIELD
#define CANON_DETAIL_PARENS ()
#define CANON_DETAIL_RESCAN_256(...) \
  CANON_DETAIL_64(CANON_DETAIL_64(CANON_DETAIL_64(CANON_DETAIL_64(__VA_ARGS__))))
#define CANON_DETAIL_64(...) \
  CANON_DETAIL_16(CANON_DETAIL_16(CANON_DETAIL_16(CANON_DETAIL_16(__VA_ARGS__))))
#define CANON_DETAIL_16(...) \
  CANON_DETAIL_4(CANON_DETAIL_4(CANON_DETAIL_4(CANON_DETAIL_4(__VA_ARGS__))))
#define CANON_DETAIL_4(...) CANON_DETAIL_1(CANON_DETAIL_1(CANON_DETAIL_1(__VA_ARGS__)))
#define CANON_DETAIL_1(...) __VA_ARGS__
