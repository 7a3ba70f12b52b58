// Sequences, maps and tuples.
#pragma once

#include <canon/detail/field_list.hpp>
#include <canon/detail/scalar_codecs.hpp>

namespace canon::inline CANON_ABI {

template <>
struct Adapter<Children<View>> : AsContainer {};

namespace detail {

template <class T>
inline constexpr bool kIsOptional = false;  // which C++26 makes a range
template <class T>
inline constexpr bool kIsOptional<std::optional<T>> = true;

template <class T>
concept Container =
    std::ranges::input_range<const T> && !Text<T> && !FilePath<T> && !kIsOptional<T> &&
    !Listed<T> && (std::is_array_v<T> || Standard<T> || std::derived_from<Adapter<T>, AsContainer>);
template <class T>
concept ByteString = Container<T> && std::ranges::contiguous_range<const T> &&
                     (std::same_as<std::ranges::range_value_t<T>, std::uint8_t> ||
                      std::same_as<std::ranges::range_value_t<T>, std::byte>);
template <class T>
concept Dictionary =
    Container<T> && requires { typename T::mapped_type; } && Text<typename T::key_type>;
// A hashed container has no one order, and so no one encoding.
template <class T>
concept Sequence =
    Container<T> && !ByteString<T> && !Dictionary<T> && !requires { typename T::hasher; };
template <class T>
concept Tuple = Standard<T> && !std::ranges::range<T> && requires { std::tuple_size<T>::value; };

// Past this, a container of fixed capacity throws.
bool has_capacity(const auto& container, std::uint64_t size) {
  if constexpr (requires { container.max_size(); }) {
    return size <= container.max_size();
  } else {
    return true;
  }
}

template <ByteString T>
struct Codec<T> : ScalarCodec {
  static void write(auto& writer, const T& content) {
    writer.bytes({reinterpret_cast<const std::uint8_t*>(std::ranges::data(content)),
                  std::ranges::size(content)});
  }

  template <class In>
  static bool read(In& in, T& out) {
    const Cursor::Place at = in.place();
    Bytes content;
    if (!in.template take<Kind::bytes>(content)) return false;
    if constexpr (std::same_as<T, Bytes>) {
      In::borrow();
      out = content;
    } else if constexpr (std::same_as<T, std::span<const std::byte>>) {
      In::borrow();
      out = std::as_bytes(content);
    } else {
      static_assert(!std::ranges::borrowed_range<T>, "this span has no memory to decode into");
      if constexpr (requires { out.resize(0); }) {
        if (has_capacity(out, content.size())) out.resize(content.size());
      }
      if (std::size(out) != content.size()) return in.refuse(at, Status::out_of_range);
      std::ranges::copy(content, reinterpret_cast<std::uint8_t*>(std::data(out)));
    }
    return true;
  }
};

// Makes a T of the items of an array, which are read in order.
template <class T, class... Item, class In>
std::optional<T> make_from_items(In& in) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) -> std::optional<T> {
    std::tuple<std::optional<Item>...> items;
    const auto take = [&]<class One>(std::optional<One>& item) {
      std::optional<One> made = detail::make<One>(in);
      if (made) item.emplace(*std::move(made));
      return item.has_value();
    };
    if (!in.enter_array_of(sizeof...(I)) || !(take(std::get<I>(items)) && ...)) return std::nullopt;
    return std::optional<T>(std::in_place, T{*std::move(std::get<I>(items))...});
  }(std::index_sequence_for<Item...>());
}

// An item before its container has it: a map's key is not yet const.
template <class Item>
struct Mutable : std::type_identity<Item> {};
template <class Key, class Mapped>
struct Mutable<std::pair<const Key, Mapped>> : std::type_identity<std::pair<Key, Mapped>> {};

template <class T>
concept CountedRange =
    std::ranges::sized_range<const T> && std::ranges::forward_range<const T> &&
    (std::is_array_v<T> || Standard<T> || std::ranges::contiguous_range<const T>);

template <Sequence T>
struct Codec<T> : CodecWith<CountedRange<T>, std::ranges::range_value_t<T>> {
  using Item = std::ranges::range_value_t<T>;

  CANON_INLINE static void write(auto& writer, const T& items) {
    if (!detail::begin_container<Kind::array>(writer, [&] { return std::ranges::distance(items); }))
      return;
    for (const Item& item : items) writer.value(item);
    writer.end_array();
  }

  static bool read(auto& in, T& out) {
    if constexpr (requires { out.clear(); }) {
      const Cursor::Place at = in.place();
      std::uint64_t count = 0;
      if (!in.template take<Kind::array>(count)) return false;
      if (!has_capacity(out, count)) return in.refuse(at, Status::out_of_range);
      out.clear();
      // The items may yet be refused, and each may need far more memory than its bytes.
      constexpr std::uint64_t kMostReserved = 64;
      if constexpr (requires { out.reserve(0); })
        out.reserve(static_cast<std::size_t>(std::min(count, kMostReserved)));
      while (count > 0 && append(in, out)) --count;
      if constexpr (kGrowsAtFront) out.reverse();
      return count == 0;
    } else {
      static_assert(!std::ranges::borrowed_range<T>, "this span has no memory to decode into");
      return in.enter_array_of(std::size(out)) &&
             std::ranges::all_of(out, [&](Item& item) { return detail::read_into(in, item); });
    }
  }

  // For a std::array.
  static std::optional<T> make(auto& in)
    requires(!DefaultConstructible<T>) && requires { std::tuple_size<T>::value; }
  {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return detail::make_from_items<T, std::tuple_element_t<I, T>...>(in);
    }(std::make_index_sequence<std::tuple_size_v<T>>());
  }

 private:
  static constexpr bool kGrowsAtFront = requires(T list) { list.before_begin(); };

  template <class In>
  static bool append(In& in, T& out) {
    if constexpr (DefaultConstructible<Item> && !Made<Item, In> &&
                  requires { requires std::same_as<decltype(out.emplace_back()), Item&>; }) {
      return detail::read_into(in, out.emplace_back());
    } else {
      const Cursor::Place at = in.place();
      auto item = detail::make<typename Mutable<Item>::type>(in);
      return item && (add<In>(out, *std::move(item)) || in.refuse(at, Status::out_of_range));
    }
  }

  // A set drops a repeat, and moves an item that does not belong at the end.
  template <class In>
  static bool add(T& out, Mutable<Item>::type&& item) {
    if constexpr (kGrowsAtFront) {
      out.push_front(std::move(item));
      return true;
    } else if constexpr (requires { out.push_back(std::move(item)); }) {
      out.push_back(std::move(item));
      return true;
    } else {
      const std::size_t before = out.size();
      auto place = out.insert(out.end(), std::move(item));
      return out.size() > before && (In::kIsLenient || ++place == out.end());
    }
  }
};

template <class T, class Indexes = std::make_index_sequence<std::tuple_size_v<T>>>
struct TupleCodec;
template <class T, std::size_t... I>
struct TupleCodec<T, std::index_sequence<I...>> : CodecWith<true, std::tuple_element_t<I, T>...> {
  CANON_INLINE static void write(auto& writer, const T& tuple) {
    if (!detail::begin_container<Kind::array>(writer, [] { return sizeof...(I); })) return;
    (writer.value(get<I>(tuple)), ...);
    writer.end_array();
  }
  static bool read(auto& in, T& out) {
    return in.enter_array_of(sizeof...(I)) && (detail::read_into(in, get<I>(out)) && ...);
  }
  static std::optional<T> make(auto& in)
    requires(!DefaultConstructible<T>)
  {
    return detail::make_from_items<T, std::tuple_element_t<I, T>...>(in);
  }
};
template <Tuple T>
struct Codec<T> : TupleCodec<T> {};

// Whether its keys come in Canon's order, and each once.
template <class T>
concept InKeyOrder = Standard<T> && Standard<typename T::key_type> &&
                     requires(T map, T::key_type key) { map.at(key); } &&
                     (std::same_as<typename T::key_compare, std::less<typename T::key_type>> ||
                      std::same_as<typename T::key_compare, std::less<>>);

template <Dictionary T>
struct Codec<T> : CodecWith<InKeyOrder<T>, typename T::mapped_type> {
  using Key = T::key_type;
  using Mapped = T::mapped_type;

  CANON_INLINE static void write(auto& writer, const T& entries) {
    if (!detail::begin_container<Kind::map>(writer, [&] { return std::ranges::distance(entries); }))
      return;
    for (const auto& [key, value] : entries) {
      if constexpr (std::is_pointer_v<Key>) {
        if (key == nullptr) return static_cast<void>(writer.fail(Status::bad_argument));
      }
      writer.key(key);
      writer.value(value);
    }
    writer.end_map();
  }

  template <class In>
  static bool read(In& in, T& out) {
    if constexpr (std::derived_from<Key, std::string_view>) In::borrow();
    std::uint64_t count = 0;
    if (!in.template take<Kind::map>(count)) return false;
    out.clear();
    for (; count > 0; --count) {
      const std::string_view text = in.take_key();
      const Cursor::Place at = in.place();
      Key key(text);
      if (!Standard<Key> && std::string_view(key) != text)
        return in.refuse(at, Status::out_of_range);
      std::optional<Mapped> value = detail::make<Mapped>(in);
      if (!value) return false;
      const std::size_t before = out.size();
      out.emplace_hint(out.end(), std::move(key), *std::move(value));
      if (out.size() == before) return in.refuse(at, Status::duplicate_key);
    }
    return true;
  }
};

}  // namespace detail
}  // namespace canon::inline CANON_ABI
