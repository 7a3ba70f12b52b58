// Structs. What is done for a field is a template of its type alone, so that many compile quickly.
#pragma once

#include <canon/detail/choice_codecs.hpp>
#include <canon/detail/field_list.hpp>
#include <typeinfo>

namespace canon::inline CANON_ABI::detail {

template <class Member>
CANON_INLINE std::size_t count_if_present(const Member& member) {
  if constexpr (Nullable<Member>) {
    return member ? 1 : 0;
  } else {
    return 1;
  }
}

template <class Member>
CANON_INLINE void write_field(auto& writer, const FieldKey& key, const Member& member) {
  if constexpr (Nullable<Member>) {
    if (!member) return;
    detail::write_key(writer, key);
    writer.value(*member);
  } else {
    detail::write_key(writer, key);
    writer.value(member);
  }
}

// Entries and fields are both in key order, so one pass pairs them.
template <class In>
class FieldReader {
 public:
  explicit FieldReader(In& in) : in_(in), map_(in.place()) {}

  bool begin() {
    if (!in_.template take<Kind::map>(left_)) return false;
    if (left_ > 0) key_ = in_.take_key();
    return true;
  }

  template <class Member>
  bool read(std::string_view key, Member& member) {
    if (!find(key)) [[unlikely]] {
      if (!In::kIsLenient && left_ > 0 && key_ < key) return refuse_unknown();
      if constexpr (!In::kIsLenient && Nullable<Member>) member.reset();
      return In::kIsLenient || Nullable<Member> || in_.refuse_missing(map_, key);
    }
    if (!read_present(member)) return false;
    next();
    return true;
  }

  // Gives the member without reading into one.
  template <class Member>
  bool make(std::string_view key, std::optional<Member>& out) {
    if constexpr (Nullable<Member>) {
      return read(key, out.emplace());
    } else {
      if (!find(key)) {
        return !In::kIsLenient && left_ > 0 && key_ < key ? refuse_unknown()
                                                          : in_.refuse_missing(map_, key);
      }
      std::optional<Member> made = detail::make<Member>(in_);
      if (!made) return false;
      out.emplace(*std::move(made));
      next();
      return true;
    }
  }

  // Steps over the entry, if there is one.
  bool pass(std::string_view key) {
    if (find(key)) skip();
    return true;
  }

  bool end() {
    while (In::kIsLenient && left_ > 0) skip();
    return left_ == 0 || refuse_unknown();
  }

 private:
  CANON_INLINE bool find(std::string_view key) {
    if (left_ > 0 && key_ == key) [[likely]]
      return true;
    while (In::kIsLenient && left_ > 0 && key_ < key) skip();
    return left_ > 0 && key_ == key;
  }
  CANON_INLINE void next() {
    if (--left_ > 0) key_ = in_.take_key();
  }
  void skip() {
    static_cast<void>(in_.take_whole());
    next();
  }
  bool refuse_unknown() { return in_.refuse(in_.place(), Status::unknown_field); }

  template <class Member>
  bool read_present(Member& member) {
    if constexpr (Nullable<Member>) {
      // A peer's null means "none", unless the content can itself be null.
      if (In::kIsLenient && in_.kind() == Kind::null) {
        In trial = in_;
        if (!CodecOf<Member>::read_content(trial, member)) member.reset();
        return in_.skip_null();
      }
      return CodecOf<Member>::read_content(in_, member);
    } else {
      return detail::read_into(in_, member);
    }
  }

  In& in_;
  Cursor::Place map_;
  std::uint64_t left_ = 0;  // entries, counting the one whose key has been taken
  std::string_view key_;
};

// Whether the object is really of a derived class, whose own members would be dropped.
template <class T>
CANON_INLINE bool is_sliced([[maybe_unused]] const T& object) {
  if constexpr (std::is_polymorphic_v<T> && !std::is_final_v<T>) {
#ifdef __cpp_rtti
    return typeid(object) != typeid(T);
#else
    static_assert(
        false,
        "without RTTI, a class with virtual functions must be final or have a canon::Adapter");
#endif
  }
  return false;
}

template <class T>
struct AggregateMaker;

template <class T, class Indexes = Fields<T>::Indexes>
struct StructCodec;
template <class T, std::size_t... I>
struct StructCodec<T, std::index_sequence<I...>>
    : CodecWith<true, typename Fields<T>::template Type<I>...> {
  using List = Fields<T>;

  CANON_INLINE static void write(auto& writer, const T& object) {
    List::check();
    if (detail::is_sliced(object)) return static_cast<void>(writer.fail(Status::ambiguous));
    const auto count = [&] {
      return (detail::count_if_present(object.*List::template kMember<I>) + ... + 0);
    };
    if (!detail::begin_container<Kind::map>(writer, count)) return;
    (detail::write_field(writer, kKeys[I], object.*List::template kMember<I>), ...);
    writer.end_map();
  }

  template <class In>
  static bool read(In& in, [[maybe_unused]] T& out) {
    List::check();
    FieldReader<In> map(in);
    return map.begin() && (map.read(kKeys[I].text, out.*List::template kMember<I>) && ...) &&
           map.end();
  }

  static std::optional<T> make(auto& in)
    requires(!DefaultConstructible<T> && List::are_all_members())
  {
    return AggregateMaker<T>::make(in, std::index_sequence<I...>());
  }

 private:
  static constexpr std::array<FieldKey, sizeof...(I)> kKeys{FieldKey(List::key(I))...};
};

// An aggregate that has no default constructor, because some member has none. It is made from its
// members up to the last such one, so the others get their defaults, and those are then read.
template <class T>
struct AggregateMaker {
  template <class In, std::size_t... I>
  static std::optional<T> make(In& in, std::index_sequence<I...> /*fields*/) {
    List::check();
    const Cursor::Place start = in.place();
    std::tuple<std::optional<typename List::template Type<I>>...> members;
    FieldReader<In> first(in);
    if (!first.begin() ||
        !((is_leading(I) ? first.make(List::key(I), std::get<I>(members))
                         : first.pass(List::key(I))) &&
          ...) ||
        !first.end()) {
      return std::nullopt;
    }
    std::optional<T> made = construct(members, std::make_index_sequence<kLeading>());

    in.go_to(start);
    FieldReader<In> second(in);
    if (!second.begin() || !(read_trailing<I>(second, *made) && ...) || !second.end()) made.reset();
    return made;
  }

 private:
  using List = Fields<T>;
  static constexpr auto kDeclared = List::in_declaration_order();

  template <std::size_t... I>
  static consteval bool can_omit_rest(std::index_sequence<I...> /*leading*/) {
    return requires { T{std::declval<typename List::template Type<kDeclared[I]>>()...}; };
  }
  static constexpr std::size_t kLeading = []<std::size_t... I>(std::index_sequence<I...>) {
    return ((can_omit_rest(std::make_index_sequence<I>()) ? 0U : 1U) + ... + 0U);
  }(typename List::Indexes());

  static constexpr bool is_leading(std::size_t field) {
    return std::ranges::contains(kDeclared.begin(), kDeclared.begin() + kLeading, field);
  }

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"
  template <std::size_t... I>
  static std::optional<T> construct(auto& members, std::index_sequence<I...> /*leading*/) {
    return T{*std::move(std::get<kDeclared[I]>(members))...};
  }
#pragma GCC diagnostic pop

  template <std::size_t Field>
  static bool read_trailing(auto& map, T& out) {
    if constexpr (is_leading(Field)) {
      return map.pass(List::key(Field));
    } else {
      return map.read(List::key(Field), out.*List::template kMember<Field>);
    }
  }
};

template <HasFields T>
struct Codec<T> : StructCodec<T> {};

}  // namespace canon::inline CANON_ABI::detail
