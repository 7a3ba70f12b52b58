// What the compiler works out from a struct's list: the order of its keys, and that none is
// missing.
#pragma once

#include <algorithm>
#include <canon/fields.hpp>

namespace canon::inline CANON_ABI::detail {

// A better match than the list of a base class, which would leave members out unnoticed.
template <class T>
void canon_fields(const T* unlisted) = delete;

template <class T>
concept Listed = requires(const T* object) { canon_fields(object); };

template <class... Item>
constexpr auto as_slots(const std::tuple<Item...>& items) {
  return std::apply(slots_of<Item...>, items);
}
template <class Indexes, class... Item>
constexpr auto as_slots(const SlotsAt<Indexes, Item...>& items) {
  return items;
}

// Where a struct's list comes from. <canon/reflect.hpp> adds a second source.
template <class T>
struct FieldSource;
template <Listed T>
struct FieldSource<T> {
  static constexpr auto kItems = as_slots(canon_fields(static_cast<const T*>(nullptr)));
  static constexpr bool kIsComplete = false;  // not before it is checked
};

template <class T>
concept HasFields = requires { sizeof(FieldSource<T>); };

// What the checks need to know of an item in the list.
struct ItemFacts {
  bool is_field = false;
  std::string_view key{};
  const void* identity = nullptr;  // the same for the same member; null for SkipUnlisted
  std::size_t size = 0;
  std::size_t initializers = 0;  // that it takes when braces are elided
};

template <auto Member>
inline constexpr char kIdentity = 0;

template <class Struct, class Member>
consteval ItemFacts facts_of(Member Struct::* /*member*/, const void* identity) {
  return {.identity = identity,
          .size = sizeof(Member),
          // NOLINTNEXTLINE(bugprone-sizeof-expression): it is 1 for all but arrays
          .initializers = sizeof(Member) / sizeof(std::remove_all_extents_t<Member>)};
}

template <class T, std::size_t Index>
consteval ItemFacts facts_of_item() {
  constexpr auto kItem = slot<Index>(FieldSource<T>::kItems);
  ItemFacts facts;
  if constexpr (requires { kItem.member; })
    facts = facts_of(kItem.member, &kIdentity<kItem.member>);
  if constexpr (requires { kItem.key; }) {
    facts.is_field = true;
    facts.key = kItem.key;
  }
  return facts;
}

// Initializes any one member of a T. It will not do for a base, whose members are so reached too.
template <class T, std::size_t>
struct AnyMember {
  template <class Member>
    requires(!std::is_base_of_v<Member, T>)
  operator Member() const&& {
    std::unreachable();
  }
};

template <class T, std::size_t... I>
consteval bool takes_initializers(std::index_sequence<I...> /*count*/) {
  return requires { T{AnyMember<T, I>()...}; };
}

template <class T>
class Fields {
  static constexpr auto& kItems = FieldSource<T>::kItems;
  static constexpr std::size_t kItemCount = std::remove_cvref_t<decltype(kItems)>::kSize;
  static constexpr auto kFacts = []<std::size_t... I>(std::index_sequence<I...>) {
    return std::array<ItemFacts, sizeof...(I)>{facts_of_item<T, I>()...};
  }(std::make_index_sequence<kItemCount>());

  static consteval std::size_t total(auto ItemFacts::* fact) {
    std::size_t sum = 0;
    for (const ItemFacts& facts : kFacts) sum += facts.*fact;
    return sum;
  }

 public:
  static constexpr std::size_t kCount = total(&ItemFacts::is_field);
  using Indexes = std::make_index_sequence<kCount>;

 private:
  static constexpr auto kInKeyOrder = [] {
    std::array<std::pair<std::string_view, std::size_t>, kCount> order;
    for (std::size_t item = 0, field = 0; item < kItemCount; ++item) {
      if (kFacts[item].is_field) order[field++] = {kFacts[item].key, item};
    }
    std::sort(order.begin(), order.end());
    return order;
  }();

  static consteval bool keys_differ() {
    for (std::size_t i = 1; i < kCount; ++i) {
      if (kInKeyOrder[i - 1].first == kInKeyOrder[i].first) return false;
    }
    return true;
  }

  static consteval bool members_differ() {
    const ItemFacts* const first = kFacts.data();
    for (const ItemFacts* one = first; one != first + kItemCount; ++one) {
      for (const ItemFacts* other = first; other != one; ++other) {
        if (one->identity == other->identity) return false;
      }
    }
    return true;
  }

  // No one way of counting suits every class. What none can show is taken to be false.
  // NOLINTBEGIN(bugprone-branch-clone): a test can be compiled only after those before it
  static consteval bool names_every_member() {
    if constexpr (FieldSource<T>::kIsComplete ||
                  std::ranges::any_of(kFacts, [](auto& item) { return item.size == 0; })) {
      return true;
    } else if constexpr (std::is_union_v<T>) {
      return false;
    } else if constexpr (Access::count_members<T>() >= 0 &&
                         !requires { std::tuple_size<T>::value; }) {
      return Access::count_members<T>() == static_cast<int>(kItemCount);
    } else if constexpr (total(&ItemFacts::size) + (std::is_polymorphic_v<T> ? sizeof(void*) : 0) ==
                         sizeof(T)) {
      return true;
    } else if constexpr (std::is_aggregate_v<T>) {
      constexpr std::size_t kListed = total(&ItemFacts::initializers);
      return takes_initializers<T>(std::make_index_sequence<kListed>()) &&
             !takes_initializers<T>(std::make_index_sequence<kListed + 1>());
    } else {
      return false;
    }
  }
  // NOLINTEND(bugprone-branch-clone)

 public:
  static void check() {
    static_assert(keys_differ(), "two fields have the same key");
    static_assert(members_differ(), "a member is listed twice");
    static_assert(names_every_member(),
                  "a member may be missing from this struct's fields: list it, or write "
                  "CANON_SKIP(member) or CANON_SKIP_UNLISTED in the list");
  }

  // Fields are numbered in key order.
  static constexpr std::string_view key(std::size_t field) { return kInKeyOrder[field].first; }
  template <std::size_t Field>
  using Pointer = decltype(slot<kInKeyOrder[Field].second>(kItems).member);
  template <std::size_t Field>
  static constexpr Pointer<Field> kMember = slot<kInKeyOrder[Field].second>(kItems).member;
  template <std::size_t Field>
  using Type = std::remove_cvref_t<decltype(std::declval<T&>().*std::declval<Pointer<Field>>())>;

  // Whether braces around the fields' values, in the order of declaration, make a T.
  static consteval bool are_all_members() {
    return std::is_aggregate_v<T> && Access::count_members<T>() == static_cast<int>(kCount);
  }
  static consteval std::array<std::size_t, kCount> in_declaration_order() {
    union Unmade {
      constexpr Unmade() {}
      constexpr ~Unmade() {}
      char nothing = 0;
      T object;
    } unmade;
    const auto places = [&]<std::size_t... I>(std::index_sequence<I...>) {
      return std::array<const void*, kCount>{__builtin_addressof(unmade.object.*kMember<I>)...};
    }(Indexes());
    std::array<std::size_t, kCount> order{};
    for (std::size_t field = 0; field < kCount; ++field) order[field] = field;
    std::ranges::sort(order, [&](std::size_t a, std::size_t b) { return places[a] < places[b]; });
    return order;
  }
};

}  // namespace canon::inline CANON_ABI::detail
