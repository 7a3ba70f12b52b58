// Encoding and decoding C++ types directly, with no Value in between.
//
//   bool, integers, enums, float, double     bool, int, float
//   std::string, std::string_view            string
//   vector, array or span of uint8_t or byte bytes
//   Digest, Fingerprint                      bytes
//   other sequences, set, pair, tuple        array
//   map, unordered_map with string keys      map
//   map with other keys                      array of pairs
//   structs with CANON_FIELDS                map
//   std::optional                            as a field, absent when empty; elsewhere null
//   Value, View                              whatever they hold
//
// A decoded string_view, or span of const uint8_t or const byte, borrows from the input. Other
// spans, multimap, valarray, View, C strings and enums with no fixed type can only be encoded.
//
// Decoding accepts only what encodes back to the same bytes. So it refuses an unknown or missing
// field, a number that does not fit exactly, an int for a float, null for an optional field, and a
// set out of order.
#pragma once

#include <canon/detail/cursor.hpp>
#include <canon/detail/steps.hpp>
#include <canon/fields.hpp>
#include <canon/value.hpp>
#include <canon/writer.hpp>

#include <limits>
#include <optional>

namespace canon::inline CANON_ABI {
namespace detail {

// A reset writer for one job, on memory that the thread keeps from job to job.
struct CANON_API SpareWriter {
  SpareWriter() noexcept;
  ~SpareWriter();

  Writer writer;
};

CANON_API Result<Buffer> to_buffer(const Lookup& document) noexcept;
CANON_API Explanation explain(const Cursor& stopped, Bytes input);

template <class T>
concept Text = std::convertible_to<const T&, std::string_view> && !std::is_null_pointer_v<T>;
// A file system's path is a range of paths, without end.
template <class T>
concept Range = std::ranges::input_range<const T> && !Text<T> && !HasFields<T> &&
                !requires { T::preferred_separator; };
template <class T>
concept Octets = Range<T> && std::ranges::contiguous_range<const T> &&
                 (std::same_as<std::ranges::range_value_t<T>, std::uint8_t> ||
                  std::same_as<std::ranges::range_value_t<T>, std::byte>);
template <class T>
concept Dictionary =
    Range<T> && requires { typename T::mapped_type; } && Text<typename T::key_type>;
// A hashed container has no one order, and so no one encoding.
template <class T>
concept Sequence = Range<T> && !Octets<T> && !Dictionary<T> && !requires { typename T::hasher; };
template <class T>
concept Tuple = !Range<T> && !HasFields<T> && requires { std::tuple_size<T>::value; };

template <class T>
inline constexpr bool kIsOptional = false;
template <class T>
inline constexpr bool kIsOptional<std::optional<T>> = true;

template <class T>
bool read(Cursor& in, T& out) {
  return Codec<T>::read(in, out);
}

// Clang does not see the default constructor of a nested struct that has member initializers.
template <class T>
T& engage(std::optional<T>& slot) {
  if constexpr (requires { slot.emplace(); }) {
    return slot.emplace();
  } else {
    return slot.emplace(T());
  }
}

// Steps must be told the count, and a Writer finds it. After a failure this gives false, which
// bounds the recursion of a type that holds itself.
template <Kind Of>
bool begin_container(Steps& steps, auto count) {
  const auto size = static_cast<std::size_t>(count());
  Of == Kind::map ? steps.begin_map(size) : steps.begin_array(size);
  return true;
}
template <Kind Of>
bool begin_container(Writer& writer, auto /*count*/) {
  return (Of == Kind::map ? writer.begin_map() : writer.begin_array()).status() == Status::ok;
}

template <class T>
struct Codec {
  static_assert(sizeof(T) == 0,
                "this type has no Canon form: see the list in <canon/codec.hpp>, or give the "
                "struct CANON_FIELDS");
};

template <>
struct Codec<std::nullptr_t> {
  static void write(auto& writer, std::nullptr_t) { writer.null(); }
  static bool read(Cursor& in, std::nullptr_t&) {
    return in.skip_null() || in.refuse(in.place(), Status::wrong_type);
  }
};

template <>
struct Codec<bool> {
  static void write(auto& writer, bool value) { writer.boolean(value); }
  static bool read(Cursor& in, bool& out) {
    std::uint64_t truth = 0;
    if (!in.take(Kind::boolean, truth)) return false;
    out = truth != 0;
    return true;
  }
};

template <Integer T>
struct Codec<T> {
  static void write(auto& writer, T value) { writer.integer(value); }
  static bool read(Cursor& in, T& out) {
    const Cursor::Place at = in.place();
    std::uint64_t bits = 0;
    if (!in.take(Kind::integer, bits)) return false;
    const auto number = static_cast<std::int64_t>(bits);
    out = static_cast<T>(number);
    return std::in_range<T>(number) || in.refuse(at, Status::out_of_range);
  }
};

template <class T>
  requires std::is_enum_v<T>
struct Codec<T> {
  using Base = std::underlying_type_t<T>;
  // A character counts as unsigned, whatever its sign on this platform.
  using Number =
      typename std::conditional_t<Integer<Base> || std::same_as<Base, bool>,
                                  std::type_identity<Base>, std::make_unsigned<Base>>::type;
  static void write(auto& writer, T value) { writer.value(static_cast<Number>(value)); }
  static bool read(Cursor& in, T& out) {
    static_assert(requires(Base n) { T{n}; }, "to be decoded, an enum needs a fixed type");
    Number number{};
    if (!detail::read(in, number)) return false;
    out = static_cast<T>(number);
    return true;
  }
};

template <class T>
  requires std::same_as<T, double> || std::same_as<T, float>
struct Codec<T> {
  static void write(auto& writer, T value) { writer.floating(static_cast<double>(value)); }
  static bool read(Cursor& in, T& out) {
    const Cursor::Place at = in.place();
    std::uint64_t bits = 0;
    if (!in.take(Kind::floating, bits)) return false;
    const auto number = std::bit_cast<double>(bits);
    if constexpr (std::same_as<T, double>) {
      out = number;
    } else {
      constexpr auto kMost = static_cast<double>(std::numeric_limits<T>::max());
      out = static_cast<T>(std::clamp(number, -kMost, kMost));
    }
    // By bits: in a program linked with -ffast-math, every subnormal equals zero.
    return std::bit_cast<std::uint64_t>(static_cast<double>(out)) == bits ||
           in.refuse(at, Status::out_of_range);
  }
};

template <Text T>
struct Codec<T> {
  static void write(auto& writer, const T& text) {
    if constexpr (std::is_array_v<T>) {
      // A char array that is full has no NUL to stop at.
      writer.string({text, std::find(std::begin(text), std::end(text), '\0')});
    } else if constexpr (std::is_pointer_v<T>) {
      text == nullptr ? writer.fail(Status::bad_argument) : writer.string(text);
    } else {
      writer.string(text);
    }
  }
  static bool read(Cursor& in, T& out) {
    Bytes text;
    if (!in.take(Kind::string, text)) return false;
    out = as_chars(text);
    return true;
  }
};

template <Octets T>
struct Codec<T> {
  static void write(auto& writer, const T& octets) {
    writer.bytes({reinterpret_cast<const std::uint8_t*>(std::data(octets)), std::size(octets)});
  }
  static bool read(Cursor& in, T& out) {
    const Cursor::Place at = in.place();
    Bytes octets;
    if (!in.take(Kind::bytes, octets)) return false;
    if constexpr (std::same_as<T, Bytes>) {
      out = octets;
    } else if constexpr (std::same_as<T, std::span<const std::byte>>) {
      out = std::as_bytes(octets);
    } else {
      static_assert(!std::ranges::borrowed_range<T>, "this span has no memory to decode into");
      if constexpr (requires { out.resize(0); }) out.resize(octets.size());
      if (std::size(out) != octets.size()) return in.refuse(at, Status::out_of_range);
      std::ranges::copy(octets, reinterpret_cast<std::uint8_t*>(std::data(out)));
    }
    return true;
  }
};

template <std::size_t Size>
struct Codec<Checksum<Size>> {
  static void write(auto& writer, const Checksum<Size>& sum) { writer.bytes(sum.bytes); }
  static bool read(Cursor& in, Checksum<Size>& out) { return detail::read(in, out.bytes); }
};

// Steps into an array that must have `size` items.
inline bool enter_array_of(Cursor& in, std::size_t size) {
  const Cursor::Place at = in.place();
  std::uint64_t count = 0;
  return in.take(Kind::array, count) && (count == size || in.refuse(at, Status::out_of_range));
}

// An item before its container has it: a map's key is not yet const.
template <class Item>
struct Loose : std::type_identity<Item> {};
template <class Key, class Mapped>
struct Loose<std::pair<const Key, Mapped>> : std::type_identity<std::pair<Key, Mapped>> {};

template <Sequence T>
struct Codec<T> {
  using Item = std::ranges::range_value_t<T>;

  static void write(auto& writer, const T& items) {
    if (!detail::begin_container<Kind::array>(writer, [&] { return std::ranges::distance(items); }))
      return;
    for (const Item& item : items) writer.value(item);
    writer.end_array();
  }

  static bool read(Cursor& in, T& out) {
    if constexpr (requires { out.clear(); }) {
      std::uint64_t count = 0;
      if (!in.take(Kind::array, count)) return false;
      out.clear();
      // The items may yet be refused, and each may need far more memory than its bytes.
      constexpr std::uint64_t kMostReserved = 64;
      if constexpr (requires { out.reserve(0); }) out.reserve(std::min(count, kMostReserved));
      while (count > 0 && append(in, out)) --count;
      if constexpr (kGrowsAtFront) out.reverse();
      return count == 0;
    } else {
      static_assert(!std::ranges::borrowed_range<T>, "this span has no memory to decode into");
      return enter_array_of(in, std::size(out)) &&
             std::ranges::all_of(out, [&](Item& slot) { return detail::read(in, slot); });
    }
  }

 private:
  static constexpr bool kGrowsAtFront = requires(T list) { list.before_begin(); };

  static bool append(Cursor& in, T& out) {
    if constexpr (requires { requires std::same_as<decltype(out.emplace_back()), Item&>; }) {
      return detail::read(in, out.emplace_back());
    } else if constexpr (kGrowsAtFront) {
      return detail::read(in, out.emplace_front());
    } else {
      const Cursor::Place at = in.place();
      auto item = typename Loose<Item>::type();
      if (!detail::read(in, item)) return false;
      const std::size_t before = out.size();
      // A set puts the item elsewhere, or drops it, unless it belongs at the end.
      auto place = out.insert(out.end(), std::move(item));
      return (out.size() > before && ++place == out.end()) || in.refuse(at, Status::out_of_range);
    }
  }
};

template <Tuple T>
struct Codec<T> {
  static void write(auto& writer, const T& tuple) {
    if (!detail::begin_container<Kind::array>(writer, [] { return std::tuple_size_v<T>; })) return;
    std::apply([&](const auto&... item) { (writer.value(item), ...); }, tuple);
    writer.end_array();
  }
  static bool read(Cursor& in, T& out) {
    return enter_array_of(in, std::tuple_size_v<T>) &&
           std::apply([&](auto&... slot) { return (detail::read(in, slot) && ...); }, out);
  }
};

template <Dictionary T>
struct Codec<T> {
  static void write(auto& writer, const T& entries) {
    if (!detail::begin_container<Kind::map>(writer, [&] { return std::ranges::distance(entries); }))
      return;
    for (const auto& [key, value] : entries) {
      writer.key(key);
      writer.value(value);
    }
    writer.end_map();
  }
  static bool read(Cursor& in, T& out) {
    std::uint64_t count = 0;
    if (!in.take(Kind::map, count)) return false;
    out.clear();
    for (; count > 0; --count) {
      const auto [place, added] = out.try_emplace(typename T::key_type(in.take_key()));
      if (!added) return in.refuse(in.place(), Status::duplicate_key);
      if (!detail::read(in, place->second)) return false;
    }
    return true;
  }
};

template <class T>
struct Codec<std::optional<T>> {
  static void write(auto& writer, const std::optional<T>& value) {
    if (value) {
      writer.value(*value);
    } else {
      writer.null();
    }
  }
  static bool read(Cursor& in, std::optional<T>& out) {
    if (!in.skip_null()) return detail::read(in, detail::engage(out));
    out.reset();
    return true;
  }
};

template <HasFields T>
struct Codec<T> {
  static void write(auto& writer, const T& object) {
    const auto count = [&] {
      std::size_t present = 0;
      for_each_present(object, [&](auto /*listed*/, const auto& /*member*/) { ++present; });
      return present;
    };
    if (!detail::begin_container<Kind::map>(writer, count)) return;
    for_each_present(object, [&]<class Listed>(Listed, const auto& member) {
      write_key<Listed>(writer);
      writer.value(member);
    });
    writer.end_map();
  }

  // Entries and fields are both in key order, so one pass pairs them.
  static bool read(Cursor& in, T& out) {
    const Cursor::Place at = in.place();
    std::uint64_t left = 0;
    if (!in.take(Kind::map, left)) return false;
    std::string_view key = left > 0 ? in.take_key() : "";
    const auto take = [&](auto& member) {
      if (!detail::read(in, member)) return false;
      if (--left > 0) key = in.take_key();
      return true;
    };
    const auto unknown = [&] { return in.refuse(in.place(), Status::unknown_field); };
    const bool filled = Fields<T>::all([&]<class Listed>(Listed) {
      constexpr std::string_view kKey = Listed::kField.key;
      const bool present = left > 0 && key == kKey;
      if (!present && left > 0 && key < kKey) return unknown();
      auto& member = out.*Listed::kField.member;
      if constexpr (kIsOptional<std::remove_cvref_t<decltype(member)>>) {
        if (present) return take(detail::engage(member));
        member.reset();
        return true;
      } else {
        if (present) return take(member);
        in.missing_key = kKey;
        return in.refuse(at, Status::not_found);
      }
    });
    return filled && (left == 0 || unknown());
  }

 private:
  static void for_each_present(const T& object, auto visit) {
    Fields<T>::all([&]<class Listed>(Listed listed) {
      const auto& member = object.*Listed::kField.member;
      if constexpr (kIsOptional<std::remove_cvref_t<decltype(member)>>) {
        if (member) visit(listed, *member);
      } else {
        visit(listed, member);
      }
      return true;
    });
  }

  template <class Listed, class Sink>
  static void write_key(Sink& writer) {
    if constexpr (std::same_as<Sink, Steps> && PlainKey::holds(Listed::kField.key)) {
      static constexpr PlainKey kKey = PlainKey::of(Listed::kField.key);
      writer.key(kKey);
    } else {
      writer.key(Listed::kField.key);
    }
  }
};

template <>
struct Codec<Value> {
  static bool read(Cursor& in, Value& out) {
    const Cursor::Place at = in.place();
    auto tree = decode(in.take_whole());
    if (!tree) return in.refuse(at, tree.error().status);
    out = std::move(*tree);
    return true;
  }
};

template <class T>
inline constexpr bool kIsInKeyOrder = false;
template <class Item>
inline constexpr bool kIsInKeyOrder<std::map<std::string, Item>> = true;
template <class Item>
inline constexpr bool kIsInKeyOrder<std::map<std::string, Item, std::less<>>> = true;

// A range that knows its size, and whose items outlast its iterator.
template <class T>
concept Stored =
    std::ranges::sized_range<const T> &&
    std::is_lvalue_reference_v<std::ranges::range_reference_t<const T>> &&
    (std::ranges::contiguous_range<const T> || requires { typename T::allocator_type; });

// Whether Steps can write every value of the type.
template <class Qualified, std::size_t Levels = kMostStepLevels>
consteval bool suits_steps() {
  using T = std::remove_cvref_t<Qualified>;
  if constexpr (kIsOptional<T>) {
    return suits_steps<typename T::value_type, Levels>();
  } else if constexpr (!Sequence<T> && !Tuple<T> && !Dictionary<T> && !HasFields<T>) {
    return !std::same_as<T, Value> && !std::same_as<T, View>;
  } else if constexpr (Levels == 0) {
    return false;
  } else if constexpr (Sequence<T>) {
    return Stored<T> && suits_steps<std::ranges::range_value_t<T>, Levels - 1>();
  } else if constexpr (Tuple<T>) {
    return []<std::size_t... I>(std::index_sequence<I...>) {
      return (suits_steps<std::tuple_element_t<I, T>, Levels - 1>() && ...);
    }(std::make_index_sequence<std::tuple_size_v<T>>());
  } else if constexpr (Dictionary<T>) {
    return kIsInKeyOrder<T> && suits_steps<typename T::mapped_type, Levels - 1>();
  } else {
    return Fields<T>::all([]<class Listed>(Listed) {
      return suits_steps<decltype(std::declval<T>().*Listed::kField.member), Levels - 1>();
    });
  }
}

template <class T>
struct Encoding {
  static void write(Writer& writer, const T& content) {
    if constexpr (suits_steps<T>() && !suits_steps<T, 0>()) {  // a scalar is one call anyway
      Steps steps(writer);
      steps.value(content);
      if (steps.finish()) return;
    }
    Codec<T>::write(writer, content);
  }
};

}  // namespace detail

template <class T>
Result<Buffer> encode(const T& object) {
  return detail::to_buffer(detail::SpareWriter().writer.value(object).finish());
}

// The Canon hash of what encode() would give.
template <class T>
Result<Digest> hash_value(const T& object) {
  return detail::SpareWriter().writer.value(object).hash();
}

template <class T>
Result<T> decode(View value) {
  detail::Cursor in(value);
  T out = T();
  if (!detail::read(in, out)) return in.error;
  return out;
}

template <class T>
Result<T> decode(Bytes bytes) {
  const Lookup document = view(bytes);
  if (!document) return document.error();
  return decode<T>(*document);
}

// Why encode() or decode<T>() failed, with the path. Each does the job again to find out.
template <class T>
Explanation explain_encode(const T& object) {
  return Writer().value(object).explain();
}

template <class T>
Explanation explain_decode(Bytes bytes) {
  const Lookup document = view(bytes);
  if (!document) return explain(document.error(), bytes);
  detail::Cursor in(*document);
  T out = T();
  detail::read(in, out);
  return detail::explain(in, bytes);
}

}  // namespace canon::inline CANON_ABI
